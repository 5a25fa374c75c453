"""What a .mat file holds, and what it refuses."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings

import pathtree
from pathtree import InputError
from pathtree.files.mat_file import mat_bytes
from pathtree.matlab import table_from_tree, tree_predict

from ..compare.random_tables import every_row, random_table, traits
from ..generators import seeds

pytestmark = pytest.mark.filterwarnings("ignore:A .mat file has no fallback")


def test_a_nan_leaf_is_no_answer_and_is_saved_as_it_was(tmp_path):
    tree = [1, [5, 1], [5, math.nan]]
    pathtree.save(table_from_tree(tree, [2]), tmp_path / "m.mat")
    table = pathtree.load(tmp_path / "m.mat")
    assert table.predict([[5], [6]]).tolist() == tree_predict(tree, [[5], [6]], [2]).tolist() == [1, -1]
    assert table.classes == (1,) and math.isnan(table.origin.nested()[2][1])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("c in {p, q}: a\nc = r: b", "one category to a branch, so they cannot hold c in {p, q}."),
        ("x <= 1\n  x < 0.5: a\n  x >= 0.5: b\nx > 1: a", "test with <= and >, so they cannot hold x < 0.5."),
        ("c = p: a\nc = r: b", "a tree read from text has only names."),
    ],
)
def test_what_it_cannot_hold_is_refused_with_the_reason(tmp_path, text, reason):
    (tmp_path / "tree.txt").write_text(text)
    with pytest.raises(InputError, match=reason):
        pathtree.save(pathtree.load(tmp_path / "tree.txt"), tmp_path / "m.mat")
    assert not (tmp_path / "m.mat").exists()


def test_any_table_is_refused_or_keeps_the_answers_of_its_paths(tmp_path):
    seen = Counter()

    @settings(max_examples=300)
    @given(seeds)
    def check(seed):
        table = random_table(np.random.default_rng(seed), [1], deepest=2)
        try:
            pathtree.save(table, tmp_path / "m.mat")
        except InputError:
            seen["refused"] += 1
            return
        rows = every_row(table)
        expected = [-1 if found.fallback else found.label for (found,) in table.match(rows)]
        assert pathtree.load(tmp_path / "m.mat").predict(rows).tolist() == expected
        seen.update(["saved", *traits(table)])

    check()
    assert min(seen["refused"], seen["saved"]) > 20 and seen["tested again"] and not seen["set"] + seen["strict"], seen


@pytest.mark.parametrize("tree", [np.zeros((1, 1), [("left", float)]), np.array([["sky", 1.0]], object), np.eye(2)])
def test_a_tree_of_another_form_is_told_what_to_print(tmp_path, tree):
    (tmp_path / "m.mat").write_bytes(mat_bytes({"tree": tree}))
    with pytest.raises(InputError, match="The variable tree is not in a form that is known: .* one rule a line"):
        pathtree.load(tmp_path / "m.mat")


def test_a_nested_tree_keeps_its_form_through_json(tmp_path):
    tree = [1, [30, [2, [1, 0], [2, 1], [3, 0]]], [30, [1, [50, 1], [50, 0]]]]
    pathtree.save(table_from_tree(tree, [2, 1]), tmp_path / "m.json")
    pathtree.save(pathtree.load(tmp_path / "m.json"), tmp_path / "m.mat")
    assert pathtree.load(tmp_path / "m.mat").origin.nested() == tree


def test_a_nested_tree_is_saved_only_as_deep_as_it_can_be_read(tmp_path):
    tree = 7
    for _ in range(124):
        tree = [1, [0, tree]]
    pathtree.save(table_from_tree(tree, [1]), tmp_path / "m.mat")
    assert pathtree.load(tmp_path / "m.mat").depth == 124
    with pytest.raises(InputError, match="125 levels or more"):
        pathtree.save(table_from_tree([1, [0, tree]], [1]), tmp_path / "m.mat")


def test_a_variable_of_another_name_is_known_by_its_form(tmp_path):
    fv = np.array([[(2.0, 1.0)]], [("v", object), ("f", object)])
    (tmp_path / "m.mat").write_bytes(mat_bytes({"paths": fv, "c": np.array([[7.0]]), "leaf": np.array([[3.0]])}))
    assert str(*pathtree.load(tmp_path / "m.mat", "paths").paths) == "x1 = 2 -> 7"
    assert str(*pathtree.load(tmp_path / "m.mat", "leaf").paths) == "always -> 3"
