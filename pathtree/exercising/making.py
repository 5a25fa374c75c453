"""`exercises`: from the lecturer's settings, by way of the search, to a list of exercises."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from ..data.dataset import Dataset, as_dataset
from ..data.matching import match_names
from ..errors import InputError
from ..files.datasets import read_data
from ..files.sheet import Names, listed
from ..learn.algorithms import ALGORITHMS, algorithm_for
from ..learn.grow import Progress
from ..phrases import counted, listing
from ..render.data_table import MOST_COLUMNS
from ..teach.exercise_search import Search
from ..teach.exercise_sources import MadeUpRows, OwnRows
from .exercise import Exercise
from .questions import Question, cells_of, every_flag, fewest_flags, words_of

MOST_EXERCISES, FEWEST_ROWS, MOST_ROWS = 2_000, 4, 100
_MOST_MISREAD_IN_A_ROW = 50


def exercises(
    data: Any = None,
    count: int = 1,
    seed: int = 0,
    *,
    y: Any = None,
    rows: int = 12,
    algorithm: str = "id3",
    criterion: str | None = None,
    columns: Names | None = None,
    categorical: Iterable[str | int] | None = None,
    progress: Progress | None = None,
) -> list[Exercise]:
    """Different small data sets for "id3" or unpruned "cart", each with one answer that the usual mistakes miss.

    The rows are made up, or else drawn from `data`: a Dataset, a file's path, or rows x columns with their labels in
    `y`. `columns` keeps only some of its columns. The same seed gives the same exercises, and a larger `count` only
    adds to them. If the data cannot give enough, the InputError says how many it gave.

    >>> first, second = exercises(count=2)
    >>> first.name, len(first.data), first.csv == second.csv
    ('01', 12, False)
    """
    if algorithm not in ("id3", "cart"):
        raise InputError(f"Exercises are for 'id3' or 'cart', not {algorithm!r}.")
    rules = algorithm_for(algorithm, criterion, prune=False)
    count, rows = _whole("count", count, 1, MOST_EXERCISES), _whole("rows", rows, FEWEST_ROWS, MOST_ROWS)
    seed = _whole("seed", seed, 0)
    if data is None and not (y is None and columns is None and categorical is None):
        raise InputError("Without data the rows are made up, so there are no labels or columns to choose.")
    source = MadeUpRows(rows) if data is None else _own_rows(_dataset(data, y, categorical), columns, rows)
    search, flags = Search(source, rows, rules, seed), every_flag(source.data)
    questions: list[Question] = []
    for question in _questions(source.data, search):
        questions.append(question)
        if progress:
            progress(len(questions) / count)
        if len(questions) == count:
            break
    else:
        raise InputError(_too_few(source.data, search, len(questions), rows))
    flags = fewest_flags(questions, flags)
    words = [] if algorithm == "id3" else ["--algorithm", algorithm]
    words += [] if rules.criterion == ALGORITHMS[algorithm].criterion else ["--criterion", rules.criterion]
    made = []
    for number, question in enumerate(questions, 1):
        name = f"{number:0{max(2, len(str(count)))}}"
        read = replace(question.read_back(flags), name=f"{name}.csv")
        made.append(Exercise(name, question.csv, (*words, *words_of(flags)), read, rules))
    return made


def _whole(name: str, value: Any, least: int, most: int | None = None) -> int:
    if not isinstance(value, Integral) or int(value) < least or most and int(value) > most:
        limit = f" to {most:,}" if most else ""
        raise InputError(f"{name} must be a whole number from {least}{limit}, not {value!r}.")
    return int(value)


def _dataset(data: Any, y: Any, categorical: Any) -> Dataset:
    if not isinstance(data, str | os.PathLike):
        return as_dataset(data, y, categorical)
    if y is not None:
        raise InputError("A file holds its own labels; leave y out. To name their column, use read_data.")
    return read_data(data, categorical=categorical)


def with_columns(data: Dataset, columns: Names | None) -> Dataset:
    """Only these columns, by name, in the data's order. The target stays, named or not."""
    if columns is None:
        return data
    names = [*data.names, data.target.name]
    wanted = [item for text in map(str, listed(columns)) for item in ([text] if text in names else text.split(","))]
    places = [match_names([name], names)[0] for name in wanted]
    if None in places:
        raise InputError(f"No column named {wanted[places.index(None)]!r}. Choose from: {listing(data.names)}.")
    kept = [place for place in range(len(data.columns)) if place in places]
    return replace(data, columns=tuple(data.columns[i] for i in kept), values=tuple(data.values[i] for i in kept))


def _own_rows(data: Dataset, columns: Names | None, rows: int) -> OwnRows:
    data = with_columns(data, columns)
    if not 2 <= len(data.columns) <= MOST_COLUMNS:
        raise InputError(
            f"An exercise needs from 2 to {MOST_COLUMNS} columns besides the target, but there "
            f"{'is' if len(data.columns) == 1 else 'are'} {len(data.columns):,}."
            + (" Choose a few with --columns." if len(data.columns) > MOST_COLUMNS else "")
        )
    return OwnRows(data, rows)


def _questions(data: Dataset, choices: Iterable[Sequence[int]]) -> Iterator[Question]:
    """Those that read back as they were written, and that still differ from each other when they have been."""
    flags, taken, misread, complaint = every_flag(data), set(), 0, None
    for rows in choices:
        question = Question(data.take(np.array(rows)))
        try:
            content = tuple(sorted(map(tuple, cells_of(question.read_back(flags)))))
        except InputError as error:
            misread += 1
            complaint = InputError(f"The questions would not read back as they are written in {error}")
            if misread == _MOST_MISREAD_IN_A_ROW:
                raise complaint from None
            continue
        misread = 0
        if content not in taken:
            taken.add(content)
            yield question
    if complaint and not taken:
        raise complaint


def _too_few(data: Dataset, search: Search, found: int, rows: int) -> str:
    some = f"only {counted(found, 'exercise')}" if found else "no exercise"
    if search.tries_every_choice:
        text = f"The data gives {some} of {rows} rows, out of {counted(search.choices, 'choice')} of rows."
    else:
        text = f"The search found {some} of {rows} rows, and gave up after {search.tries:,} tries."
    if not found and search.nearest.example:
        text += f" In the nearest miss, {search.nearest.example}."
    advice = [f"--count {found}"] if found else []
    advice += ["fewer --rows" if search.tries_every_choice else "another number of --rows"]
    advice += ["a few --columns" if len(data.columns) > 6 else "more data"]
    if varied := [column.name for column in data.columns if len(column.categories) > max(rows, len(data) // 4)]:
        advice = [f"--ignore for {listing(varied)}, in which few values repeat"]
    return f"{text} Try {', or '.join(advice)}."
