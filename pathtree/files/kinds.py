"""Turn a sheet's text into numbers, dates or categories, and stop where that would be a guess."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..data.cells import Cells, as_categories, cells_of_codes, factorize, recode
from ..data.columns import TRUTH_WORDS, Array, Column, meaning, plain_number
from ..errors import InputError
from ..phrases import listing
from .date_text import is_date, parse_date
from .number_text import (
    BLANKS,
    CELLS_TO_JUDGE_A_MARK,
    MISSING_WORDS,
    ZERO_PADDED,
    is_number,
    marks_in_columns,
    other_mark,
    parse_number,
    plain_numbers,
    shown_marks,
)
from .sheet import ReadOptions, Sheet, folded, tidy


@dataclass(eq=False)
class _Text:
    """One column of text, with each distinct cell examined once."""

    sheet: Sheet
    name: str
    cells: Sequence[str]

    @cached_property
    def _factorized(self) -> tuple[Array, list[str]]:
        codes, distinct = factorize(self.cells)
        tidy_codes, words = factorize([tidy(cell) for cell in distinct])
        return tidy_codes.take(codes), words

    @property
    def words(self) -> list[str]:
        return self._factorized[1]

    @cached_property
    def rows_with(self) -> dict[str, int]:
        return dict(zip(self.words, np.bincount(self._factorized[0]).tolist()))

    @cached_property
    def solid(self) -> list[str]:
        """The words that do not stand for a missing value."""
        return [word for word in self.words if word not in BLANKS and word.lower() not in MISSING_WORDS]

    def mostly(self, test: Callable[[str], Any]) -> bool:
        passing = sum(self.rows_with[word] for word in self.solid if test(word))
        return passing > 0 and 2 * passing >= sum(self.rows_with[word] for word in self.solid)

    def as_numbers(self, value_of: dict[str, float]) -> Array:
        return recode(self._factorized[0], [value_of.get(word, np.nan) for word in self.words], np.nan, float)

    def as_categories(self, value_of: dict[str, Any]) -> Cells:
        codes, distinct = factorize([value_of.get(word) for word in self.words])
        return as_categories(cells_of_codes(codes.take(self._factorized[0]), distinct, self.name))

    def error(self, word: str, complaint: str) -> InputError:
        row = self.sheet.row_number(int(np.argmax(self._factorized[0] == self.words.index(word))))
        return InputError(f"Row {row}, column {self.name!r}: {word[:60]!r} {complaint}")


class KindReader:
    def __init__(self, sheet: Sheet, options: ReadOptions) -> None:
        self._sheet, self._options = sheet, options
        self._merge_case, self._keep_case = sheet.find_all(options.merge_case), sheet.find_all(options.keep_case)

    def inferred(self, index: int, categorical: bool = False) -> Cells:
        """A training column, whose kind follows from its cells unless it is said to be `categorical`."""
        column = self._sheet.columns[index]
        if isinstance(column, Cells):
            return as_categories(column) if categorical else column
        text = _Text(self._sheet, self._sheet.names[index], column)
        if categorical:
            return self._categories(text, index)
        advice = f"Correct it, or give --categorical {text.name!r} to read the column as categories."
        if (numbers := self._plain_numbers(text)) is not None:
            return Cells("numeric", numbers)
        is_code = ZERO_PADDED.fullmatch
        has_no_words = all(word in BLANKS or is_number(word) for word in text.words)
        if has_no_words or text.mostly(lambda word: is_number(word) and not is_code(word)):
            return self._numbers(text, advice)
        if text.mostly(is_date):
            return self._dates(text, advice)
        return self._categories(text, index)

    def labels(self, index: int, categorical: bool) -> Cells:
        """As `inferred`, but always categories. Codes such as 007 stay as they were written."""
        column = self._sheet.columns[index]
        has_codes = not isinstance(column, Cells) and any(map(_is_code, set(column)))
        return as_categories(self.inferred(index, categorical or has_codes))

    def known(self, index: int, known: Column) -> Cells:
        """A column read as the kind that a model knows."""
        column = self._sheet.columns[index]
        if isinstance(column, Cells):
            return column
        text = _Text(self._sheet, self._sheet.names[index], column)
        advice = f"The model knows this column as {known.kind}; correct the cell, or leave it empty."
        if known.kind == "date":
            return self._dates(text, advice)
        if known.kind == "numeric":
            numbers = self._plain_numbers(text)
            return self._numbers(text, advice) if numbers is None else Cells("numeric", numbers)
        return self._known_categories(text, known)

    def _known_categories(self, text: _Text, known: Column) -> Cells:
        by_spelling = defaultdict(list)
        for category in known.categories:
            if isinstance(category, str):
                by_spelling[folded(category)].append(category)
        value_of: dict[str, Any] = {}
        mark = "." if by_spelling else self._mark(text)
        for word in text.words:
            alike = by_spelling.get(folded(word), [])
            if word in known.codes:
                value_of[word] = word
            elif word in BLANKS or not by_spelling and word.lower() in MISSING_WORDS:
                continue
            elif len(alike) == 1:
                value_of[word] = alike[0]
            elif not by_spelling and (number := parse_number(word, mark)):
                value_of[word] = meaning(word) if word.isdecimal() else plain_number(number[0])
            else:
                value_of[word] = word
        return text.as_categories(value_of)

    @cached_property
    def _marks_in_file(self) -> set[str]:
        columns = [column for column in self._sheet.columns if not isinstance(column, Cells)]
        return marks_in_columns(columns) | self._sheet.parsed_marks

    def _mark(self, text: _Text) -> str:
        """The decimal mark: as given, as the column shows, as the rest of the file shows, or the point."""
        if self._options.decimal:
            return self._options.decimal
        marked = [word for word in text.solid if ("." in word or "," in word) and is_number(word)]
        shown = shown_marks(marked[:CELLS_TO_JUDGE_A_MARK]) or shown_marks(marked)
        if shown or not marked:
            return max(shown or ".", key=lambda mark: sum(mark in word for word in marked))
        used = "." if "." in marked[0] else ","
        if self._marks_in_file == {used} or used == "." and not self._marks_in_file and self._sheet.delimiter != ";":
            return used
        if self._marks_in_file == {"."} and self._sheet.delimiter == ",":
            return "."
        raise text.error(marked[0], "may hold a decimal mark or a thousands separator. Give --decimal . or --decimal ,")

    def _plain_numbers(self, text: _Text) -> Array | None:
        """The quick way, for a long column whose first cells show its decimal mark."""
        shown = shown_marks(text.cells[:CELLS_TO_JUDGE_A_MARK])
        mark = self._options.decimal or next(iter(shown), None)
        return plain_numbers(text.cells, mark) if mark and len(shown) < 2 else None

    def _numbers(self, text: _Text, advice: str) -> Cells:
        mark, value_of, first_sign = self._mark(text), {}, ""
        for word in text.solid:
            parsed = parse_number(word, mark)
            if parsed is None:
                if parse_number(word, other_mark(mark)):
                    raise text.error(word, f"does not fit the column's decimal mark {mark!r} (--decimal). {advice}")
                raise text.error(word, f"is not a number. {advice}")
            value_of[word], sign = parsed
            first_sign = first_sign or sign
            if sign and sign != first_sign or first_sign == "%" and not sign and value_of[word]:
                raise text.error(word, f"lacks the {first_sign!r} that other numbers in the column have. {advice}")
        return Cells("numeric", text.as_numbers(value_of))

    def _dates(self, text: _Text, advice: str) -> Cells:
        orders = [self._options.dates] if self._options.dates else ["dmy", "mdy"]
        readings = [{word: parse_date(word, order) for word in text.solid} for order in orders]
        complete = [reading for reading in readings if None not in reading.values()]
        if not complete:
            best = min(readings, key=lambda reading: list(reading.values()).count(None))
            word = next(word for word, seconds in best.items() if seconds is None)
            raise text.error(word, f"is not a date in the order of the others (--dates). {advice}")
        for word in text.solid:
            if complete[0][word] != complete[-1][word]:
                raise text.error(word, "may have the day or the month first. Give --dates dmy or --dates mdy.")
        return Cells("date", text.as_numbers(complete[0]))  # type: ignore[arg-type]

    def _categories(self, text: _Text, index: int) -> Cells:
        if text.solid and all(word.lower() in TRUTH_WORDS for word in text.solid):
            return text.as_categories({word: TRUTH_WORDS[word.lower()] for word in text.solid})
        if text.solid and all(is_number(word) and not _is_code(word) for word in text.solid):
            mark = self._mark(text)
            parsed = [parse_number(word, mark) for word in text.solid]
            if all(number and not number[1] for number in parsed):
                return as_categories(self._numbers(text, ""))
        spellings = defaultdict(list)
        for word in text.words:
            if word not in BLANKS:
                spellings[word if index in self._keep_case else folded(word)].append(word)
        for words in spellings.values():
            if len(words) > 1 and index not in self._merge_case:
                raise text.error(
                    words[1],
                    f"is one of several spellings: {listing(words)}. Give --merge-case {text.name!r} if they are "
                    f"one value, or --keep-case {text.name!r} if they are different values.",
                )
        commonest = {word: max(words, key=text.rows_with.__getitem__) for words in spellings.values() for word in words}
        return text.as_categories(commonest)


def _is_code(word: str) -> bool:
    """Digits that would not survive as a float."""
    return bool(ZERO_PADDED.fullmatch(word.strip())) or word.isdecimal() and len(word) > 15
