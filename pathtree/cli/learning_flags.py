"""The flags that say how to learn."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from typing import Any

from ..data.dataset import Dataset
from ..learn.algorithms import algorithm_for
from .output import note

_SETTINGS = (
    *("algorithm", "criterion", "min_leaf", "confidence", "prune", "max_depth"),
    *("thresholds", "reuse_numeric", "max_paths", "class_weight"),
)


def add_learning(command: ArgumentParser, *more_algorithms: str) -> None:
    add = command.add_argument_group("learning").add_argument
    add("--algorithm", type=str.lower, choices=["c45", "id3", "cart", *more_algorithms], help="default: c45")
    defaults = "default: gain_ratio for c45, gain for id3, gini for cart"
    add("--criterion", type=underscored, choices=["gain", "gain_ratio", "gini"], help=defaults)
    add("--thresholds", type=str.lower, choices=["value", "midpoint"], help="default: midpoint for cart, else value")
    add("--reuse-numeric", action=BooleanOptionalAction, help="test a column of numbers again (default: not in id3)")
    enough = "the rows that two of a split's branches must each hold (default: 2 for c45, 1 for cart)"
    add("--min-leaf", type=float, metavar="ROWS", help=enough)
    add("--max-depth", type=int, metavar="N", help="the most conditions on a path")
    add("--max-paths", type=int, metavar="N", help="cut back to the best tree with at most N paths")
    add("--prune", action=BooleanOptionalAction, help="default: c45 prunes, cart does from 30 rows, and id3 does not")
    add("--confidence", type=float, help="for c45's pruning: lower prunes more; at most 0.5 (default: 0.25)")
    add("--class-weight", type=_class_weight, metavar="WEIGHTS", help='"balanced", or such as "yes=5,no=1"')


def underscored(word: str) -> str:
    return word.lower().replace("-", "_")


def _class_weight(text: str) -> str | dict[str, float]:
    if text.lower() == "balanced":
        return "balanced"
    pairs = [pair.rpartition("=") for pair in text.split(",")]
    try:
        return {label.strip(): float(weight) for label, _, weight in pairs}
    except ValueError:
        raise ArgumentTypeError(f'expected "balanced" or such as "yes=5,no=1", not {text!r}') from None


def note_if_not_pruned(data: Dataset, given: dict[str, Any]) -> None:
    rules = algorithm_for(given.get("algorithm", "c45"), prune=given.get("prune"))
    if reason := rules.why_not_pruned(int((data.labels >= 0).sum())):
        note(f"{reason} --prune does so all the same.")


def settings(arguments: Namespace) -> dict[str, Any]:
    return {name: value for name in _SETTINGS if (value := getattr(arguments, name, None)) is not None}
