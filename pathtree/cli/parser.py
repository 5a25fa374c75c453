"""The commands and their flags."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Callable, Sequence
from typing import NoReturn

from .. import __version__
from ..errors import InputError

_DATA = 'a CSV or other delimited file, .xlsx, .arff or .mat; "-" is standard input'
_MODEL = "a .json model, or a .mat workspace"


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
        epilog=_examples("reproduce", "fit weather.csv -o weather.json", "predict weather.json today.csv --why")
        + '\n\nExit status: 0; 1 for "they differ"; 2 for a mistake.',
    )
    parser.add_argument("--version", action="version", version=f"pathtree {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, add_flags) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if name in words:  # building every command's flags would slow each start
            add_flags(command)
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


def _examples(*lines: str) -> str:
    return "examples:\n" + "\n".join(f"  pathtree {line}" for line in lines)


def _add_reading(command: argparse.ArgumentParser, for_training: bool = True) -> None:
    add = command.add_argument_group("reading data (columns go by name, or by position from 0)").add_argument
    add("--target", metavar="NAME", help="the column of labels (default: the last)")
    if for_training:
        add(
            "--categorical", metavar="NAMES", action="append", default=[], help="columns of numbers that are categories"
        )
        add("--ignore", metavar="NAMES", action="append", default=[], help="columns to leave out, such as an ID")
        add("--merge-case", metavar="NAMES", action="append", default=[], help="columns where Sunny is sunny")
        add("--keep-case", metavar="NAMES", action="append", default=[], help="columns where AA is not Aa")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row names the columns")
    add("--skip", type=int, default=0, metavar="N", help="pass over the first N rows of the file")
    add("--delimiter", metavar="CHAR", help='the separator: a character, "tab" or "space"')
    add("--decimal", choices=[".", ","], metavar="MARK", help='the decimal mark, "." or ","')
    add("--dates", choices=["dmy", "mdy"], help="whether 01/02/2024 has the day or the month first")
    add("--encoding", default="utf-8", help="of a text file (default: utf-8)")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--variables", metavar="X,Y[,KINDS]", default="", help="in a .mat: the matrix, labels and numerical columns")


def _add_learning(command: argparse.ArgumentParser, *more_algorithms: str) -> None:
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
    add("--prune", action=argparse.BooleanOptionalAction, help="default: c45 prunes and id3 does not")
    add("--max-depth", type=int, metavar="N", help="the most conditions on a path")


def _underscored(word: str) -> str:
    return word.lower().replace("-", "_")


def _add_model_variable(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--model-variable", metavar="NAME", help="the tree to take from a .mat that has both fv and tree"
    )


def _add_numerical_cols(command: argparse.ArgumentParser) -> None:
    help_text = 'the coursework\'s numerical columns, from 1, or "none" (default: the columns of numbers)'
    command.add_argument("--numerical-cols", metavar="1,3", help=help_text)


def _reproduce(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("data", metavar="DATA", nargs="?", help=f"{_DATA} (default: the coursework's own example)")
    _add_numerical_cols(command)
    add("--nested", action="store_true", help="run tree_fit instead of construct_tree")
    add("--classify", metavar="ROW|FILE", help='a row such as "90,1,10", or a file of rows')
    add("-o", "--output", metavar="MODEL", help="save as .json, or as a .mat that the MATLAB code can use")
    add = command.add_argument_group("checking your own .m files").add_argument
    add("--against", metavar="DIR", help="compare with the folder's .m files. This RUNS THE FOLDER'S CODE under Octave")
    add(
        "--random", type=int, metavar="N", help="compare on N small random data sets, and shrink the first disagreement"
    )
    add("--seed", type=int, default=0, help="for --random (default: 0)")
    add("--timeout", type=float, default=120, metavar="SECONDS", help="the time limit for Octave (default: 120)")
    _add_reading(command)
    command.epilog = _examples(
        "reproduce",
        'reproduce iris.csv --classify "5.1,3.5,1.4,0.2" -o iris.mat',
        "reproduce marks.csv --nested --numerical-cols 1,3",
        "reproduce --against my_solution --random 200",
    )


def _fit(command: argparse.ArgumentParser) -> None:
    command.add_argument("data", metavar="DATA", help=_DATA)
    command.add_argument("-o", "--output", metavar="MODEL", help="save as .json or .mat")
    _add_learning(command)
    _add_reading(command)
    command.epilog = _examples(
        "fit weather.csv -o weather.json", "fit marks.xlsx --target grade --ignore id --algorithm id3"
    )


def _predict(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("model", metavar="MODEL", help=_MODEL)
    add("data", metavar="DATA", help=_DATA)
    add("--proba", action="store_true", help="add each class's probability")
    add("--why", action="store_true", help="add the rule that each row matched")
    add("-o", "--output", metavar="FILE", help="write the CSV here instead of to standard output")
    _add_model_variable(command)
    _add_reading(command, for_training=False)
    command.epilog = _examples(
        "predict weather.json today.csv", "predict weather.json today.csv --proba --why -o answers.csv"
    )


def _evaluate(command: argparse.ArgumentParser) -> None:
    command.add_argument("data", metavar="DATA", help=_DATA)
    either = command.add_mutually_exclusive_group()
    either.add_argument("--model", help=f"{_MODEL}, to test on DATA")
    either.add_argument("--folds", type=int, help="cross-validate with this many stratified folds (default: 10)")
    command.add_argument("--seed", type=int, default=0, help="for dealing out the folds (default: 0)")
    _add_model_variable(command)
    _add_learning(command)
    _add_reading(command)
    command.epilog = _examples("evaluate iris.csv --folds 10", "evaluate test.csv --model iris.json")


def _show(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("model", metavar="MODEL", help=_MODEL)
    formats = "text, tree, rules, markdown, latex, csv, sql, dot, mermaid, html, or the pictures png, svg, pdf"
    add("--format", type=str.lower, help=f"{formats} (default: from the name of FILE, or text)")
    add("-o", "--output", metavar="FILE", help="write here instead of to standard output")
    add("--row", help='in a picture, light the path of this row, such as "sunny,hot,high,FALSE"')
    add("--depth", type=int, help="in a picture, the levels to draw (default: as many as fit in 250 nodes)")
    _add_model_variable(command)
    command.epilog = _examples(
        "show weather.json --format rules", 'show weather.json -o tree.png --row "sunny,hot,high,FALSE"'
    )


def _explain(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("data", metavar="DATA", nargs="?", help=f"{_DATA} (default: the coursework's own example)")
    formats = ["text", "markdown", "latex", "html", "json"]
    add("--format", type=str.lower, choices=formats, help="html is an interactive lesson (default: from FILE, or text)")
    add("-o", "--output", metavar="FILE", help="write here instead of to standard output")
    add("--node", type=int, default=1, help="start at this node (default: 1, the root)")
    add("--depth", type=int, help="the levels below it to explain (default: as many as fit in 200 nodes)")
    _add_numerical_cols(command)
    _add_learning(command, "construct_tree", "tree_fit")
    _add_reading(command)
    command.epilog = _examples(
        "explain weather.csv --algorithm id3 --depth 0",
        "explain weather.csv -o lesson.html",
        "explain weather.csv --algorithm construct_tree",
    )


def _diff(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("first", metavar="A", help=_MODEL)
    add("others", metavar="B", nargs="+", help="models to compare with A; several get a line each, and are grouped")
    add("--data", help="count and rank the regions by this file's rows, and give both accuracies")
    add("--format", type=str.lower, choices=["text", "json"], default="text", help="default: text")
    add("--regions", type=int, metavar="N", help="the most regions to list (default: 5 in text, 100 in JSON)")
    _add_model_variable(command)
    _add_reading(command, for_training=False)
    command.epilog = _examples("diff old.json new.json --data test.csv", "diff solution.mat submissions/*.mat")
    command.epilog += "\n\nExit status: 0 if all are equivalent to A; 1 if any differs; 2 if any cannot be compared."


_COMMANDS: dict[str, tuple[str, Callable[[argparse.ArgumentParser], None]]] = {
    "reproduce": ("run a coursework program exactly, quirks included, and audit the result", _reproduce),
    "fit": ("learn a correct tree from a data file", _fit),
    "predict": ("label each row of a file, as CSV", _predict),
    "evaluate": ("accuracy, confusion matrix, precision and recall", _evaluate),
    "show": ("print, export or draw a model", _show),
    "explain": ("show every calculation behind a tree", _explain),
    "diff": ("say exactly where models disagree", _diff),
}
