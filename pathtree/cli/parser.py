"""The commands and their flags."""

from __future__ import annotations

import argparse
import importlib
import re
import sys
from collections.abc import Sequence
from typing import NoReturn

from .. import __version__
from ..errors import InputError
from ..speed import COMPILED

# Each has a module of its name, with `add_flags` and `run`.
_COMMANDS = {
    "reproduce": "run a coursework program exactly, quirks included, and audit the result",
    "fit": "learn a correct tree from a data file",
    "predict": "label each row of a file, as CSV",
    "evaluate": "accuracy, confusion matrix, precision and recall",
    "show": "print, export or draw a model",
    "explain": "show every calculation behind a tree",
    "exercise": "make a different small data set for each student, with solutions",
    "check": "say whether anyone's tree is right, where it first goes wrong, and why",
    "diff": "say exactly where models disagree",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: object) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, **options)  # type: ignore[arg-type]

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    words = _with_rows_attached(sys.argv[1:] if argv is None else argv)
    parser = _Parser(
        prog="pathtree",
        description="Decision trees kept as flat tables of root-to-leaf paths.",
        epilog=examples("reproduce", "fit weather.csv -o weather.json", "predict weather.json today.csv --why")
        + '\n\nExit status: 0; 1 for "they differ" or "a tree is wrong"; 2 for a mistake.',
    )
    build = "compiled" if COMPILED else "uncompiled"
    parser.add_argument("--version", action="version", version=f"pathtree {__version__} ({build})")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if name in words[:1]:  # importing every command would slow each start
            importlib.import_module(f".{name}", __package__).add_flags(command)
    return parser.parse_args(words)


def _with_rows_attached(words: Sequence[str]) -> list[str]:
    """argparse would take a row such as -1,2 for a flag."""
    attached: list[str] = []
    for word in words:
        if attached and attached[-1] in ("--classify", "--row") and re.match(r"-[\d.]", word):
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached


def examples(*lines: str) -> str:
    return "examples:\n" + "\n".join(f"  pathtree {line}" for line in lines)
