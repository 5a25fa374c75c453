"""The rules of judging, each with the exact remark that it gives."""

# ruff: noqa: E501 (a remark reads best on one line)

import pickle
from dataclasses import replace

import numpy as np
import pytest

import pathtree
from pathtree import InputError, check
from pathtree.teach.check import places
from pathtree.teach.check.answer import Rounding

from ..support import EXAMPLES
from . import printed

RIGHT = (EXAMPLES / "answers" / "01.txt").read_text().lower()
CUT = RIGHT.replace("= high", "> 70").replace("= normal", "<= 70")
TWO_WAY = "outlook = overcast: yes\noutlook != overcast: no"


def remarks(*arguments, **settings):
    return [(finding.kind, finding.message) for finding in check(*arguments, **settings).findings]


def kinds(*arguments, **settings):
    return [kind for kind, _ in remarks(*arguments, **settings)]


@pytest.mark.parametrize(
    ("text", "settings", "kind", "message"),
    [
        (RIGHT.replace("overcast", "overcst"), {}, "missing-branch", "At the root (9 yes, 5 no), outlook is a right choice, but there is no branch for outlook = overcast, which leaves 4 rows nowhere to go. No row of the data has outlook = overcst; is that misspelt?"),
        (RIGHT.replace("high -> no", "high -> null"), {}, "missing-branch", "At outlook = sunny (3 no, 2 yes), humidity is a right choice, but there is no branch for humidity = high, which leaves 3 rows nowhere to go."),
        ("outlook = sunny: null", {}, "missing-branch", "At the root (9 yes, 5 no), outlook is a right choice, but there is no branch for outlook in {overcast, rainy, sunny}, which leaves 14 rows nowhere to go."),
        ("no paths", {"pruned": True}, "missing-branch", "At the root (9 yes, 5 no), the tree has no paths, so no row gets an answer."),
        (RIGHT.replace("overcast -> yes", "overcast -> yse"), {}, "label", "At outlook = overcast (4 yes), the leaf answers yse, which is not a class of the data, but the majority is yes."),
        ("no", {"pruned": True}, "label", "At the root (9 yes, 5 no), the leaf answers no, but the majority is yes."),
        ("no", {}, "stops-early", "At the root (9 yes, 5 no), the tree stops and answers no, but it should go on: outlook has gain 0.247."),
        ("yes", {"algorithm": "c45"}, "stops-early", "At the root (9 yes, 5 no), the tree stops and answers yes, but it should go on: outlook has gain ratio 0.156, and C4.5 does not prune that away."),
        (RIGHT.replace("overcast -> yes", "overcast\n  windy = true: yes\n  windy = false: yes"), {}, "splits-pure", "At outlook = overcast (4 yes), the tree tests windy, but the rows all have one class, so this should be a leaf that answers yes."),
        (RIGHT, {"max_depth": 0}, "split", "At the root (9 yes, 5 no), the tree tests outlook, but the greatest depth allowed is 0, so this should be a leaf that answers yes."),
        (RIGHT, {"min_leaf": 3}, "split", "At outlook = sunny (3 no, 2 yes), the tree tests humidity, but there are too few rows for two branches of 3, so this should be a leaf that answers no."),
        (RIGHT, {"min_leaf": 6}, "split", "At the root (9 yes, 5 no), the tree tests outlook, but that does not leave two branches of at least 6 rows. The best choice is humidity, with gain 0.152."),
        (RIGHT, {"algorithm": "cart"}, "split", "At the root (9 yes, 5 no), the tree tests outlook, but it has 3 branches, and a CART split has two. The best choice is outlook = overcast, with Gini decrease 0.102."),
        (TWO_WAY, {}, "split", "At the root (9 yes, 5 no), the tree tests outlook = overcast, but ID3 gives each value a branch of its own. The best choice is outlook, with gain 0.247."),
        ("outlook = sunny or overcast: yes\noutlook = rainy: yes", {"algorithm": "cart"}, "threshold", "At the root (9 yes, 5 no), outlook is the right column, but outlook in {sunny, overcast} has Gini decrease 0.002, and outlook = overcast is best, with 0.102."),
        ("outlook in {sunny, overcast, rainy}: yes", {"algorithm": "cart"}, "split", "At the root (9 yes, 5 no), the tree tests outlook in {sunny, overcast, rainy}, but that does not divide these rows. The best choice is outlook = overcast, with Gini decrease 0.102."),
        (RIGHT.replace("humidity = high", "outlook = sunny").replace("humidity = normal", "outlook = rainy"), {}, "split", "At outlook = sunny (3 no, 2 yes), the tree tests outlook, but that column is tested above, and ID3 uses it only once on a path. The best choice is humidity, with gain 0.971."),
        ("temperature = hot: no", {}, "split", "At the root (9 yes, 5 no), the tree tests temperature, which has gain 0.029, but outlook is best, with 0.247. Also, there is no branch for temperature in {cool, mild}, which leaves 10 rows nowhere to go."),
        ("windy < 0.5: yes\nwindy >= 0.5: no", {"algorithm": "c45"}, "split", "At the root (9 yes, 5 no), the tree tests windy < 0.5, but C4.5 passes it over (gain ratio 0.049), since its gain of 0.048 is below the average of 0.119. The best choice is outlook, with gain ratio 0.156."),
    ],
)  # fmt: skip
def test_the_first_remark_on_categories(weather, text, settings, kind, message):
    assert remarks(text, weather, **settings)[0] == (kind, message)


@pytest.mark.parametrize(
    ("text", "settings", "kind", "message"),
    [
        (CUT.replace("70", "85"), {}, "threshold", "At outlook = sunny (3 no, 2 yes), humidity is the right column, but humidity <= 85 has gain 0.420, and humidity <= 70 is best, with 0.971. Any cut that separates 70 from 85 will do."),
        (CUT.replace("<= 70", "< 70"), {}, "missing-branch", "At outlook = sunny (3 no, 2 yes), humidity is a right choice, but there is no branch for humidity = 70, which leaves 2 rows nowhere to go."),
        (CUT.replace("<= 70", "< 70").replace("> 70", ">= 70"), {}, "split", "At outlook = sunny (3 no, 2 yes), the tree tests humidity < 70, but that does not divide these rows. The best choice is humidity <= 70, with gain 0.971."),
        (CUT.replace("70", "90"), {"min_leaf": 2, "thresholds": "midpoint"}, "split", "At outlook = sunny (3 no, 2 yes), the tree tests humidity <= 90, but that does not leave two branches of at least 2 rows. The best choice is humidity <= 77.5, with gain 0.971."),
        ("temperature <= 70: yes\ntemperature > 70: yes", {"algorithm": "c45"}, "split", "At the root (9 yes, 5 no), the tree tests temperature <= 70, but its gain of 0.045 does not cover the penalty of 0.226 for trying cuts. The best choice is outlook, with gain ratio 0.156."),
    ],
)  # fmt: skip
def test_the_first_remark_on_numbers(numeric, text, settings, kind, message):
    assert remarks(text, numeric, **settings)[0] == (kind, message)


def test_a_wrong_root_is_one_finding_though_the_tree_predicts_rightly(weather):
    report = check(EXAMPLES / "answers" / "02.txt", weather)
    (finding,) = report.findings
    assert (report.right, report.causes, report.nodes, report.paths, report.accuracy) == (False, (), 13, 8, 1)
    assert (finding.conditions, finding.kind) == ((), "split")
    assert (
        str(finding)
        == "At the root (9 yes, 5 no), the tree tests windy, which has gain 0.048, but outlook is best, with 0.247."
    )
    assert repr(report) == "<Report: wrong at 1 of 13 nodes>"
    assert pickle.loads(pickle.dumps(report)) == report


@pytest.mark.parametrize(
    "text",
    [
        CUT,
        CUT.replace("<= 70", "< 85").replace("> 70", ">= 85"),
        CUT.replace("<= 70", "< 75").replace("> 70", "> 75"),
        CUT + "outlook = foggy\n  windy = true -> unknown\n  windy = false -> no",
        CUT.replace("outlook", "[outlook]").replace("-> no", "-> (no)").replace("-> yes", "-> yes(2)"),
        CUT.replace("overcast -> yes", "overcast [4+, 0-] -> yes (all four)"),
    ],
)
def test_other_right_answers(numeric, text):
    assert check(text, numeric).findings == ()


def test_the_restaurant_tree_with_its_empty_branch():
    """Russell and Norvig's twelve examples, and the tree that their book induces from them."""
    rows = [
        "Yes No No Yes Some $$$ No Yes French 0-10 Yes", "Yes No No Yes Full $ No No Thai 30-60 No",
        "No Yes No No Some $ No No Burger 0-10 Yes", "Yes No Yes Yes Full $ Yes No Thai 10-30 Yes",
        "Yes No Yes No Full $$$ No Yes French >60 No", "No Yes No Yes Some $$ Yes Yes Italian 0-10 Yes",
        "No Yes No No None $ Yes No Burger 0-10 No", "No No No Yes Some $$ Yes Yes Thai 0-10 Yes",
        "No Yes Yes No Full $ Yes No Burger >60 No", "Yes Yes Yes Yes Full $$$ No Yes Italian 10-30 No",
        "No No No No None $ No No Thai 0-10 No", "Yes Yes Yes Yes Full $ No No Burger 30-60 Yes",
    ]  # fmt: skip
    names = ["Alternate", "Bar", "Fri/Sat", "Hungry", "Patrons", "Price", "Raining", "Reservation", "Type", "Estimate"]
    X, y = [row.split()[:-1] for row in rows], [row.split()[-1] for row in rows]
    by_type = {"French": "Yes", "Italian": "No", "Thai": {"Fri/Sat": {"No": "No", "Yes": "Yes"}}, "Burger": "Yes"}
    tree = {"Patrons": {"None": "No", "Some": "Yes", "Full": {"Hungry": {"No": "No", "Yes": {"Type": by_type}}}}}
    report = check(tree, X, y, feature_names=names)
    assert (report.right, report.nodes, repr(report)) == (True, 12, "<Report: right>")
    by_type["French"] = {"Bar": {"No": "Yes", "Yes": "No"}}
    assert check(tree, X, y, feature_names=names).right
    del by_type["French"]
    assert check(tree, X, y, feature_names=names).right


def test_where_nothing_gains_both_splitting_and_stopping_are_right():
    X, y = {"a": [*"ppqq"], "b": [*"pqpq"], "c": [*"pppp"]}, [*"nyyn"]
    split = {"b": {"p": {"a": {"p": "n", "q": "y"}}, "q": {"a": {"p": "y", "q": "n"}}}}
    assert [kinds(tree, X, y) for tree in (split, "n", "y", {"c": {"p": split}})] == [[], [], [], []]
    assert kinds({"c": {"p": split}}, X, y, "cart") == ["split"]
    assert remarks({"a": {"p": "n", "q": "n"}}, X, y, "c45")[0][1] == (
        "At the root (2 n, 2 y), the tree tests a, but no split gains anything. The best choice is a leaf that answers n or y."
    )


def test_a_reading_must_hold_for_the_whole_tree():
    X, y = {"t": [40, 48, 60, 72, 80, 90]}, [*"nnyyyn"]
    once, again = "t <= 54: n\nt > 54: y", "t <= 54: n\nt > 54\n t <= 85: y\n t > 85: n"
    assert [check(tree, X, y).algorithm.reuse_numeric for tree in (once, again) if check(tree, X, y).right] == [
        False,
        True,
    ]
    assert (kinds(once, X, y, reuse_numeric=True), kinds(again, X, y, reuse_numeric=False)) == (
        ["stops-early"],
        ["split"],
    )
    assert str(check(again, X, y)) == "Right at all 5 nodes, by ID3 with information gain (numeric columns used again)."


def test_by_gain_ratio_cuts_may_be_chosen_by_gain():
    X, y = {"x": list(range(9))}, [*"abaaabbab"]
    trees = [pathtree.fit(X, y, "id3", criterion=name) for name in ("gain_ratio", "gain")]
    assert trees[0] != trees[1]
    reports = [check(tree, X, y, criterion="gain_ratio") for tree in trees]
    assert [(report.right, report.algorithm.cut_criterion) for report in reports] == [
        (True, "gain_ratio"),
        (True, "gain"),
    ]
    assert "(cuts by gain)" in str(reports[1])


def test_cuts_that_tie_in_gain_may_give_either_column_the_best_ratio():
    """The cuts of x at 0 and at 3 have the ratios 0.517 and 0.311, and k has 0.380."""
    X, y = {"x": list(range(7)), "k": [*"rrpqqpq"]}, [*"acbcbab"]
    for tree in ("x <= 0: a\nx > 0: b", "x <= 3: c\nx > 3: b", "k = p: a\nk = q: b\nk = r: a"):
        assert kinds(tree, X, y, criterion="gain_ratio", max_depth=1) == []


def test_cart_passes_over_a_column_of_names():
    X, y = {"name": [f"n{row}" for row in range(14)], "k": [*"ppppppqqqqqqqq"]}, [*"aaaaaaabbbbbbb"]
    tree = {"name": {tuple(X["name"][:7]): "a", tuple(X["name"][7:]): "b"}}
    (finding,) = check(tree, X, y, "cart").findings
    assert "but nearly every row has its own value, so CART takes that column only if no other will do." in str(finding)
    assert finding.arithmetic.ranking[1][0].endswith("} (passed over)")


def test_float32_is_compared_as_in_predict():
    assert kinds("x0 <= 0.1: a\nx0 > 0.1: b", np.array([[0.1], [0.2]], np.float32), [*"ab"]) == []


def test_close_scores_get_the_digits_that_tell_them_apart():
    y = [0] * 500 + [1] * 500
    X = {"a": ["p"] * 300 + ["q"] * 500 + ["p"] * 200, "b": ["p"] * 299 + ["q"] * 502 + ["p"] * 199}
    (message,) = [text for _, text in remarks("a = p: 0\na = q: 1", X, y, pruned=True)]
    assert message == (
        "At the root (500 of class 0, 500 of class 1), the tree tests a, which has gain 0.029049, but b is best, with 0.029050."
    )


def test_equals_on_numbers_needs_two_values_or_categorical():
    X, y = {"a": [0, 0, 1, 1], "b": [1, 2, 3, 3]}, [*"nnyy"]
    assert [kinds(tree, X, y) for tree in ("a = 0: n\na = 1: y", "a = false: n\na != 0: y", "a = 0: n")] == [
        [],
        [],
        ["missing-branch"],
    ]
    with pytest.raises(
        InputError, match="^Line 1: 'b' was read as numeric and has 3 values, .* give --categorical b.$"
    ):
        check("b = 1: n\nb = 2: n\nb = 3: y", X, y)
    assert check("b = 1: n\nb = 2: n\nb = 3: y", X, y, categorical=["b"]).right


@pytest.mark.parametrize(
    ("tree", "X", "y"),
    [
        ("age ≤ 30: n\nage = 31..40: y\nage > 40: n", {"age": ["<=30", "31..40", ">40"]}, [*"nyn"]),
        ({"age": {"<=30": "n", ">30": "y"}}, {"age": ["<=30", ">30"]}, [*"ny"]),
        ("a<b = p: n\na<b = q: y", {"a<b": [*"pq"]}, [*"ny"]),
        ("d < 2024-02-01: 0\nd >= 2024-02-01: 1", {"d": np.array(["2024-01-31", "2024-02-01"], "M8[D]")}, [0, 1]),
        ("1) root 2 1 n (0.5 0.5)\n2) a=b=p,q,r 1 0 n (1 0) *\n3) a=b=s 1 0 y (0 1) *", {"a=b": ["p,q", "s"]}, [*"ny"]),
        (printed.FITCTREE.replace("{p q}", "{p q z}"), {"k": ["p q", "z", "r", "p q", "z"], "n": [3, 3, 3, 1, 1]}, [*"bbaaa"]),
        (printed.EXPORT_TEXT, {"feature_1": [2, 3], "other": [0, 0]}, [*"ab"]),
        (printed.EXPORT_TEXT, {"one": [0, 0], "other": [2, 3]}, [*"ab"]),
        ("|--- class: 1.0", [[0], [1]], [1, 1]),
    ],
)  # fmt: skip
def test_the_data_settles_what_a_word_means(tree, X, y):
    assert check(tree, X, y, "cart" if "node" in tree else "id3").findings == ()


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        (CUT.replace("humidity", "humid"), r"^Line 2: expected a column of the data \('outlook', .*\), but found 'humid'.$"),
        ("outlook <= 3: yes", r"^Line 1: expected '=' or 'in' on 'outlook', whose values are categories \(.*\), but found '<='.$"),
        ("humidity <= 2024-01-01: yes", "^Line 1: expected a numeric threshold on 'humidity', not a date one.$"),
        ("windy = true: 0\nwindy = false: 1", r"^Line 1: expected a class of 'play' \('no', 'yes'\), but found '0'.$"),
        (printed.EXPORT_TEXT.replace("_1", "_4"), "^Line 1: feature_4 is past the data's 4 columns.$"),
        ("humidity <= 70: yes\nhumidity = 80: no", "^Line 2: 'humidity' was read as numeric"),
        ("absent.txt", "^There is no file named 'absent.txt', and as text it is not a tree.$"),
        ("{'windy': 1", "^Line 1: expected ',' or '}'"),
        (EXAMPLES / "today.csv", "today.csv: Line 1: expected a branch"),
        (str(EXAMPLES), "examples: Expected a tree's file"),
        (pathtree.fit([[0], [1]], ["no", "yes"]), "^The tree has 1 column without names, but the data has 4.$"),
        (3, "^check takes a table, a dictionary, a path or a tree's text, not 3.$"),
    ],
)  # fmt: skip
def test_a_tree_that_does_not_fit_the_data_is_an_error(numeric, tree, message):
    with pytest.raises(InputError, match=message):
        check(tree, numeric)


def test_only_a_programs_thresholds_are_taken_as_rounded():
    X, y = [[0, 2.501], [0, 2.504], [0, 2.51]], [*"abb"]
    assert kinds(printed.EXPORT_TEXT, X, y) == []
    assert kinds(printed.EXPORT_TEXT.replace("2.50", "2.49"), X, y) == ["split"]
    assert kinds(printed.EXPORT_TEXT.replace("2.50", "2.500"), X, y) == ["split"]
    assert kinds("x1 <= 2.50: a\nx1 > 2.50: b", X, y) == ["split"]
    X = [[0.1234564], [0.2], [0.3]]
    assert kinds("x0 <= 0.123456: a (1.0)\nx0 > 0.123456: b (2.0)", X, y) == []
    assert kinds("x0 <= 0.123456: a (1)\nx0 > 0.123456: b (2)", X, y) == ["split"]
    allowances = [Rounding(significant=7).allowance(threshold) for threshold in (-1234.5, 0.01, 0, np.inf)]
    assert allowances == pytest.approx([5e-4, 5e-9, 0, 0], rel=1e-6, abs=0)


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("x <= 85: a (2.0/1.0)\nx > 85: b (1.0)", [70, 85, 90], ["threshold"]),
        ("x <= 85: a (1.0)\nx > 85: b (2.0)", [84.9999997, 85, 90], []),
        (printed.EXPORT_TEXT.replace("feature_1", "x"), [2.492, 2.5, 3], []),
        (printed.EXPORT_TEXT.replace("feature_1", "x"), [2.488, 2.5, 3], ["threshold"]),
        ("1) root 3 1 b (0.3 0.7)\n2) x< 1 1 0 a (1 0) *\n3) x>=1 2 0 b (0 1) *", [1, 2, 3], ["split"]),
        ("1) root 3 1 b (0.3 0.7)\n2) x< 1 1 0 a (1 0) *\n3) x>=1 2 0 b (0 1) *", [1, 1.0000004, 3], []),
    ],
)
def test_rounding_does_not_move_a_value_that_is_printed_exactly(text, values, expected):
    assert kinds(text, {"x": values}, [*"abb"]) == expected


@pytest.mark.parametrize("first", ["a", "b"])
def test_of_tied_cuts_within_the_rounding_the_subtrees_say_which_was_meant(first):
    leaf, inner = (
        "|   |--- class: a\n",
        "|   |--- x <= 0.00\n|   |   |--- class: {}\n|   |--- x >  0.00\n|   |   |--- class: {}\n",
    )
    low, high = (leaf, inner.format("b", "a")) if first == "a" else (inner.format("a", "b"), leaf)
    text = f"|--- x <= 0.00\n{low}|--- x >  0.00\n{high}"
    assert kinds(text, {"x": [0.001, 0.002, 0.003]}, [*"aba"], "cart") == []


def noisy(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 6, (80, 3)).astype(float)
    y = (X[:, 0] + X[:, 1] + rng.integers(0, 6, 80) > 7).astype(int)
    X[rng.random(X.shape) < 0.05] = np.nan
    return X, y


def test_c45_accepts_what_fit_gives_even_where_raising_moved_a_test():
    raised = 0
    for seed in range(12):
        X, y = noisy(seed)
        pruned, unpruned = pathtree.fit(X, y), pathtree.fit(X, y, prune=False)
        assert check(pruned, X, y, "c45").right and check(unpruned, X, y, "c45").right
        assert check(unpruned, X, y, "c45", prune=False).right
        assert check(pruned, X, y, "c45", prune=False).right == (pruned == unpruned)
        assert check(pruned, X, y, "c45").accuracy == np.mean(pruned.predict(X) == y)
        if "split" in kinds(pruned, X, y, "c45", prune=False):
            raised += 1
            shifted = X + 1e-7 * (X % 2 - 0.5)  # as Weka prints it, each threshold is now a little off its value
            assert check(f"J48 pruned tree\n\n{pathtree.export(pruned, 'tree')}", shifted, y, "c45").right
            labels = pruned.tree.label.copy()
            labels[pruned.tree.leaves[0]] ^= 1
            assert kinds(replace(pruned, tree=replace(pruned.tree, label=labels)), X, y, "c45") == ["label"]
    assert raised >= 2


def test_a_deep_path_is_named_by_its_end_and_nothing_need_be_remembered(monkeypatch):
    monkeypatch.setattr(places, "_MOST_ROWS_KEPT", 0)
    X, y = {"x": list(range(12))}, [*"ab" * 6]
    text = pathtree.export(pathtree.fit(X, y, "cart"), "tree").replace("x > 10.5: b", "x > 10.5: a")
    (finding,) = check(text, X, y, "cart").findings
    assert len(finding.conditions) == 11
    assert finding.message.startswith("At ... and x > 3.5 and x > 4.5 and")


def test_unweighted_subsets_of_many_values():
    """Beyond twelve values, only the beginnings of orders are tried."""
    counts = {"k0": (0, 1)} | {f"k{number}": (3, 1) if number < 8 else (1, 3) for number in range(1, 14)}
    rows = [(value, label) for value, (a, b) in counts.items() for label in "a" * a + "b" * b]
    X, y = {"k": [value for value, _ in rows]}, [label for _, label in rows]
    assert check("k = k0: b\nk != k0: a", X, y, "cart", pruned=True).causes == ("unweighted",)
    assert check("k = k1: a\nk != k1: b", X, y, "cart", pruned=True).causes == ()


def test_a_fixed_ranking_may_bring_up_a_column_that_no_longer_divides():
    X = {"a": [*"ppppqq"], "b": [*"ppppqr"], "c": [*"pppqpp"]}
    tree = {"b": {"p": {"a": {"p": {"c": {"p": "n", "q": "y"}}}}, "q": "y", "r": "y"}}
    report = check(tree, X, [*"nnnyyy"])
    assert ([finding.kind for finding in report.findings], report.causes) == (["split"], ("whole-data",))
