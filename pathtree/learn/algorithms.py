"""An algorithm is a value that holds its rules."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from ..errors import InputError
from ..phrases import listing

CRITERIA = ("gain", "gain_ratio", "gini")
DEFAULT_CONFIDENCE = 0.25
MOST_VALUES_FOR_ALL_SUBSETS = 12  # rule 2


@dataclass(frozen=True)
class Algorithm:
    """The defaults are those of the textbook's ID3."""

    name: str
    title: str
    criterion: str = "gain"  # chooses between columns
    cut_criterion: str = "gain"  # chooses within a column
    max_depth: int | None = None  # rule 1
    needs_whole_row: bool = False  # rule 1: a node that is lighter than any training row is a leaf
    min_leaf: float = 0.0  # M, in rules 1 to 3
    categories: Literal["each value", "two sets"] = "each value"  # rule 2
    reuse_numeric: bool = False  # rule 3
    cuts_keep_off_the_ends: bool = False  # rule 3: a larger minimum at a larger node
    cuts_pay_a_penalty: bool = False  # rule 3
    choice: Literal["best", "best above average"] = "best"  # rule 4
    thresholds: Literal["node value", "training value", "midpoint"] = "node value"  # rule 5
    collapses: bool = False  # rule 7
    pruning: Literal["estimated errors", "cross-validation"] = "estimated errors"  # rule 8, or rules 9 and 10
    prunes_from: float = math.inf  # the fewest training rows on which it prunes
    confidence: float = DEFAULT_CONFIDENCE  # C, in rule 8
    max_paths: int | None = None  # rule 11

    def __post_init__(self) -> None:
        if self.categories == "two sets" and self.pruning == "estimated errors" and self.prunes_from < math.inf:
            raise InputError("Raising a subtree is defined only where each category has its own branch.")

    def unpruned(self) -> Algorithm:
        return replace(self, prunes_from=math.inf, max_paths=None)

    def pruning_for(self, rows: int) -> str | None:
        """How it prunes a tree of this many training rows, if it does."""
        return self.pruning if rows >= self.prunes_from else None

    def why_not_pruned(self, rows: int) -> str | None:
        """Only where it would prune, given more rows."""
        if rows < self.prunes_from < math.inf:
            return f"The tree is not pruned: fewer than {self.prunes_from} rows are too few to cross-validate."
        return None

    def uses_up(self, is_categorical: bool) -> bool:
        """Whether a column that a node tests is closed to the nodes below it."""
        return self.categories == "each value" if is_categorical else not self.reuse_numeric


ID3 = Algorithm("id3", "ID3", needs_whole_row=True)
C45 = Algorithm(
    "c45",
    "C4.5",
    criterion="gain_ratio",
    min_leaf=2.0,
    reuse_numeric=True,
    cuts_keep_off_the_ends=True,
    cuts_pay_a_penalty=True,
    choice="best above average",
    thresholds="training value",
    collapses=True,
    prunes_from=0,
)
CART = Algorithm(
    "cart",
    "CART",
    criterion="gini",
    cut_criterion="gini",
    min_leaf=1.0,
    categories="two sets",
    reuse_numeric=True,
    thresholds="midpoint",
    pruning="cross-validation",
    prunes_from=30,
)
ALGORITHMS = {algorithm.name: algorithm for algorithm in (C45, ID3, CART)}


def algorithm_for(
    algorithm: str = "c45",
    criterion: str | None = None,
    min_leaf: float | None = None,
    confidence: float | None = DEFAULT_CONFIDENCE,
    prune: bool | None = None,
    max_depth: int | None = None,
    thresholds: str | None = None,
    reuse_numeric: bool | None = None,
    max_paths: int | None = None,
) -> Algorithm:
    """The named algorithm, changed by each setting that is not None."""
    usual = ALGORITHMS[_one_of("algorithm", algorithm, ALGORITHMS)]
    changes: dict[str, Any] = {}
    if criterion is not None:
        changes["criterion"] = changes["cut_criterion"] = _one_of("criterion", criterion, CRITERIA)
        if usual.cuts_pay_a_penalty:  # which is in bits of gain, so gain places the cut and Gini pays none
            changes |= {"cuts_pay_a_penalty": False} if criterion == "gini" else {"cut_criterion": "gain"}
    if min_leaf is not None:
        changes["min_leaf"] = _above_zero("min_leaf", min_leaf, math.inf, "a number above 0")
    if confidence not in (None, DEFAULT_CONFIDENCE):
        changes["confidence"] = _above_zero("confidence", confidence, 0.5, "above 0 and at most 0.5")
        if usual.pruning != "estimated errors":
            raise InputError(f"confidence has no meaning for {algorithm}, which prunes by {usual.pruning}.")
    if prune is not None:
        changes["prunes_from"] = 0 if _truth("prune", prune) else math.inf
    if max_depth is not None:
        changes["max_depth"] = _whole("max_depth", max_depth, 0)
    if thresholds is not None:
        on_a_value = "node value" if usual.thresholds == "midpoint" else usual.thresholds
        is_midpoint = _one_of("thresholds", thresholds, ("value", "midpoint")) == "midpoint"
        changes["thresholds"] = "midpoint" if is_midpoint else on_a_value
    if reuse_numeric is not None:
        changes["reuse_numeric"] = _truth("reuse_numeric", reuse_numeric)
    if max_paths is not None:
        changes["max_paths"] = _whole("max_paths", max_paths, 1)
    return replace(usual, **changes) if changes else usual


def _one_of(name: str, value: Any, choices: Iterable[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {listing(choices)}, not {value!r}.")
    return value


def _above_zero(name: str, value: Any, at_most: float, expected: str) -> float:
    if not isinstance(value, Real) or not 0 < float(value) <= at_most:
        raise InputError(f"{name} must be {expected}, not {value!r}.")
    return float(value)


def _whole(name: str, value: Any, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number from {least}, or None, not {value!r}.")
    return int(value)


def _truth(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    return bool(value)
