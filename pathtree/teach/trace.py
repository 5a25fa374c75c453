"""The record of how a tree was made: the same shape for both learners and both coursework programs."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..data.columns import Array, Column
from ..data.dataset import Dataset
from ..errors import InputError
from ..learn.measures import gini_of
from ..matlab.audit import Finding
from ..phrases import amount, first_few
from ..table.paths import Condition, branch_condition
from ..table.short_thresholds import ShortThresholds
from ..table.table import PathTable
from ..table.tree import depth_within

MOST_CUTS_LISTED = 50
MOST_ROWS_LISTED = 50
MOST_BRANCHES_LISTED = 30
# Without a chosen depth, as many whole levels are explained as fit in this many nodes.
MOST_STEPS = 200
MEASURES = {"gain": "gain", "gain_ratio": "gain ratio", "gini": "decrease in Gini impurity", "program": "score"}


@dataclass(frozen=True)
class Cut:
    """Under Gini, `gain` is the decrease in Gini impurity, and `ratio` is the same."""

    threshold: float
    gain: float
    ratio: float


@dataclass(frozen=True)
class Subset:
    """One way to divide a column's categories in two. `score` is by the criterion in use."""

    conditions: tuple[Condition, ...]
    score: float


@dataclass(frozen=True)
class Branch:
    condition: Condition
    weights: tuple[float, ...]


@dataclass(frozen=True)
class Candidate:
    """One column at one node, in bits per row, as the algorithm computed it.

    `ratio` is (gain - penalty) / split_info. `cuts` lists the best of the `cut_count` thresholds tried, and
    `branches` the first of `branch_count`. `right_ratio` is, for a coursework program, the true gain ratio.
    Under Gini, `gain` is the decrease in Gini impurity and `gini` the branches' weighted impurity, and there is no
    `split_info` or `ratio`. `subsets` lists the best of the `cut_count` divisions of categories into two sets.
    `score` is what the columns are compared by. `working` is its arithmetic, and `origin` says why the threshold is
    where it is.
    """

    column: str
    verdict: str
    gain: float | None = None
    split_info: float | None = None
    ratio: float | None = None
    penalty: float = 0.0
    threshold: float | None = None
    branches: tuple[Branch, ...] = ()
    branch_count: int = 0
    missing: float = 0.0
    working: tuple[str, ...] = ()
    cuts: tuple[Cut, ...] = ()
    cut_count: int = 0
    right_ratio: float | None = None
    gini: float | None = None
    subsets: tuple[Subset, ...] = ()
    score: float | None = None
    origin: str = ""

    def gini_after(self, decrease: float) -> float:
        """The branches' weighted impurity for a split of this column into two that makes this decrease."""
        known = sum(sum(branch.weights) for branch in self.branches)
        return max(0.0, (self.gini or 0) + ((self.gain or 0) - decrease) * (known + self.missing) / known)


@dataclass(frozen=True)
class Step:
    """One node. Nodes are numbered from 1 in depth-first order, and rows from 1; `rows` lists the first few.

    `reason` is a sentence that opens with the `decision` and a colon. `misscored` names the columns whose score a
    coursework program got wrong.
    """

    node: int
    parent: int | None
    depth: int
    conditions: tuple[Condition, ...]
    rows: tuple[int, ...]
    row_count: int
    weights: tuple[float, ...]
    entropy: float
    candidates: tuple[Candidate, ...]
    winner: str | None
    tied: tuple[str, ...]
    label: Any
    decision: str
    reason: str
    misscored: tuple[str, ...] = ()

    @property
    def gini(self) -> float:
        return gini_of(self.weights)


@dataclass(frozen=True)
class Pruning:
    """One decision about a node's subtree: `action` is collapse, leaf, keep, or raise, which moves up `raised`.

    The errors are estimates where there is a figure for the heaviest branch, and otherwise training errors.
    """

    node: int
    action: str
    as_leaf: float
    as_subtree: float
    as_heaviest_branch: float | None
    reason: str
    raised: int | None = None
    working: tuple[str, ...] = ()


@dataclass(frozen=True)
class NestedTree:
    """One tree of the weakest-link sequence. `nodes` became leaves to make it from the one before."""

    alpha: float
    paths: int
    training_errors: float
    held_out_errors: float
    nodes: tuple[int, ...]
    chosen: bool


@dataclass(frozen=True)
class CuttingBack:
    """cart's pruning, or the cut to `max_paths`, which has no `sequence`. Each of `decisions` makes a leaf."""

    title: str
    reason: str
    sequence: tuple[NestedTree, ...] = ()
    decisions: tuple[Pruning, ...] = ()


class Trace(ABC):
    """Steps are built when asked for, so a large tree costs only what is shown of it.

    `table` is None, and `stop` says why, where a coursework program has no result. `criterion` chooses between
    columns and `cut_criterion` between thresholds; both are keys of MEASURES.
    """

    algorithm: str
    method: str
    data: Dataset
    table: PathTable | None
    depths: Array
    criterion: str
    cut_criterion: str
    cutting_back: Sequence[CuttingBack] = ()
    stop: str | None = None
    notes: Sequence[str] = ()
    findings: Sequence[Finding] | None = None

    @property
    def title(self) -> str:
        subject = self.data.name or f"{self.data.target.name} from {first_few(self.data.names, 4)}"
        return f"{subject}: {self.method}"

    @cached_property
    def short(self) -> ShortThresholds:
        return ShortThresholds(self.data)

    @abstractmethod
    def step(self, node: int, with_cuts: bool = True) -> Step:
        """The candidates' `cuts` cost more than all the rest, so a reader of `cut_scores` can do without them."""

    @abstractmethod
    def rows_at(self, node: int) -> tuple[Array, Array]:
        """The rows that reach a node, from 0, and the weight that each has there."""

    @abstractmethod
    def cut_scores(self, node: int, column: int, most: int | None = None) -> tuple[Array, Array]:
        """Every threshold tried on a numeric column at a node, or the best `most`, ascending; and their scores."""

    @abstractmethod
    def nodes_behind_table(self) -> list[int | None]:
        """For each node of `table.tree`, the step that made it."""

    def pruning(self, nodes: Iterable[int]) -> list[Pruning]:
        """The decisions about these nodes, in the order in which they were made."""
        return []

    def nodes_below(self, node: int) -> int:
        return int(np.argmax(np.append(self.depths[node:], 0) <= self.depths[node - 1]))

    def checked(self, node: int) -> int:
        if not isinstance(node, int | np.integer) or not 1 <= node <= len(self.depths):
            raise InputError(f"There is no node {node}: they are numbered from 1 to {len(self.depths)}.")
        return node

    def select(self, node: int, depth: int | None) -> tuple[list[int], int]:
        """The nodes from `node` down to `depth` levels below it, and how many deeper ones that leaves out."""
        below = self.depths[self.checked(node) - 1 : node + self.nodes_below(node)] - self.depths[node - 1]
        chosen = np.flatnonzero(below <= depth_within(below, MOST_STEPS, depth)) + node
        return chosen.tolist(), len(below) - len(chosen)


def entropy_formula(weights: Iterable[float]) -> str:
    """Such as "-9/14 log2(9/14) - 5/14 log2(5/14)"."""
    present = [weight for weight in weights if weight > 0]
    total = amount(sum(present))
    terms = [
        f"{amount(weight)}/{total} log2({amount(weight)}/{total})" for weight in present[: MOST_BRANCHES_LISTED + 1]
    ]
    return "-" + first_few(terms, MOST_BRANCHES_LISTED, " - ") if terms else "0"


def best_few(scores: Array, most: int | None = MOST_CUTS_LISTED) -> Array:
    """The places of the highest scores, ascending."""
    if most is None or len(scores) <= most:
        return np.arange(len(scores))
    return np.sort(np.argsort(-np.nan_to_num(scores, nan=-1, posinf=1e9, neginf=-1e9).round(12), kind="stable")[:most])


def cuts_of(*figures: Array) -> tuple[Cut, ...]:
    """From an array for each field."""
    return tuple(map(Cut, *(column.tolist() for column in figures)))


def count_table(
    column: Column,
    threshold: float,
    branch: Array,
    labels: Array,
    weights: Array | None,
    classes: int,
    sets: Sequence[Sequence[int]] | None = None,
) -> tuple[tuple[Branch, ...], int]:
    """The class weights of the first few branches that rows take, and how many branches there are."""
    present = np.flatnonzero(np.bincount(branch))
    listed = present[:MOST_BRANCHES_LISTED]
    cells = np.bincount(np.searchsorted(listed, branch) * classes + labels, weights, (len(listed) + 1) * classes)
    rows = cells.reshape(-1, classes).astype(float).tolist()
    branches = (
        Branch(branch_condition(column, threshold, sets[code] if sets else [code]), tuple(row))
        for code, row in zip(listed.tolist(), rows)
    )
    return tuple(branches), len(present)
