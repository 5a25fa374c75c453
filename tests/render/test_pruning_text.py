"""The tables and sentences about pruning, from decisions whose numbers are given."""

import re

import numpy as np

from pathtree import explain
from pathtree.learn.curve import CurvePoint, PruningCurve
from pathtree.render.document import Lines, Paragraph
from pathtree.render.grid import Grid
from pathtree.render.pruning_text import cutting_back_blocks, decision_blocks, decisions_blocks, pruning_decision
from pathtree.teach.trace import CuttingBack, NestedTree, Pruning

from ..generators import random_rows

RAISED = Pruning(3, "raise", 4.5, 4.25, 3.0, "Raised.", 7)
COLLAPSED = Pruning(5, "collapse", 2.0, 1.0, None, "Collapsed.", working=("Its link.",))


def outline(blocks):
    """A table's cells, and the first words of anything else."""
    return [
        [list(block.header), *map(list, block.rows)]
        if isinstance(block, Grid)
        else " ".join(block.text.split()[:4])
        if isinstance(block, Paragraph)
        else block
        for block in blocks
    ]


def test_one_decision():
    assert outline(decision_blocks(RAISED)) == [
        [
            ["node 3", "estimated errors"],
            ["as a leaf", "4.500"],
            ["as it is", "4.250"],
            ["its heaviest branch", "3.000"],
        ],
        "From the leaves up,",
    ]
    assert outline(decision_blocks(COLLAPSED)) == [
        [["node 5", "training errors"], ["as a leaf", "2"], ["as it is", "1"]],
        Lines(("Its link.",)),
    ]
    kept = Pruning(1, "keep", 2.0, 1.0, 3.0, "")
    assert [*map(pruning_decision, (RAISED, COLLAPSED, kept))] == ["raise node 7", "make it a leaf", "keep its subtree"]


TRAINING_ERRORS = [["node", "as a leaf", "as it is", "decision"], ["5", "2", "1", "Its link. Collapsed."]]


def test_many_decisions():
    assert outline(decisions_blocks([RAISED, COLLAPSED])) == [
        "Collapsing comes first, and",
        TRAINING_ERRORS,
        "From the leaves up,",
        [["node", "as a leaf", "as it is", "heaviest branch", "decision"], ["3", "4.500", "4.250", "3.000", "Raised."]],
    ]


def test_a_choice_among_nested_trees():
    trees = NestedTree(0, 1200, 1, 4, (), False), NestedTree(0.125, 1, 6, 5, (1, 2), True)
    assert outline(cutting_back_blocks(CuttingBack("Title", "The reason.", trees), [COLLAPSED])) == [
        "A node's link, α,",
        [
            ["α", "paths", "training errors", "held-out errors", "", "nodes made leaves"],
            ["0", "1,200", "1", "4", "fewest", ""],
            ["0.125", "1", "6", "5", "chosen", "1, 2"],
        ],
        "The reason.",
        TRAINING_ERRORS,
    ]


def test_the_working_of_each_link_comes_to_its_alpha():
    checked = 0
    for seed in range(6):
        for decision in explain(*random_rows(np.random.default_rng(seed), "cif", 80, noise=0.4), "cart").pruning:
            pattern = r"is \((\d+) - (\d+)\) / \((\d+) - 1\) / 80 rows = (.*)\."
            as_leaf, as_it_is, leaves, alpha = map(float, re.search(pattern, decision.working[0]).groups())
            assert float(f"{(as_leaf - as_it_is) / (leaves - 1) / 80:.3g}") == alpha
            checked += 1
    assert checked >= 10


def test_a_chosen_tree_that_is_not_of_the_sequence_has_no_alpha():
    points = CurvePoint(1, 0.25, 0.5, 0.5), CurvePoint(9, 0, 1, 0.7)
    assert str(PruningCurve("c45", 40, 5, points, CurvePoint(4, None, 0.9, 0.8))).splitlines() == [
        "paths  alpha  training accuracy  cross-validated (5 folds)",
        "    1   0.25              0.500                      0.500",
        "    4      -              0.900                      0.800  chosen by c45",
        "    9      0              1.000                      0.700",
    ]
