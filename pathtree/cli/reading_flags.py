"""The flags that say how to read data and models."""

from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction

DATA_HELP = 'a CSV or other delimited file, .xlsx, .arff or .mat; "-" is standard input'
MODEL_HELP = "a .json model, a .mat workspace, or a tree as text"


def add_reading(command: ArgumentParser, for_training: bool = True) -> None:
    add = command.add_argument_group("reading data (columns go by name, or by position from 0)").add_argument
    add("--target", metavar="NAME", help="the column of labels (default: the last)")
    add("--ignore", metavar="NAMES", action="append", default=[], help="columns to leave out, such as an ID")
    if for_training:
        add(
            "--categorical",
            metavar="NAMES",
            action="append",
            default=[],
            help='columns to read as categories, or "all"',
        )
        add("--merge-case", metavar="NAMES", action="append", default=[], help="columns where Sunny is sunny")
        add("--keep-case", metavar="NAMES", action="append", default=[], help="columns where AA is not Aa")
    add("--header", action=BooleanOptionalAction, help="whether the first row names the columns")
    add("--skip", type=int, default=0, metavar="N", help="pass over the first N rows of the file")
    add("--delimiter", metavar="CHAR", help='the separator: a character, "tab" or "space"')
    add("--decimal", choices=[".", ","], metavar="MARK", help='the decimal mark, "." or ","')
    add("--dates", choices=["dmy", "mdy", "ymd"], help="the order of day, month and year in 01/02/24")
    add("--missing", metavar="WORDS", action="append", default=[], help="what marks a missing value, such as -999")
    add("--encoding", default="utf-8", help="of a text file (default: utf-8)")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--variables", metavar="X,Y[,KINDS]", default="", help="in a .mat: the matrix, labels and numerical columns")


def add_model_variable(command: ArgumentParser) -> None:
    command.add_argument(
        "--model-variable", metavar="NAME", help="the tree to take from a .mat that has both fv and tree"
    )


def add_numerical_cols(command: ArgumentParser) -> None:
    help_text = 'the coursework\'s numerical columns, from 1, or "none" (default: the columns of numbers)'
    command.add_argument("--numerical-cols", metavar="1,3", help=help_text)
