"""What judging a tree gives."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from ...display import Displayed
from ...learn.algorithms import Algorithm
from ...learn.scoring import Split
from ...table.paths import Condition

FindingKind = Literal["split", "threshold", "label", "stops-early", "splits-pure", "missing-branch"]
SCORE_NAMES = {"gain": "gain", "gain_ratio": "gain ratio", "gini": "Gini decrease"}


@dataclass(frozen=True)
class WorkedSplit:
    """A split, with the weight of each class in each branch. Rows with a missing value are in none."""

    name: str
    branches: tuple[tuple[Condition, tuple[float, ...]], ...]
    scores: Split


@dataclass(frozen=True)
class Arithmetic:
    """The numbers behind a finding. `ranking` has each column's best split and its score, highest first."""

    criterion: str
    classes: tuple[Any, ...]
    class_weights: tuple[float, ...]
    splits: tuple[WorkedSplit, ...]
    ranking: tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Finding:
    """One wrong node. `conditions` lead to it from the root, and `message` says where it is and what is wrong."""

    conditions: tuple[Condition, ...]
    kind: FindingKind
    message: str
    arithmetic: Arithmetic | None = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True, repr=False)
class Report(Displayed):
    """The verdict on one tree. `findings` are in the tree's own order, each node before those below it.

    `causes` are the known mistakes under which every node would be right. With the cause "coursework", `program` is
    the original that gives this tree, and `quirks` are those that changed it. `algorithm` is the reading that the
    tree was judged by, and `accuracy` the share of the training rows that it gets right.
    """

    findings: tuple[Finding, ...]
    causes: tuple[str, ...]
    nodes: int
    paths: int
    accuracy: float
    algorithm: Algorithm
    pruned: bool = False
    program: str | None = None
    quirks: tuple[str, ...] = ()

    displayed_by = "render.marking"

    @property
    def right(self) -> bool:
        return not self.findings

    def __repr__(self) -> str:
        return f"<Report: {'right' if self.right else f'wrong at {len(self.findings)} of {self.nodes} nodes'}>"

    def render(self, format: str = "text", arithmetic: bool = False) -> str:
        """The feedback as "text", "markdown" or "html". `arithmetic` adds the calculation behind each finding."""
        return self._renderer().report_text(self, format, arithmetic)


@dataclass(frozen=True)
class Submission:
    """One of a class's trees: its report, or else why it has none."""

    file: str
    report: Report | None = None
    error: str = ""

    @property
    def verdict(self) -> Literal["right", "wrong", "error"]:
        return "error" if self.report is None else "right" if self.report.right else "wrong"
