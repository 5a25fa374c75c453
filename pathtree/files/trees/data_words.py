"""The words of a written tree as the columns, values and classes of the data that it is judged on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ...data.columns import Column, meaning, value_text
from ...data.dataset import Dataset
from ...data.matching import by_name, match_names
from ...phrases import counted, listing
from ...table.paths import Condition, one_of
from ...teach.check.answer import Answer
from .assembly import assemble
from .grammar import read_test
from .thresholds import threshold_in, threshold_of, without_remark
from .written import COMPARISONS, Outcome, Test, WrittenTree, error_at


class DataWords:
    """One of these serves a whole class, and looks each spelling up once."""

    allows_gap = True

    def __init__(self, data: Dataset) -> None:
        self._data = data
        self._conditions: dict[tuple[Any, ...], Condition] = {}
        self._labels: dict[Any, Any] = {}
        self._positions: dict[str, int] = {}

    def answer(self, written: WrittenTree) -> Answer:
        self._positions = self._numbered(written)
        root, outcomes = assemble(written, self)
        labelled = [leaf for leaf in outcomes if leaf.label is not None]
        if labelled and not any(leaf.label in self._data.target.codes for leaf in labelled):
            expected = f"a class of {self._data.target.name!r} ({listing(self._data.classes)})"
            raise error_at(outcomes[labelled[0]].line, f"expected {expected}, but found {labelled[0].label!r}.")
        return Answer(root, written.rounding)

    def _numbered(self, written: WrittenTree) -> dict[str, int]:
        """The columns that go by position: numbered ones, unless the data has the same names."""
        positions = written.positions()
        if not positions:
            return {}
        names = self._data.names if self._data.named else None
        return {} if by_name(list(positions), names, named=False, open_ended=True) else positions

    def label(self, outcome: Outcome) -> Any:
        if outcome.label not in self._labels:
            self._labels[outcome.label] = _category(self._data.target, outcome.label)
        return self._labels[outcome.label]

    def condition(self, test: Test) -> Condition:
        key = self._positions.get(test.column), test[1:]
        if key not in self._conditions:
            column, test = self._column(test)
            self._conditions[key] = _on_categories(column, test) if column.is_categorical else self._cut(column, test)
        return self._conditions[key]

    def _column(self, test: Test) -> tuple[Column, Test]:
        columns, names = self._data.columns, self._data.names
        if test.column in self._positions:
            if self._positions[test.column] >= len(columns):
                raise error_at(test.line, f"{test.column} is past the data's {counted(len(columns), 'column')}.")
            return columns[self._positions[test.column]], test
        # A name may hold an operator, and then the test was cut short at it.
        longer = (read_test(test.line, test.text, len(name)) for name in names if test.text.startswith(name))
        for reading in filter(None, (test, *longer)):
            positions = (match_names([spelling], names)[0] for spelling in _spellings(reading.column))
            position = next((position for position in positions if position is not None), None)
            if position is not None:
                if reading is not test and test.joiner and not reading.joiner:
                    reading = reading._replace(values=tuple(reading.values[0].split(test.joiner)), joiner=test.joiner)
                return columns[position], reading
        raise error_at(test.line, f"expected a column of the data ({listing(names)}), but found {test.column!r}.")

    def _cut(self, column: Column, test: Test) -> Condition:
        """A test on numbers or dates. "=" is a cut too, where there are only two values."""
        if test.operator in COMPARISONS:
            threshold, kind = threshold_of(test, test.values[0])
            if kind != column.kind and isinstance(test.values[0], str):
                raise error_at(test.line, f"expected a {column.kind} threshold on {column.name!r}, not a {kind} one.")
            return Condition(column.name, test.operator, threshold, column.kind)  # type: ignore[arg-type]
        values = self._data.values[self._data.names.index(column.name)]
        present = sorted(set(values[values == values].tolist()))
        if len(present) > 2:
            raise error_at(
                test.line,
                f"{column.name!r} was read as {column.kind} and has {len(present):,} values, so expected a threshold. "
                f"If its values are categories, give --categorical {column.name}.",
            )
        listed = [threshold_of(test, _as_number(value))[0] for value in test.values]
        listed = [value for value in present if value not in listed] if test.operator == "not in" else listed
        if len(listed) == 1:
            return Condition(column.name, "=", listed[0], column.kind)
        return Condition(column.name, "in", tuple(listed), column.kind)


def _as_number(value: Any) -> Any:
    return float(meaning(value)) if isinstance(meaning(value), bool) else value


def _on_categories(column: Column, test: Test) -> Condition:
    if test.operator in COMPARISONS:
        spelt = _squeezed(f"{test.operator}{value_text(test.values[0])}")
        for category in column.categories:
            if isinstance(category, str) and _squeezed(category) == spelt:
                return one_of(column.name, [category])
        # Programs that know only numbers cut categories such as 1, 2, 3 or FALSE, TRUE.
        threshold = threshold_in(test.values[0])
        if threshold is None or any(isinstance(meaning(category), str) for category in column.categories):
            expected = f"'=' or 'in' on {column.name!r}, whose values are categories ({listing(column.categories)})"
            raise error_at(test.line, f"expected {expected}, but found {test.operator!r}.")
        return Condition(column.name, test.operator, threshold[0])  # type: ignore[arg-type]
    listed = list(dict.fromkeys(_regrouped(column, test.values, test.joiner)))
    if test.operator == "not in":
        listed = [category for category in column.categories if category not in listed]
    return one_of(column.name, listed)


def _squeezed(text: str) -> str:
    return text.replace("≤", "<=").replace("≥", ">=").replace(" ", "").casefold()


def _regrouped(column: Column, values: Sequence[Any], joiner: str) -> Iterator[Any]:
    """The categories that a list means, though a category may hold the joiner, or the list be "a or b"."""
    if not joiner:
        for value in values:
            parts = re.split(r",| or |/", value) if isinstance(value, str) and not _knows(column, value) else [value]
            listed = [_category(column, part.strip() if len(parts) > 1 else part) for part in parts]
            yield from listed if all(each in column.codes for each in listed) else [_category(column, value)]
        return
    longest = 1 + max((str(category).count(joiner) for category in column.categories), default=0)
    start = 0
    while start < len(values):
        ends = range(min(start + longest, len(values)), start + 1, -1)
        end = next((end for end in ends if _knows(column, joiner.join(values[start:end]))), start + 1)
        yield _category(column, joiner.join(values[start:end]))
        start = end


def _knows(column: Column, value: Any) -> bool:
    return column.code_of_spelling(value) < len(column.categories)


def _spellings(text: str) -> tuple[str, ...]:
    """As it is, without a remark, and without brackets round it."""
    return text, without_remark(text), without_remark(text).strip("[]()")


def _category(column: Column, value: Any) -> Any:
    """The data's own spelling, or the value as it is if the data lacks it."""
    for spelling in _spellings(value) if isinstance(value, str) else (value,):
        if _knows(column, spelling):
            return column.categories[column.code_of_spelling(spelling)]
    return str(value) if isinstance(value, str) else value
