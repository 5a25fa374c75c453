"""Every kind of finding in full, on recorded cases."""

import pytest

from pathtree import explain, fit
from pathtree.matlab.coding import coding_of

from .test_audit import findings_of

LAST_BITS = "The last bits decide, so MATLAB could choose otherwise than Octave."
FINDINGS = {
    ("constant-numerical", "tree_fit"): "empty-branch at node 3 (x1 > 5): The program has no result: the numerical "
    "split above it left no row on this side, where GNU Octave 7 stops; MATLAB gives a NaN leaf, by its documentation, "
    "as Octave 10 does. A column with one value cannot be split.",
    ("contradiction", "construct_tree"): "used-column at node 2 (x1 = 1): The program has no result: column 1 wins "
    "again and holds one value, so the recursion never ends. The right node is the leaf 0.",
    ("contradiction", "tree_fit"): "rounding at node 1 (the root): x2 holds one value, so its score is a rounding "
    f"error over zero. {LAST_BITS}",
    ("1-357", "tree_fit"): "two-classes at node 1 (the root): The program has no result: scoring column 1 needs labels "
    "0 and 1, but one is 4. The gain ratio is defined for any number of classes.",
    ("1-36", "tree_fit"): "label-blind-threshold at node 1 (the root): x1 at 0.9 scored 2.719 (its true gain ratio is "
    "0.433) and won, only for dividing the rows 2 : 3. The right split is x2 at 0.1, with gain ratio 1.000.",
    ("1-137", "tree_fit"): "used-column at node 3 (x1 > 0.55): The program has no result: column 1 is used up, yet its "
    "score of 0 is the maximum. The right split is x2 at 10, with gain ratio 1.000.",
    ("1-18", "construct_tree"): "negative-threshold at node 2 (x1 = 0): No cut below zero is possible, so x2 at -6.6 "
    "scored NaN (it divides nothing). The right split is x2 at -6.6, with gain ratio 1.000.",
    ("1-107", "construct_tree"): "value-as-index at node 1 (the root): x2 at 0.2 scored 2.458 (its true gain ratio is "
    "0.487) and x1 at 40 scored 1.544 (its true gain ratio is 1.000), so x2 won. The right split is x1 at 40, with "
    "gain ratio 1.000.",
    ("1-28", "construct_tree"): "value-as-index at node 2 (x4 <= 40): x3 scored 1.345 (its true gain ratio is 0.237), "
    "so x3 won. The right split is x2, with gain ratio 0.433.",
    ("2-14", "tree_fit"): "constant-column at node 2 (x3 = 1): x1 scored Inf (it divides nothing) and won: that score "
    "is a rounding error over minus zero. The right split is x2, with gain ratio 0.021.",
    ("2-11", "construct_tree"): "rounding at node 3 (x2 <= 70 and x1 = 1): x1 and x4 score 0.0 and 0.0 from different "
    f"counts. {LAST_BITS}",
    ("1-217", "tree_fit"): "label-blind-threshold at node 2 (x2 <= 0.4): x1 at 1 scored NaN (it divides nothing) and "
    "won, only for dividing the rows 17 : 0. The right split is x1 at 0.1, with gain ratio 0.245.",
    ("2-27", "tree_fit"): "rounding at node 19 (x2 = 1 and x1 = 3): x5 scored 0.142 (its true gain ratio is 0.142) and "
    "won. The scores are equal but for rounding, so MATLAB could choose otherwise than Octave. The right split is x4, "
    "with gain ratio 0.142.",
}


@pytest.mark.parametrize(("name", "program"), FINDINGS)
def test_a_finding_in_full(name, program):
    assert FINDINGS[name, program] in map(str, findings_of(name, program))


def test_a_used_column_that_wins_and_the_padding_that_follows():
    found = [str(finding) for finding in findings_of("1-107", "construct_tree")]
    assert (
        "used-column at node 5 (x2 > 0.2 and x1 > 20): x1 is used up, but its score of 0 won, and it branches on raw "
        "values. The right node is the leaf 2."
    ) in found
    assert (
        "padding at node 6 (x2 > 0.2 and x1 > 20 and x1 = 50): The original stops here, since this path is the longest "
        "yet and two or more precede it. Only storage is at fault: index the padding as fv(1, length(path)) for this "
        "result."
    ) in found


def test_each_way_that_a_node_of_the_coursework_ends():
    def reasons(X, y, program, numerical_cols=()):
        return [step.reason for step in explain(X, y, program, numerical_cols=numerical_cols).steps]

    assert reasons([[-5], [-3]], [0, 1], "construct_tree", [1])[0] == (
        "Split on x1 at -5: every score is NaN, so the first column is taken."
    )
    assert reasons([[1], [1], [1], [2]], [0, 1, 1, 0], "construct_tree")[1:] == [
        "Leaf 0: no column is left. It takes its first row's label.",
        "Leaf 0: all its rows have one class.",
    ]
    assert reasons([[1], [1], [1], [2]], [0, 1, 1, 0], "tree_fit")[1] == (
        "Leaf 1: no column is left. It takes the majority."
    )


def test_a_used_column_and_one_that_gains_exactly_nothing_do_not_tie_by_rounding():
    X, y = [[1, 1], [1, 2], [1, 1], [1, 2], [2, 1], [2, 2], [2, 1], [2, 2]], [0, 0, 1, 1, 0, 0, 0, 0]
    found = explain(X, y, "construct_tree", numerical_cols=[])
    assert found.steps[1].tied == ("x2",) and [finding.quirk for finding in found.findings] == ["used-column"]


def test_a_legend_lists_twenty_codes():
    words = [f"w{number:02}" for number in range(30)]
    (line,) = coding_of(fit({"word": words}, [0, 1] * 15, "id3")).legend()
    assert line.startswith("word: 1 = w00, 2 = w01, ") and "20 = w19" in line and "w20" not in line
