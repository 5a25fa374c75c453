"""Turn a sheet's text into numbers, dates or categories, and stop where that would be a guess."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..data.cells import Cells, as_categories, cells_of_codes, factorize, has_huge, recode, respelled
from ..data.columns import TRUTH_WORDS, Array, Column, meaning, plain_number, value_text
from ..data.date_text import FIRST_SHORT_YEAR, is_date, parse_dates
from ..data.number_text import (
    BLANKS,
    TIME_SIGN,
    is_marked,
    is_number,
    looks_missing,
    parse_number,
    plain_numbers,
    shown_marks,
)
from ..data.reading import Reading
from ..data.spelling import folded, is_code, is_version, tidy
from ..errors import InputError
from ..phrases import listing
from .bulk import PlainNumbers
from .sheet import ReadOptions, Sheet, listed

CELLS_TO_JUDGE_A_MARK = 30
_SPREADSHEET_ERRORS = frozenset(["#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"])
_OLD_MODEL = "cannot be used with a model of format version 1, which may have learnt {}. Fit the model again."


class Stray(InputError):
    """A cell that does not fit the numbers or dates in its column."""

    advice = "Correct the data, or give --categorical {0} to read it as categories."


class Spellings(InputError):
    """Cells that may be one value, or several."""

    advice = "Give --merge-case {0} if such spellings are one value, or --keep-case {0} if they are different values."


@dataclass(eq=False)
class _Text:
    """One column of text, with each distinct cell examined once. `markers` stand for a missing value, folded."""

    sheet: Sheet
    index: int
    cells: Sequence[str]
    markers: frozenset[str]

    @cached_property
    def _factorized(self) -> tuple[Array, list[str]]:
        codes, distinct = factorize(self.cells)
        tidy_codes, words = factorize([tidy(cell) for cell in distinct])
        return tidy_codes.take(codes), words

    @cached_property
    def rows_with(self) -> dict[str, int]:
        return dict(zip(self._factorized[1], np.bincount(self._factorized[0]).tolist()))

    @cached_property
    def words(self) -> list[str]:
        words = [word for word in self._factorized[1] if word not in BLANKS]
        return [word for word in words if folded(word) not in self.markers] if self.markers else words

    @cached_property
    def solid(self) -> list[str]:
        """The words that would not stand for a missing value even among numbers."""
        return [word for word in self.words if not looks_missing(word)]

    def mostly(self, test: Callable[[str], Any]) -> bool:
        passing = sum(self.rows_with[word] for word in self.solid if test(word))
        return passing > 0 and 2 * passing >= sum(self.rows_with[word] for word in self.solid)

    def as_numbers(self, value_of: dict[str, float]) -> Array:
        return recode(self._factorized[0], [value_of.get(word, np.nan) for word in self._factorized[1]], np.nan, float)

    def as_categories(self, value_of: dict[str, Any]) -> Cells:
        codes, distinct = factorize([value_of.get(word) for word in self._factorized[1]])
        return as_categories(cells_of_codes(codes.take(self._factorized[0]), distinct, self.sheet.names[self.index]))

    def error(self, word: str, complaint: str, kind: type[InputError] = InputError) -> InputError:
        row = self.sheet.row_number(int(np.argmax(self._factorized[0] == self._factorized[1].index(word))))
        return kind(f"Row {row}, column {self.sheet.names[self.index]!r}: {word[:60]!r} {complaint}")


class KindReader:
    """Flags come first, then the file's own evidence, and then what a model `remembers` of its own data."""

    def __init__(self, sheet: Sheet, options: ReadOptions, remembers: Reading) -> None:
        self._sheet, self._options, self._remembers = sheet, options, remembers
        self._given = [tidy(word) for item in listed(options.missing) for word in value_text(item).split(",")]
        self._missing = tuple(dict.fromkeys([*self._given, *remembers.missing]))
        self._markers = frozenset(map(folded, self._missing))
        self._orders: set[str] = set()
        self.per_cent: set[int] = set()  # the columns read so far that are written with that sign

    def reading(self) -> Reading:
        """What the columns that have been read so far have shown."""
        decimal = self._options.decimal or _only(self._marks_in_file)
        missing = tuple(dict.fromkeys(self._missing + self._sheet.missing))
        return Reading(self._sheet.delimiter, decimal, self._options.dates or _only(self._orders), missing)

    def inferred(self, index: int, categorical: bool, is_target: bool = False) -> Cells:
        """A training column, whose kind follows from its cells unless it is said to be `categorical`."""
        text = self._text(index)
        if isinstance(text, Cells):
            return as_categories(text) if categorical or is_target else text
        if categorical or is_target and any(map(is_code, text.solid)):
            return self._categories(text, as_written=True)
        if not is_target and (numbers := self._plain_numbers(text)):
            return numbers
        is_all_numbers = all(map(is_number, text.solid)) and (text.solid or not text.words)
        if is_all_numbers or text.mostly(lambda word: is_number(word) and not is_code(word)):
            numbers = self._numbers(text)
            return self._categories(text, is_target=True) if is_target else numbers
        if text.mostly(is_date):
            return as_categories(self._dates(text)) if is_target else self._dates(text)
        return self._categories(text)

    def known(self, index: int, known: Column, position: int = -1) -> Cells:
        """A column read as the kind that a model knows. `position` is its place among the model's columns."""
        text, is_old = self._text(index), position in self._remembers.from_version_1
        if not isinstance(text, Cells) and known.is_categorical:
            text = self._known_categories(text, known, is_old)
        if isinstance(text, Cells):
            return text if position in self._remembers.keep_case else respelled(text, known)
        try:
            if known.kind == "date":
                return self._dates(text, is_old)
            numbers = self._plain_numbers(text)
            if not numbers and (truths := _truth_values(text.solid)):
                return Cells("numeric", text.as_numbers(truths))
            return numbers or self._numbers(text, is_old)
        except Stray as error:
            raise InputError(
                f"{error} The model knows this column as {known.kind}; correct the cell, or write ?."
            ) from None

    def _text(self, index: int) -> _Text | Cells:
        column = self._sheet.columns[index]
        if isinstance(column, Cells):
            return self._without_markers(column)
        return _Text(self._sheet, index, column, self._markers)

    def _without_markers(self, cells: Cells) -> Cells:
        if not self._markers or cells.kind == "date":
            return cells
        if cells.kind == "numeric":
            numbers = [number for number in map(meaning, self._missing) if type(number) in (int, float)]
            return Cells("numeric", np.where(np.isin(cells.values, numbers), np.nan, cells.values))
        kept = {code: value for code, value in enumerate(cells.distinct) if folded(str(value)) not in self._markers}
        new = {code: position for position, code in enumerate(kept)}
        codes = recode(cells.values, [new.get(code, -1) for code in range(len(cells.distinct))], -1, np.int32)
        return replace(cells, values=codes, distinct=list(kept.values()))

    def _known_categories(self, text: _Text, known: Column, is_old: bool) -> Cells:
        has_text = any(isinstance(value, str) for value in known.categories)
        has_words = any(isinstance(meaning(value), str) for value in known.categories)
        mark = "." if has_words else self._mark(text)
        value_of: dict[str, Any] = {word: word for word in (text.words if has_words else text.solid)}
        for word in () if has_words else text.solid:
            if has_text:
                value_of[word] = word.replace(mark, ".") if is_number(word) else word
            elif parsed := parse_number(word, mark):
                if is_old and parsed[1] == "%":
                    raise text.error(word, _OLD_MODEL.format("85% as 85 or as 0.85"))
                value_of[word] = _exactly(word, parsed[0])
        learnt = {word: word for word in text.rows_with if word in known.codes and word not in self._given}
        return text.as_categories(value_of | learnt)

    @cached_property
    def _marks_in_file(self) -> set[str]:
        """A point is assumed where nothing is shown, so a decimal comma is looked for in every row."""
        columns = [column for column in self._sheet.columns if not isinstance(column, Cells)]
        marks = self._sheet.marks.union(*(shown_marks(column[:CELLS_TO_JUDGE_A_MARK]) for column in columns))
        for column in columns:
            if "," not in marks and not isinstance(column, PlainNumbers) and "," in "".join(column):
                solid = _Text(self._sheet, 0, column, self._markers).solid
                marks |= shown_marks(solid) & {","} if all(map(is_number, solid)) else set()
        return marks

    def _mark(self, text: _Text) -> str:
        """The decimal mark: as given, as the column shows, or as `_unshown_mark` finds."""
        if self._options.decimal:
            return self._options.decimal
        marked = [word for word in text.solid if is_marked(word)]
        shown = shown_marks(marked[:CELLS_TO_JUDGE_A_MARK]) or shown_marks(marked)
        if shown or not marked:
            return max(sorted(shown or "."), key=lambda mark: sum(mark in word for word in marked))
        # If every number is like 1.234, their order is the same under either mark; beside 950 it is not.
        is_harmless = len(marked) == len(text.solid) and not any("," in word for word in marked)
        if mark := self._unshown_mark("." if "." in marked[0] else ",", is_harmless):
            return mark
        raise text.error(marked[0], "may hold a decimal mark or a thousands separator. Give --decimal . or --decimal ,")

    def _unshown_mark(self, used: str, is_harmless: bool = False) -> str:
        """The decimal mark of a column in which `used` is always followed by three digits, or "" if it is open."""
        marks, old = self._marks_in_file, self._remembers
        delimiter = len(self._sheet.columns) == 1 and old.delimiter or self._sheet.delimiter
        if marks in ({used}, {old.decimal}) or marks == {"."} and delimiter == ",":
            return _only(marks)
        if (
            not marks and old.decimal and (delimiter == old.delimiter or len(self._sheet.columns) == 1)
        ):  # another delimiter suggests another source
            return old.decimal
        suits_a_point = delimiter == "," or is_harmless and delimiter != ";"
        return "." if used == "." and suits_a_point and not marks and old.decimal != "," else ""

    def _plain_numbers(self, text: _Text) -> Cells | None:
        """What `_numbers` gives, without examining each cell, where the mark is known and `float` can do the rest."""
        cells = text.cells
        mark = self._options.decimal or _only(shown_marks(cells[:CELLS_TO_JUDGE_A_MARK]))
        likely = mark or ("," if self._marks_in_file == {","} else ".")
        parsed = cells if isinstance(cells, PlainNumbers) and cells.mark == likely else None
        values = plain_numbers(cells, likely) if parsed is None else parsed.values
        if (
            values is None
            or has_huge(values)
            and any(isinstance(meaning(c.strip()), int) for c in cells if len(c) > 15)
        ):
            return None
        is_sure = mark or self._unshown_mark(likely) == likely or parsed is not None and not parsed.may_hold_mark
        is_sure = is_sure or likely not in "".join(cells)
        return self._without_markers(Cells("numeric", values)) if is_sure else None

    def _numbers(self, text: _Text, is_old: bool = False) -> Cells:
        mark, parsed = self._mark(text), {}
        whole: dict[float, str] = {}
        for word in text.solid:
            if not (number := parse_number(word, mark)):
                complaint = (
                    f"does not fit the column's decimal mark {mark!r}." if is_number(word) else "is not a number."
                )
                raise text.error(word, complaint, Stray)
            if is_old and number[1] == "%":
                raise text.error(word, _OLD_MODEL.format("85% as 85 or as 0.85"))
            is_long = len(word) > 15 and isinstance(meaning(word), int)
            if is_long and meaning(other := whole.setdefault(number[0], word)) != meaning(word):
                raise text.error(word, f"is too long to be told from {other} as a number.", Stray)
            parsed[word] = number
        first = next((sign for _, sign in parsed.values() if sign), "")
        # In a workbook 85% is only a way of showing 0.85, so cells without the sign are on the same scale.
        is_needed = first == TIME_SIGN or first == "%" and self._sheet.delimiter
        for word, (value, sign) in parsed.items():
            if sign != first and (sign or value and is_needed):
                raise text.error(word, f"lacks the {first!r} that other numbers in the column have.", Stray)
        if first == "%":
            self.per_cent.add(text.index)
        if first == TIME_SIGN:
            self._sheet.notes.append(f"the times in {self._sheet.names[text.index]!r} are read as seconds")
        return self._without_markers(Cells("numeric", text.as_numbers({word: parsed[word][0] for word in parsed})))

    def _dates(self, text: _Text, is_old: bool = False) -> Cells:
        readings = parse_dates(text.solid, self._options.dates, self._remembers.dates)
        complete = {order: dates for order, dates in readings.items() if len(dates) == len(text.solid)}
        if not complete:
            word = next(word for word in text.solid if word not in max(readings.values(), key=len))
            raise text.error(word, "is not a date in the order of the others (--dates).", Stray)
        dates = next(iter(complete.values()))
        if word := next((word for other in complete.values() for word in dates if other[word] != dates[word]), ""):
            order = self._remembers.dates and _only(self._orders_in_file() or {self._remembers.dates})
            if order not in complete:
                choices = " or ".join(f"--dates {order}" for order in complete)
                raise text.error(word, f"could be more than one date. Give {choices}.")
            dates = complete[order]
        self._orders.update(complete if len(complete) == 1 else ())
        short = {date.short_year: word for word, date in dates.items() if date.short_year is not None}
        before, after = ([short[y] for y in short if 0 <= y - FIRST_SHORT_YEAR + back < 10] for back in (10, 0))
        if before and after:
            raise text.error(
                after[0], f"and {before[0]!r} would fall in different centuries. Write years in full.", Stray
            )
        if is_old and (moved := [short[year] for year in short if FIRST_SHORT_YEAR <= year < 69]):
            raise text.error(moved[0], _OLD_MODEL.format("years from 30 to 68 as 2030 to 2068"))
        if short:
            name = self._sheet.names[text.index]
            self._sheet.cautions.append(f"two-digit years in {name!r} are 1930 to 2029, as in Excel")
        return Cells("date", text.as_numbers({word: date.seconds for word, date in dates.items()}))

    def _orders_in_file(self) -> set[str]:
        orders = set()
        for text in map(self._text, range(len(self._sheet.columns))):
            if isinstance(text, _Text) and not isinstance(text.cells, PlainNumbers) and all(map(is_date, text.solid)):
                readings = parse_dates(text.solid, None, self._remembers.dates)
                orders.add(_only({order for order, dates in readings.items() if len(dates) == len(text.solid)}))
        return orders - {""}

    def _categories(self, text: _Text, as_written: bool = False, is_target: bool = False) -> Cells:
        """Numbers are categories by value, unless they are to be read `as_written` and that would lose a spelling."""
        merges = text.index in self._sheet.find_all(self._options.merge_case)
        keeps = text.index in self._sheet.find_all(self._options.keep_case)
        solid = [word for word in text.words if word == "None" and as_written or not looks_missing(word)]
        if truths := _truth_values(solid):
            return text.as_categories(truths)
        if word := next(filter(_SPREADSHEET_ERRORS.__contains__, solid), ""):
            raise text.error(word, f"is a spreadsheet's error. Correct it, or give --missing {word!r}.")
        key_of: dict[str, Any] = {word: word if keeps else folded(word) for word in text.words}
        if solid and all(map(is_number, solid)):
            mark = self._mark(text)
            parsed = {word: number for word in solid if (number := parse_number(word, mark))}
            numbers = {word: _exactly(word, value) for word, (value, _) in parsed.items()}
            signs = {sign for _, sign in parsed.values()} - {"", "%"}
            is_lossless = len(set(numbers.values())) == len(solid) and not (as_written and any(map(is_version, solid)))
            if len(parsed) == len(solid) and not (signs and as_written or TIME_SIGN in signs):
                if (merges or is_lossless) and not any(map(is_code, solid)):
                    return self._without_markers(text.as_categories(numbers))
                key_of = numbers if is_target and not keeps else {word: word for word in solid}
        spellings = defaultdict(list)
        for word, key in key_of.items():
            spellings[key].append(word)
        for words in spellings.values():
            if len(words) > 1 and not merges:
                raise text.error(words[1], f"is one of several spellings: {listing(words)}.", Spellings)
        commonest = {word: max(words, key=text.rows_with.__getitem__) for words in spellings.values() for word in words}
        return text.as_categories(commonest)


def _only(choices: set[str]) -> str:
    return next(iter(choices)) if len(choices) == 1 else ""


def _exactly(word: str, number: float) -> int | float:
    exact = meaning(word)
    return exact if isinstance(exact, int) else plain_number(number)


def _truth_values(words: list[str]) -> dict[str, Any]:
    is_all_truths = all(word.lower() in TRUTH_WORDS for word in words)
    return {word: TRUTH_WORDS[word.lower()] for word in words} if is_all_truths else {}
