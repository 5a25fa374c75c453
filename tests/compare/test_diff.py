import re
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from sklearn.tree import DecisionTreeClassifier

import pathtree
from pathtree import Column, Condition, InputError, Path, PathTable, diff, fit
from pathtree.compare.many import group_equivalent
from pathtree.testing import assert_equivalent

from ..generators import seeds
from ..support import EXAMPLES, RECORDED, SHARED, needs_shared
from .random_tables import every_row, random_table, traits


def inside(bounds, values):
    if bounds.kind == "categorical":
        return np.isin(values, bounds.categories)
    limits = {np.greater: bounds.above, np.greater_equal: bounds.at_least}
    limits |= {np.less_equal: bounds.at_most, np.less: bounds.below}
    return np.all([holds(values, limit) for holds, limit in limits.items() if limit is not None], axis=0)


def rows_in(region, data):
    everywhere = np.ones(len(data["u"]), bool)
    return np.all([everywhere, *(inside(bounds, data[bounds.column]) for bounds in region.conditions)], axis=0)


def answers_of(region):
    return tuple(-1 if answer is None else answer for answer in (region.a, region.b))


def as_typed(table):
    """As if read from a student's text: no counts or fallback, only what is tested, and in capitals."""
    paths = [
        Path(
            tuple(replace(test, column=test.column.upper(), value=shouted(test)) for test in path.conditions),
            str(path.label),
        )
        for path in table.paths
    ]
    tests = [test for path in paths for test in path.conditions]
    columns = []
    for name in dict.fromkeys(test.column for test in tests):
        values = [value for test in tests if test.column == name and name in "CD" for value in test.value]
        columns.append(Column(name, "categorical", tuple(dict.fromkeys(values))) if values else Column(name))
    classes = [*dict.fromkeys(path.label for path in paths)] or ["0"]
    return PathTable.from_paths(paths, columns, classes, fallback=False, algorithm="text")


def shouted(test):
    return (
        tuple(map(str.upper, test.value))
        if test.operator == "in"
        else test.value.upper()
        if test.operator == "="
        else test.value
    )


def test_diff_equals_brute_force():
    seen = Counter()

    @settings(max_examples=200)
    @given(seeds)
    def check(seed):
        rng = np.random.default_rng(seed)
        a, b = random_table(rng), random_table(rng)
        if seed % 3 == 0:
            b = as_typed(b if seed % 2 else a)
            a, b = (a, b) if seed % 5 < 3 else (b, a)
        try:
            difference = diff(a, b)
        except InputError as error:
            assert "share no column" in str(error)
            return
        folded = [
            replace(
                t, columns=tuple(Column(c.name.lower(), c.kind, tuple(map(str.lower, c.categories))) for c in t.columns)
            )
            for t in (a, b)
        ]
        grid = every_row(*folded)
        first, second = (table.predict(grid).astype(int) for table in (a, b))
        assert difference.equivalent == np.array_equal(first, second) == (not difference.regions)
        covered = np.zeros(len(first), int)
        for number, region in enumerate(difference.regions):
            expected = tuple(map(int, answers_of(region)))
            conditions = [
                replace(bounds, column=bounds.column.lower(), categories=tuple(map(str.lower, bounds.categories)))
                for bounds in region.conditions
            ]
            rows = rows_in(replace(region, conditions=conditions), grid)
            assert set(zip(first[rows].tolist(), second[rows].tolist())) == {expected}
            covered += rows
            if number < 3:
                assert tuple(int(table.predict([region.example]).item()) for table in (a, b)) == expected
                assert all(inside(bounds, region.example[bounds.column]) for bounds in region.conditions)
        assert covered.tolist() == (first != second).tolist()
        assert diff(a, a).identical
        seen.update({difference.verdict, *traits(a), *traits(b)})
        seen["many"] += len(difference.regions) > 10
        seen["typed"] += a.partial or b.partial
        seen["no answer"] += any(None in (region.a, region.b) for region in difference.regions)

    check()
    kinds = ["different", "identical", "many", "no answer", "typed", "set", "strict", "tested again", "dead path"]
    assert min(seen[kind] for kind in kinds) >= 10 and seen["equivalent"] >= 3, seen


def test_the_counts_on_data_equal_brute_force():
    seen = Counter()

    @settings(max_examples=80)
    @given(seeds)
    def check(seed):
        rng = np.random.default_rng(seed)
        a, b = random_table(rng, deepest=4), random_table(rng, deepest=4)
        data = {name: rng.choice([-1, 0, 0.5, 1, 2, 3, np.nan], 60) for name in "uv"}
        data |= {name: rng.choice(np.array([*"pqrspqrs", "new", None]), 60) for name in "cd"}
        y, first, second = rng.integers(0, 2, 60), a.predict(data), b.predict(data)
        difference = diff(a, b, data, y)
        found, changed = difference.data, first != second
        assert (found.rows, found.differing) == (60, changed.sum())
        assert (found.fixed, found.broken) == ((changed & (second == y)).sum(), (changed & (first == y)).sum())
        assert found.accuracies == ((first == y).mean(), (second == y).mean())
        assert {answers_of(change): change.rows for change in found.changes} == Counter(
            zip(first[changed], second[changed])
        )
        assert difference.equivalent == (not changed.any() and diff(a, b).equivalent)
        counts = [region.rows for region in difference.regions]
        assert counts == sorted(counts, reverse=True) and sum(counts) + found.outside == found.differing
        for region in difference.regions[: difference.regions_with_rows]:
            rows = rows_in(region, data)
            # A test that every known value passes is left out of the conditions, yet stops a missing one.
            assert rows[region.example_row] and 0 < region.rows <= rows.sum()
            assert (a.predict([region.example]).item(), b.predict([region.example]).item()) == answers_of(region)
            assert (first[region.example_row], second[region.example_row]) == answers_of(region)
            seen["real example"] += 1
            seen["with a hole"] += None in region.example.values()
        seen["outside"] += found.outside > 0

    check()
    assert min(seen[kind] for kind in ("real example", "with a hole", "outside")) >= 10, seen


def test_equivalent_though_shaped_differently():
    X, y = {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]}, [0, 0, 0, 1]
    difference = diff(fit(X, y, "id3"), fit(dict(reversed(X.items())), y, "id3"))
    assert (difference.verdict, difference.regions) == ("equivalent", [])
    assert "They first part at the root: A tests a <= 0; B tests b <= 0." in str(difference)


def test_seeds_of_scikit_learn_are_grouped_by_the_function_that_they_compute():
    data = pathtree.read_data(EXAMPLES / "weather.csv")
    X = np.column_stack([values == code for values in data.values for code in np.unique(values)]).astype(float)
    tables = [
        pathtree.from_sklearn(DecisionTreeClassifier(random_state=seed).fit(X, data.labels)) for seed in range(10)
    ]
    grid = np.array(list(product([0, 1], repeat=X.shape[1])))
    for a, b in product(tables, repeat=2):
        assert diff(a, b).equivalent == np.array_equal(a.predict(grid), b.predict(grid))
    assert (
        len(group_equivalent(dict(enumerate(tables)))) == len({table.predict(grid).tobytes() for table in tables}) > 1
    )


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
    data = diff(a, b, [2, None, 1], list("aaa")).data
    assert (data.differing, data.outside, data.accuracies, data.first_outside.row) == (2, 1, (1, 1 / 3), 1)


def one_test(column, tests, labels, weights=None, **details):
    weights = weights or [()] * len(tests)
    paths = [Path((Condition(column.name, *test),), *leaf) for test, *leaf in zip(tests, labels, weights)]
    return PathTable.from_paths(paths, [column], sorted(set(labels)), **details)


def cut(operators, threshold, kind="numeric"):
    return one_test(Column("x", kind), [(operator, threshold) for operator in operators.split()], "ab")


@pytest.mark.parametrize(
    ("a", "b", "conditions", "example"),
    [
        (cut("< >=", 3), cut("<= >", 3), "3 <= x <= 3", 3),
        (cut("< >=", 3), cut("<= >", 1), "1 < x < 3", 2),
        (cut("< >=", 3), cut("< >=", 2.5), "2.5 <= x < 3", 2.9),
        (cut("<= >", 0.125), cut("<= >", 0.121), "0.121 < x <= 0.125", 0.125),
        (cut("< >=", 3), cut("<=", np.inf), "x >= 3", 3),
        (cut("< >=", 3 * 86400, "date"), cut("<= >", 0, "date"), "1970-01-01 < x < 1970-01-04", "1970-01-03"),
        (cut("< >=", 86400, "date"), cut("<= >", 0, "date"), "1970-01-01 < x < 1970-01-02", "1970-01-01 23:59:59"),
        (cut("<= >", 0, "date"), cut("<=", np.inf, "date"), "x > 1970-01-01", "1970-01-02"),
    ],
)
def test_a_strict_cut_prints_as_it_was_typed_and_its_example_is_plain(a, b, conditions, example):
    (region,) = diff(a, b).regions
    assert (str(*region.conditions), region.example) == (conditions, {"x": example})


def test_a_row_of_short_floats_is_an_example_in_its_short_digits():
    difference = diff(cut("<= >", 0.1), cut("<= >", 0), np.array([[0.1]], np.float32))
    assert (difference.regions[0].example, difference.data.outside) == ({"x": 0.1}, 0)
    # As 4-byte floats these thresholds are equal, so the row changes though the region is on the other side.
    assert diff(cut("<= >", 0.1), cut("< >=", 0.1 + 1e-12), np.array([[0.1]], np.float32)).data.outside == 1


def test_other_counts_show_only_on_data_with_a_missing_or_unseen_value():
    column, tests = Column("c", "categorical", ("p", "q")), [("=", "p"), ("=", "q")]
    a, b = (one_test(column, tests, "ab", [(m, 0), (0, n)]) for m, n in [(3, 1), (1, 3)])
    assert str(diff(a, b)) == "A and B are identical.\nThis covers every row without missing or unseen values."
    assert diff(a, a).covers == "every row, even one with missing or unseen values"
    assert_equivalent(a, b, {"c": ["p", "q"]})
    assert diff(a, b, {"c": ["p", "new"]}).verdict == "different"
    with pytest.raises(AssertionError) as failure:
        assert_equivalent(a, b, {"c": ["p", None, "new"]}, list("aaa"))
    assert str(failure.value).splitlines() == [
        "From baseline to table, 2 of 3 rows changed: 2 fixed, 0 broken. Accuracy: baseline 0.333, table 1.000.",
        "",
        "from (baseline)  to (table)  rows  fixed  broken",
        "b                a              2      2       0",
        "",
        "baseline and table are different only on rows with missing or unseen values.",
        "This covers every row without missing or unseen values, and all rows of the data.",
        "",
        "In no region, for a missing or unseen value: 2 changed rows. "
        "The first is data row 2 (baseline: b; table: a): c = ?",
    ]


def test_a_typed_tree_meets_a_learnt_one_in_its_own_spelling():
    learnt = fit({"id": [1, 1, 1, 1], "windy": [True, True, False, False]}, ["no", "no", "yes", "yes"])
    details = {"fallback": False, "algorithm": "text"}
    column, tests = Column("Windy", "categorical", ("TRUE", "False")), [("=", "TRUE"), ("=", "False")]
    typed = one_test(column, tests, ["No", "YES"], **details)
    assert diff(typed, learnt).identical and diff(learnt, typed).identical
    assert diff(one_test(Column("windy"), [("<", 0.5), (">=", 0.5)], ["yes", "no"], **details), learnt).equivalent
    (region,) = diff(one_test(column, tests[:1], ["No"], **details), learnt).regions
    assert (str(*region.conditions), region.a, region.b) == ("windy = FALSE", None, "yes")
    assert diff(typed, learnt, {"WINDY": [True], "id": [0]}, ["no"]).data.accuracies == (1, 1)
    other = one_test(Column("id"), [("<=", 1), (">", 1)], ["no", "yes"], **details)
    assert diff(typed, other, {"windy": ["true"], "id": [2]}, ["NO"]).data.broken == 1
    with pytest.raises(InputError, match="One tree tests 'Windy' by name, and the other's columns have no names"):
        diff(typed, fit([True, False], ["no", "yes"], "id3"))


def test_a_typed_tree_that_numbers_its_columns_is_not_taken_for_coded_text():
    learnt = fit({"colour": ["r", "g"], "size": [1, 2], "spare": [0, 0]}, ["a", "b"], "id3")
    paths = [Path((Condition("x1", operator, 1),), label) for operator, label in [("<=", "a"), (">", "b")]]
    details = {"named": False, "fallback": False, "algorithm": "text"}
    difference = diff(learnt, PathTable.from_paths(paths, [Column("x0"), Column("x1")], "ab", **details))
    assert [" and ".join(map(str, region.conditions)) for region in difference.regions] == [
        "colour = g and size <= 1",
        "colour = r and size > 1",
    ]
    assert not difference.notes


def test_labels_that_spell_one_number_in_two_ways_stay_apart():
    a, b = (fit([1, 2], labels, "id3") for labels in (["1.1", "1.10"], ["1.10", "1.1"]))
    assert len(diff(a, b).regions) == 2
    assert diff(fit([1, 2], ["0", "1"], "id3"), fit([1, 2], [0, 1], "id3")).identical


def test_labels_that_neither_table_knows_are_a_mistake():
    with pytest.raises(InputError, match=r"None of the data's labels \('z'\) is a class of either table \('a', 'b'\)"):
        diff(cut("<= >", 1), cut("<= >", 2), [1, 2], ["z", "z"])
    assert diff(cut("<= >", 1), cut("<= >", 2), [1, 2], [None, None]).data.accuracies is None


def test_sets_are_the_same_branch_in_any_order():
    def grouped(categories, *groups):
        return one_test(Column("c", "categorical", tuple(categories)), [("in", tuple(group)) for group in groups], "ab")

    assert diff(grouped("pqr", "pq", "r"), grouped("rqp", "qp", "r")).identical
    parting = diff(grouped("pqr", "pq", "r"), grouped("pqr", "p", "qr")).parting
    assert (parting.a, parting.b) == ("tests c ({p, q}, r)", "tests c (p, {q, r})")


def test_in_a_notebook_it_is_tables_whose_text_is_inert():
    a, b = (fit({"<b>": [1, 2, 3], "spare": [0, 0, 0]}, labels, "id3") for labels in (["$", "$", "&"], ["$", "&", "&"]))
    html = diff(a, b, {"<b>": [1, 2], "spare": [0, 0]}, ["$", "&"])._repr_html_()
    cells = [re.findall(r"<t[dh][^>]*>(.*?)</t", row) for row in re.findall("<tr>(.*?)</tr>", html)]
    assert cells == [
        ["from (A)", "to (B)", "rows", "fixed", "broken"],
        ["$", "&amp;", "1", "1", "0"],
        ["region", "conditions", "A", "B", "rows", "example"],
        ["1", "1 &lt; &lt;b&gt; &lt;= 2", "$", "&amp;", "1", "data row 2: &lt;b&gt; = 2"],
    ]
    assert "<b>" not in html and "<strong>A and B are different in 1 region.</strong>" in html
    assert "<table" not in diff(a, a)._repr_html_()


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
    a, b = (fit(rng.normal(size=(300, 12)), rng.integers(0, 2, 300), "id3") for _ in range(2))
    difference = diff(a, b)
    assert len(difference.regions) > 500 and len(str(difference).splitlines()) < 30


def test_assert_equivalent(tmp_path):
    pathtree.save(fit({"size": [1, 2, 3]}, list("aab"), "id3"), tmp_path / "baseline.json")
    assert_equivalent(fit({"size": [2, 9]}, list("ab"), "id3"), tmp_path / "baseline.json")
    with pytest.raises(AssertionError, match="1 < size <= 2\n   table: b; baseline: a"):
        assert_equivalent(fit({"size": [1, 2]}, list("ab"), "id3"), str(tmp_path / "baseline.json"))
