"""The sheet that a student gets: the task, the data, the rules, and how to type the answer."""

from __future__ import annotations

from collections.abc import Iterator

from ..data.dataset import Dataset
from ..learn.algorithms import Algorithm
from ..teach.exercise_promises import LEAD
from .data_table import data_blocks
from .document import Block, Code, Heading, Paragraph

_CRITERION_NAMES = {"gain": "information gain", "gain_ratio": "gain ratio", "gini": "decrease in Gini impurity"}
_ENTROPY = "The entropy of some rows is the sum of -p × log2(p) over the classes, where p is a class's share of them."
_DECREASE = "is the node's {0} less the average {0} of the branches, each weighted by its share of the node's rows."
_GAIN = "The gain of a split " + _DECREASE.format("entropy")
_DEFINITIONS = {
    "gain": [_ENTROPY, _GAIN],
    "gain_ratio": [
        _ENTROPY,
        _GAIN,
        "The gain ratio is the gain divided by the split information, which is the entropy of the branches' sizes.",
    ],
    "gini": [
        "The Gini impurity of some rows is 1 less the sum of p² over the classes, where p is a class's share of them.",
        "The decrease that a split brings " + _DECREASE.format("impurity"),
    ],
}


def sheet(name: str, data: Dataset, algorithm: Algorithm, check_command: str) -> Iterator[Block]:
    yield Heading(1, f"Exercise {name}")
    yield Paragraph(
        f"Grow the {algorithm.title} decision tree that predicts “{data.target.name}” from these {len(data)} rows, "
        f"which are also in {name}.csv. At each node, take the split with the highest "
        f"{_CRITERION_NAMES[algorithm.criterion]}."
    )
    yield from data_blocks(data)
    yield Heading(2, "Rules")
    yield Paragraph(" ".join(_DEFINITIONS[algorithm.criterion]))
    yield from map(Paragraph, _rules(data, algorithm))
    yield Heading(2, "Your answer")
    yield Paragraph(
        f"Type your tree into a plain text file named {name}.txt. Give each branch a line, indented below the branch "
        "that it comes from. Where a branch ends in a leaf, add a colon and the class. "
        "This tree, for other data, shows the form:"
    )
    yield Code(_example(data, algorithm))
    if _has_odd_text(data):
        yield Paragraph('Put double quotes around a name or value that holds punctuation, as in: size = "5, or more"')
    yield Paragraph("Your lecturer marks the answers with:")
    yield Code([check_command])


def _rules(data: Dataset, algorithm: Algorithm) -> Iterator[str]:
    categorical = [column.name for column in data.columns if column.is_categorical]
    ordered = [column.name for column in data.columns if not column.is_categorical]
    which = f" ({', '.join(categorical)})" if ordered else ""
    if categorical and algorithm.categories == "each value":
        yield f"A column of categories{which} gives one branch for each value that the node's rows have."
    elif categorical:
        yield (
            f"A column of categories{which} gives two branches: try every way to divide the values that the node's "
            "rows have into two sets. The column may be tested again lower down."
        )
    if ordered:
        kinds = "numbers or dates" if any(column.kind == "date" for column in data.columns) else "numbers"
        yield (
            f"A column of {kinds} ({', '.join(ordered)}) gives two branches: try a cut between each two neighbouring "
            "values at the node. Any threshold that divides the rows in the same way is right. "
            + (
                "The column may be tested again lower down."
                if algorithm.reuse_numeric
                else "The tree is the same whether or not you let the column be tested again lower down."
            )
        )
    yield (
        "A node is a leaf when its rows have one class, or when no split is left that divides them. "
        "It takes the commonest class. Do not prune."
    )
    yield f"At every node the best split leads the next by at least {LEAD}, so three decimals are enough."


def _example(data: Dataset, algorithm: Algorithm) -> list[str]:
    """It has each kind of test that the data allows, and so gives nothing away."""
    kinds = {column.kind for column in data.columns}
    tests = [("weight <= 150", "weight > 150")] if "numeric" in kinds else []
    tests += [("picked <= 2024-08-31", "picked > 2024-08-31")] if "date" in kinds else []
    if "categorical" in kinds:
        sets = [("colour = yellow", "colour in {green, red}")] if algorithm.categories == "two sets" else []
        tests = [*sets, ("shape = long", "shape = round"), *tests, ("skin = rough", "skin = smooth")]
        tests = tests[:-1] if len(tests) > 2 else tests
    elif len(tests) == 1:
        tests.append(("width <= 7.5", "width > 7.5"))
    lines = []
    for depth, ((first, second), fruit) in enumerate(zip(tests, ("banana", "lime", "plum", "pear"))):
        lines += [f"{'    ' * depth}{first}: {fruit}", f"{'    ' * depth}{second}"]
    return [*lines[:-1], f"{lines[-1]}: apple"]


def _has_odd_text(data: Dataset) -> bool:
    columns = (*data.columns, data.target)
    texts = [*data.names, *(value for column in columns for value in column.categories if isinstance(value, str))]
    return not all(character.isalnum() or character in " _-" for text in texts for character in text)
