"""The flags that say how to learn."""

from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

_SETTINGS = ("algorithm", "criterion", "min_leaf", "confidence", "prune", "max_depth")


def add_learning(command: ArgumentParser, *more_algorithms: str) -> None:
    add = command.add_argument_group("learning").add_argument
    add("--algorithm", type=str.lower, choices=["c45", "id3", *more_algorithms], help="default: c45")
    add(
        "--criterion",
        type=_underscored,
        choices=["gain", "gain_ratio"],
        help="default: gain_ratio for c45, gain for id3",
    )
    add("--min-leaf", type=float, metavar="ROWS", help="the fewest rows in a branch (default: 2 for c45)")
    add("--confidence", type=float, help="lower prunes more; at most 0.5 (default: 0.25)")
    add("--prune", action=BooleanOptionalAction, help="default: c45 prunes and id3 does not")
    add("--max-depth", type=int, metavar="N", help="the most conditions on a path")


def _underscored(word: str) -> str:
    return word.lower().replace("-", "_")


def settings(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in _SETTINGS if getattr(arguments, name) is not None}
