"""The report of a coursework run: its data, its result as MATLAB holds it, and the audit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ..data.cells import as_categories
from ..data.columns import value_text
from ..data.frames import Frame
from ..errors import InputError
from ..matlab.audit import ROUNDING, Finding
from ..matlab.notation import path_text, tree_text, vector_text
from ..matlab.reproduction import Reproduction
from ..matlab.review import Review
from ..matlab.tables import NestedResult
from ..phrases import counted, printable, share_text
from .grid import Grid

_MOST_DATA_ROWS = 20


def reproduction_text(run: Reproduction, review: Review, queries: Sequence[Frame], columns_were_chosen: bool) -> str:
    sections = [_choices(run, columns_were_chosen), _data(run), _result(run)]
    if queries:
        sections.append(line for rows in queries for line in _classified(run, rows))
    return "\n\n".join("\n".join(section) for section in [*sections, _review(run, review)]) + "\n"


def _choices(run: Reproduction, columns_were_chosen: bool) -> Iterator[str]:
    data = run.data
    yield f"{run.program}, exactly as the original runs under GNU Octave"
    source = "as given" if columns_were_chosen else "by default; --numerical-cols changes this, and the result"
    yield f"numerical_cols = {vector_text(data.numerical_cols)} ({source})"
    legend = data.coding.legend()
    ending = ":" if legend else "; numbers, as here, stay as they are."
    yield f"Text values are coded 1..k and text labels from 0, in sorted order{ending}"
    yield from (f"  {printable(line)}" for line in legend)


def _data(run: Reproduction) -> Iterator[str]:
    data = run.data
    numbers = np.column_stack((data.ds[:_MOST_DATA_ROWS], data.labels[:_MOST_DATA_ROWS])).tolist()
    header = [*data.dataset.names, data.dataset.target.name]
    shown = f", the first {len(numbers)} shown" if len(data.ds) > len(numbers) else ""
    yield f"data ({counted(len(data.ds), 'row')}{shown})"
    yield Grid(header, [[value_text(number) for number in row] for row in numbers], "r" * len(header)).text()


def _result(run: Reproduction) -> Iterator[str]:
    result = run.result
    if isinstance(result, NestedResult):
        yield f"tree = {tree_text(result.nested())}"
        return
    paths = [path_text(path) for path in result.paths] or ["(empty)"]
    yield Grid(["fv, as (f,v)", "c"], [[path, value_text(label)] for path, label in zip(paths, result.c)], "lr").text()
    yield f"thresholds = {vector_text(result.thresholds)}"


def _classified(run: Reproduction, queries: Frame) -> Iterator[str]:
    table, columns = run.table, []
    for index, column in enumerate(table.columns):
        cells = as_categories(queries.cells(index))
        if (cells.values < 0).any():
            row = cells.first_row_of(-1) + 1
            raise InputError(
                f"Row {row} to classify has no value for {column.name!r}; the coursework has no missing values."
            )
        texts = [value_text(value) for value in cells.distinct]
        columns.append([texts[code] for code in cells.values.tolist()])
    answers = []
    for label, number in zip(table.classes, run.data.coding.class_numbers):
        code_text, name = value_text(number), value_text(label)
        answers.append(name if name == code_text else f"{code_text} ({name})")
    answers.append("-1 (no path matches)")
    for values, code in zip(zip(*columns), table.predict_codes(queries).tolist()):
        yield printable(f"[{' '.join(values)}] -> {answers[code]}")


def _review(run: Reproduction, review: Review) -> Iterator[str]:
    rows = len(run.data.ds)

    def accuracy(correct: int) -> str:
        return f"{share_text(correct / rows)} ({correct:,}/{rows:,})"

    own = f"training accuracy: {accuracy(review.correct)} for {run.program}"
    if review.refusal:
        yield printable(f"{own}. There is no audit: {review.refusal}")
        return
    yield f"audit (pathtree explain --algorithm {run.program} gives it in full)"
    yield from (f"  {printable(line)}" for line in audit_summary(review.findings))
    yield ""
    yield f"{own}; {accuracy(review.intended_correct)} for the intended algorithm, id3 with gain ratio"


def audit_summary(findings: Sequence[Finding]) -> list[str]:
    """The short form: each quirk once, with where it first struck."""
    by_quirk: dict[str, list[Finding]] = {}
    for finding in sorted(findings, key=lambda finding: finding.quirk == ROUNDING):
        by_quirk.setdefault(finding.quirk, []).append(finding)
    lines = []
    for quirk, (first, *others) in by_quirk.items():
        also = f", and at {counted(len(others), 'more node')}" if others else ""
        lines += [f"{quirk}, at node {first.node} ({first.place}){also}:", f"  {first.computed}", f"  {first.right}"]
    return lines or ["No quirk changed anything: every node is as id3 with gain ratio would make it."]
