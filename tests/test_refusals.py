"""Mistakes in calls from Python, and the exact words for each."""

from datetime import date

import numpy as np
import polars
import pytest
from sklearn.tree import DecisionTreeClassifier

import pathtree
from pathtree import InputError, diff, evaluate, explain, export, fit, from_sklearn, plot_regions, plot_tree, read_data
from pathtree.data.dataset import as_dataset
from pathtree.matlab import table_from_fv, table_from_tree
from pathtree.matlab.coding import coding_of
from pathtree.matlab.reproduction import reproduce

from .support import EXAMPLES

NAN = float("nan")
WEATHER = read_data(EXAMPLES / "weather.csv")
TABLE = fit({"sign": ["p", "q"]}, ["no", "yes"], "id3")
CODING = coding_of(TABLE)

MISTAKES = {
    "diff compares two PathTables, not a str.": lambda: diff(TABLE, "model.json"),
    "export takes a PathTable (an estimator's table_) or an explanation, not 3.": lambda: export(3, "tree"),
    "Complex data not supported, as in column 'x0'.": lambda: fit(np.array([1j, 2j]), [0, 1]),
    "Column 'b' has 1 values, but 'a' has 2.": lambda: fit({"a": [1, 2], "b": [1]}, [0, 1]),
    "y must be a sequence with one value per row, not int.": lambda: fit([1, 2], 3),
    "Expected a frame that holds its rows, not LazyFrame; collect it first.": lambda: fit(
        polars.LazyFrame({"a": [1]}), [0]
    ),
    "Column 'x' was numeric in training, but is date here.": lambda: fit({"x": [1, 2]}, [0, 1], "id3").predict(
        {"x": [date(2024, 1, 1)]}
    ),
    "A Dataset holds its own labels; leave y out.": lambda: evaluate(fit(WEATHER), WEATHER, WEATHER.labels),
    "No row has a label, so there is nothing to evaluate.": lambda: evaluate(TABLE, {"sign": ["p"]}, [None]),
    "The labels hold 1,999 classes that the table does not know.": lambda: evaluate(
        TABLE, {"sign": ["p"] * 1999}, [f"c{number}" for number in range(1999)]
    ),
    "There is no algorithm 'oak'. Choose from: c45, id3, cart, construct_tree, tree_fit.": lambda: explain(
        WEATHER, algorithm="oak"
    ),
    "numerical_cols belongs to the coursework; id3 takes `categorical` instead.": lambda: explain(
        WEATHER, algorithm="id3", numerical_cols=[1]
    ),
    "There is no format 'wav'. Choose from: text, markdown, latex, html, json.": lambda: explain(WEATHER).render("wav"),
    "No row has both a label and a weight above zero.": lambda: fit([1, 2], ["a", None], sample_weight=[0, 1]),
    "The data has 11 rows without a missing value, and an exercise needs 12. 'x' lacks the most values, 1; leave "
    "columns out with --ignore or --columns.": lambda: pathtree.exercises(
        as_dataset({"x": [None, *range(11)], "c": list("pq" * 6)}, list("aabb" * 3))
    ),
    "No coursework program is named 'oak'. Choose from: construct_tree, tree_fit.": lambda: reproduce(WEATHER, "oak"),
    "depth must be a whole number from 0, not -1.": lambda: plot_tree(TABLE, depth=-1),
    "columns must name two different columns.": lambda: plot_regions(TABLE, ["sign", 0]),
    "feature_names has 2 names, but the tree has 1 columns.": lambda: from_sklearn(
        DecisionTreeClassifier().fit([[0], [1]], [0, 1]), ["a", "b"]
    ),
    "fv must have the fields f and v.": lambda: table_from_fv(np.zeros(1, [("f", float)]), [0], [], []),
    "fv must be the array from construct_tree, or a list of paths of (f, v) pairs.": lambda: table_from_fv(
        [[1]], [0], [], []
    ),
    "fv holds 1.5, which is not a column number.": lambda: table_from_fv([[(1.5, 1)]], [0], [], []),
    "fv holds a value that is NaN.": lambda: table_from_fv([[(1, NAN)]], [0], [], []),
    "fv has 1 paths, but c has 2 labels.": lambda: table_from_fv([[(1, 1)]], [0, 1], [], []),
    "numerical_cols has 1 columns, but thresholds has 0 values.": lambda: table_from_fv([[(1, 1)]], [0], [1], []),
    "A node of tree on column 1 does not have the branches that X_type implies.": lambda: table_from_tree(
        [1, [1, 0]], [2]
    ),
    "tree must be nested lists of the form [column, [value, child], ...].": lambda: table_from_tree([1, 2], [1]),
    "tree holds a value that is NaN.": lambda: table_from_tree([1, [NAN, 0]], [1]),
    "The tree uses 2 columns, but only 1 have names.": lambda: CODING.restore(table_from_tree([2, [1, 0]], [1, 1])),
    "The tree and its names disagree on whether 'sign' is categorical.": lambda: CODING.restore(
        table_from_tree([1, [1, 0], [1, 1]], [2])
    ),
    "The tree uses the value 3, which its names do not cover.": lambda: CODING.restore(
        table_from_tree([1, [3, 0]], [1])
    ),
    "Column 'outlook' holds text, so it cannot be numerical.": lambda: explain(
        WEATHER, algorithm="tree_fit", numerical_cols=[1]
    ),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named(message):
    with pytest.raises(InputError) as error:
        MISTAKES[message]()
    assert str(error.value) == message


def test_a_name_that_the_package_lacks():
    assert {"fit", "matlab", "testing"} < set(dir(pathtree))
    with pytest.raises(AttributeError, match="^module 'pathtree' has no attribute 'grow'$"):
        _ = pathtree.grow
