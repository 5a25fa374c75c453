from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from sklearn.tree import DecisionTreeClassifier

import pathtree
from pathtree import Column, Condition, Fork, InputError, Leaf, PathTable, diff, fit
from pathtree.compare.difference import group_equivalent
from pathtree.testing import assert_equivalent

from ..generators import seeds
from ..support import EXAMPLES, RECORDED, SHARED, needs_shared

NUMBERS = [-np.inf, -1, 0, 0.5, 1, 1.5, 2, 3, np.inf]


def random_table(rng):
    """Any tree at all: with absent branches, paths that no row can take, and with or without fallback."""
    columns = [Column("u"), Column("v")]
    columns += [
        Column(name, "categorical", tuple(rng.permutation(list("pqrs"))[: rng.integers(1, 4)].tolist()))
        for name in "cd"
    ]
    columns = [columns[index] for index in rng.permutation(4)[: rng.integers(3, 5)]]

    def grow(depth, free):
        if not depth or rng.random() < 0.15:
            weights = tuple(rng.integers(1, 5, 2).tolist())
            return Leaf(int(np.argmax(weights)), weights)
        column = free[rng.integers(len(free))]
        if column.is_categorical:
            conditions = [Condition(column.name, "=", value, column.kind) for value in column.categories]
            free = [other for other in free if other is not column]
        else:
            threshold = float(rng.choice([0, 1, 2, 0, 1, 2, -np.inf, np.inf]))
            conditions = [Condition(column.name, operator, threshold) for operator in ("<=", ">")]
        return Fork(tuple((condition, grow(depth - 1, free)) for condition in conditions if rng.random() < 0.9))

    return PathTable.from_nested(grow(rng.integers(0, 6), columns), columns, [0, 1], fallback=bool(rng.random() < 0.6))


def inside(bounds, value):
    if bounds.kind == "categorical":
        return value in bounds.categories
    return (bounds.above is None or value > bounds.above) and (bounds.at_most is None or value <= bounds.at_most)


def test_diff_equals_brute_force():
    seen = Counter()

    @settings(max_examples=400)
    @given(seeds)
    def check(seed):
        rng = np.random.default_rng(seed)
        a, b = random_table(rng), random_table(rng)
        known = {name: {v for t in (a, b) for c in t.columns if c.name == name for v in c.categories} for name in "cd"}
        grid = [
            dict(zip("uvcd", row)) for row in product(NUMBERS, NUMBERS, *(sorted(known[name] or "p") for name in "cd"))
        ]
        answers = list(zip(a.predict(grid).tolist(), b.predict(grid).tolist()))
        difference = diff(a, b, grid)
        regions = list(difference.regions)
        assert difference.equivalent == all(first == second for first, second in answers) == (not regions)
        covered = Counter()
        for region in regions:
            expected = tuple(-1 if answer is None else answer for answer in (region.a, region.b))
            rows = [
                i
                for i, row in enumerate(grid)
                if all(inside(bounds, row[bounds.column]) for bounds in region.conditions)
            ]
            assert region.rows == len(rows) > 0 and {answers[i] for i in rows} == {expected}
            assert (a.predict(region.example).item(), b.predict([region.example]).item()) == expected
            assert all(inside(bounds, region.example[bounds.column]) for bounds in region.conditions)
            covered.update(rows)
        assert covered == Counter(i for i, (first, second) in enumerate(answers) if first != second)
        assert [region.rows for region in regions] == sorted((region.rows for region in regions), reverse=True)
        assert diff(a, a).identical
        seen.update([difference.verdict, "many" if len(regions) > 10 else "few"])
        seen["no answer"] += any(None in (region.a, region.b) for region in regions)

    check()
    assert min(seen[name] for name in ("different", "equivalent", "many", "no answer")) >= 5, seen


def test_equivalent_though_shaped_differently():
    X, y = {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]}, [0, 0, 0, 1]
    difference = diff(fit(X, y, "id3"), fit(dict(reversed(X.items())), y, "id3"))
    assert (difference.verdict, difference.regions) == ("equivalent", [])
    assert "They first part at the root: A tests a <= 0; B tests b <= 0." in str(difference)


def test_seeds_of_scikit_learn_are_grouped_by_the_function_that_they_compute():
    data = pathtree.read_data(EXAMPLES / "weather.csv")
    X = np.column_stack([values == code for values in data.values for code in np.unique(values)]).astype(float)
    tables = [
        pathtree.from_sklearn(DecisionTreeClassifier(random_state=seed).fit(X, data.labels)) for seed in range(20)
    ]
    grid = np.array(list(product([0, 1], repeat=X.shape[1])))
    for a, b in product(tables, repeat=2):
        assert diff(a, b).equivalent == np.array_equal(a.predict(grid), b.predict(grid))
    assert len(group_equivalent(tables)) == len({table.predict(grid).tobytes() for table in tables}) > 1


@needs_shared
def test_the_two_workspaces_differ_though_they_agree_on_the_example_rows():
    a, b = (pathtree.load(SHARED / "coursework" / f"{name}-workspace.mat") for name in ("paths", "nested"))
    difference = diff(a, b, RECORDED["coursework"]["X"] + RECORDED["coursework"]["queries"])
    (region,) = difference.regions
    assert sorted(map(str, region.conditions)) == ["20 < x3 <= 50", "x1 <= 30", "x2 = 1"]
    assert (region.a, region.b, difference.data.rows, difference.data.differing) == (0, 1, 14, 0)


def test_a_table_without_names_matches_by_position():
    named, bare = fit({"size": [1, 2, 3]}, list("aab"), "id3"), fit([1, 2, 3], list("abb"), "id3")
    (region,) = diff(bare, named).regions
    assert region.example == {"size": 2} and bare.predict(region.example).tolist() == ["b"]


def test_names_made_up_from_zero_and_from_one_are_not_confused():
    learnt = fit([[1, 0, 0], [2, 0, 0]], [0, 1], "id3")
    coursework = pathtree.matlab.table_from_fv([[(1, 0)], [(1, 1)]], [0, 1], [1], [5])
    (region,) = diff(learnt, coursework).regions
    assert (learnt.predict(region.example).item(), coursework.predict(region.example).item()) == (1, 0)
    assert coursework.predict({"x0": 9, "x1": 0, "x2": 0}).item() == 1


def test_a_numeric_test_is_put_to_categories_that_are_numbers():
    X, y = [1, 2, 3], list("abb")
    assert diff(fit(X, y, "id3"), fit(X, y, "id3", categorical=[0])).equivalent
    (region,) = diff(fit(X, y, "id3"), fit(X, list("aba"), "id3", categorical=[0])).regions
    assert str(region.conditions[0]) == "x0 = 3"


def test_rows_with_holes_are_counted_apart():
    a, b = (fit([1, 2, 3], list(labels), "id3") for labels in ("aab", "abb"))
    assert diff(a, b, [2, None, 1], list("aaa")).data == replace(
        diff(a, b, [2, 2, 1]).data, outside=1, accuracies=(1, 1 / 3)
    )


def test_dates_give_a_date_as_the_example():
    days = np.array(["2024-01-01", "2024-02-01", "2024-03-01"], "datetime64[D]")
    a, b = (fit({"day": days}, list(labels), "id3") for labels in ("aab", "abb"))
    (region,) = diff(a, b).regions
    assert region.example == {"day": "2024-02-01"} and a.predict(region.example) != b.predict(region.example)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ({"other": [1, 2]}, ["a", "b"], "share no column"),
        ({"size": ["s", "l"]}, ["a", "b"], "'size' is numeric in one table and categorical"),
        ([[1, 1], [2, 2]], ["a", "b"], "1 and 2 columns"),
        ({"size": [1, 2]}, [0, 1], "classes are numbers in one table"),
    ],
)
def test_what_cannot_be_compared_says_why(X, y, message):
    with pytest.raises(InputError, match=message):
        diff(fit({"size": [1, 2]}, ["a", "b"], "id3"), fit(X, y, "id3"))


def test_the_text_stays_short_however_many_regions():
    rng = np.random.default_rng(0)
    a, b = (fit(rng.normal(size=(1000, 12)), rng.integers(0, 2, 1000), "id3") for _ in range(2))
    difference = diff(a, b)
    assert len(difference.regions) > 500 and len(str(difference).splitlines()) < 30


def test_assert_equivalent(tmp_path):
    pathtree.save(fit({"size": [1, 2, 3]}, list("aab"), "id3"), tmp_path / "baseline.json")
    assert_equivalent(fit({"size": [2, 9]}, list("ab"), "id3"), tmp_path / "baseline.json")
    with pytest.raises(AssertionError, match="1 < size <= 2\n   table: b; baseline: a"):
        assert_equivalent(fit({"size": [1, 2]}, list("ab"), "id3"), str(tmp_path / "baseline.json"))
