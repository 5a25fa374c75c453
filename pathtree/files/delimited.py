"""Text with one row a line, separated by commas, semicolons, tabs, bars or spaces."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, dropwhile, islice

from ..data.columns import default_names
from ..data.date_text import is_date
from ..data.number_text import BLANKS, is_number, shown_marks
from ..data.spelling import folded
from ..errors import InputError
from ..phrases import counted
from .bulk import parse_in_bulk
from .kinds import CELLS_TO_JUDGE_A_MARK
from .layout import SAMPLE_ROWS, Layout, columns_of, find_layout, is_blank, sheet_of, usual_width
from .sheet import Hints, ReadOptions, Row, Sheet

# On a tie the earlier wins: a comma may be a decimal mark, and a space part of a value.
_DELIMITERS = "\t;|, "
_ROWS_TO_JUDGE_A_DELIMITER = 100
_ROWS_TO_JUDGE_A_COLUMN = 500
_CHARACTERS_TO_JUDGE_QUOTES = 100_000
_QUICK_FROM_CHARACTERS = 200_000
_END = "\x1e"


def decode(content: bytes, encoding: str) -> str:
    """The text, without a byte-order mark, and with every kind of line end as a newline."""
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read().removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"There is no text encoding named {encoding!r}; correct --encoding.") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"Line {line} is not {encoding} text. Give the file's encoding, such as --encoding cp1252 or utf-16."
        ) from None
    if "\0" in text:
        raise InputError(f"This is not {encoding} text: it holds NUL bytes. If it is text, give its --encoding.")
    return text


def read_delimited(text: str, options: ReadOptions, hints: Hints) -> Sheet:
    if options.skip:  # emptied, not removed, so that messages keep the file's own row numbers
        *skipped, rest = text.split("\n", min(options.skip, len(text)))
        text = "\n" * len(skipped) + rest
    delimiter = options.delimiter or _find_delimiter(text, hints)
    head = _head(text, delimiter, SAMPLE_ROWS)
    if all(len(row) == 1 for _, row in head) and '""' in text:  # how pandas writes a hole in a lone column
        text = re.sub(r'(?m)^""$', "?", text)
        head = _head(text, delimiter, SAMPLE_ROWS)
    layout = find_layout(head, options.header, hints)
    first_line = head[layout.first_data_row][0] if layout.first_data_row < len(head) else 0
    body = text.split("\n", first_line - 1)[-1] if first_line else ""
    missing: tuple[str, ...] = ()
    if '"' in text and "NA" in body and _is_from_r(text, body, delimiter):
        length, body = len(body), _without_bare_na(body, delimiter)
        missing = ("NA",) if len(body) < length else ()
    sheet = _read_quickly(body, first_line, layout, delimiter, options.decimal, hints)
    sheet = sheet or _read_carefully(body, first_line, layout, delimiter)
    sheet.delimiter, sheet.missing = delimiter, missing
    return sheet


def _is_from_r(text: str, body: str, delimiter: str) -> bool:
    """R quotes every word, even one that needs no quotes, so its bare NA is not a word."""
    start = body[: body.find("\n", _CHARACTERS_TO_JUDGE_QUOTES) + 1 or None]
    bare = set(" ".join(start.split('"')[::2]).replace(delimiter, " ").split()) - {"NA", "NaN", "TRUE", "FALSE"}
    has_no_words = all(not re.search(r"[^\W\d]", cell) or is_number(cell) for cell in bare)
    return has_no_words and any(map(str.isalnum, text[:_CHARACTERS_TO_JUDGE_QUOTES].split('"')[1:-1:2]))


def _without_bare_na(body: str, delimiter: str) -> str:
    pieces, quotes = re.split(r"NA(?![^\s{0}])(?<![^\s{0}]NA)".format(re.escape(delimiter)), body), 0
    for index, piece in enumerate(pieces[:-1]):
        quotes += piece.count('"')
        pieces[index] += "NA" if quotes % 2 else "?"
    return "".join(pieces)


def _read_carefully(body: str, first_line: int, layout: Layout, delimiter: str) -> Sheet:
    numbered = list(_numbered_rows(body, delimiter, first_line))
    kept = [entry for entry in numbered if not is_blank(entry[1])]
    sheet = sheet_of(layout, columns_of(layout, kept), lambda row: kept[row][0])
    if empty := sum(len(row) > 1 for _, row in numbered) - sum(len(row) > 1 for _, row in kept):
        sheet.cautions.append(f"skipped {counted(empty, 'empty row')}")
    return sheet


def _lines(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        yield text[start:end]
        start = end


def _numbered_rows(text: str, delimiter: str, first_line: int = 1) -> Iterator[tuple[int, Row]]:
    """Each row with the line where it starts."""
    lines = _lines(text)
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
    # An unclosed quote would swallow the rest of the file without complaint, and with it this last line.
    reader = csv.reader(chain(lines, [_END]), delimiter=delimiter, skipinitialspace=True)
    number, previous = first_line, None
    try:
        for row in reader:
            if previous:
                yield previous
            previous, number = (number, row), reader.line_num + first_line
    except csv.Error as error:
        raise InputError(f"Row {number} cannot be read ({error}); look for a quote that is not closed.") from None
    if previous and previous[1] != [_END]:
        raise InputError(f"Row {previous[0]} opens a quote that is never closed.")


def _head(text: str, delimiter: str, rows: int, first_line: int = 1) -> list[tuple[int, Row]]:
    numbered = _numbered_rows(text, delimiter, first_line)
    return list(islice((entry for entry in numbered if not is_blank(entry[1])), rows))


def _find_delimiter(text: str, hints: Hints) -> str:
    first_line = next((line.strip() for line in _lines(text) if line.strip()), "")
    if stated := re.fullmatch(r'"?sep=([^"])"?', first_line):  # Excel's own convention
        return stated[1]
    splits: dict[str, list[Row]] = {delimiter: [] for delimiter in _DELIMITERS}
    bare = re.sub(r'"[^"\n]*"', "", text[:_CHARACTERS_TO_JUDGE_QUOTES])
    for delimiter in _DELIMITERS:
        with suppress(InputError):
            if delimiter in bare + "\t":
                splits[delimiter] = [row for _, row in _head(text, delimiter, _ROWS_TO_JUDGE_A_DELIMITER)]
    if folded(first_line.strip('"')) in hints.names and all(_is_one_value(row[0], hints) for row in splits["\t"][1:]):
        return "\t"  # a single column, whose commas and spaces are part of its values
    if any(len(row) > 1 for row in splits["\t"][-1:]):  # else a title of two words would favour spaces
        splits["\t"] = list(dropwhile(lambda row: len(row) == 1, splits["\t"]))
    evenness = {delimiter: _evenness(rows) for delimiter, rows in splits.items()}
    spaced = [cell for row in splits[" "][len(splits[" "]) // 2 :] for cell in row if "," in cell]
    has_decimal_commas = evenness[" "] and spaced and all(map(is_number, spaced))
    if has_decimal_commas and not (evenness[","] == 1 and len(splits[" "][0]) == 1):
        evenness[","] = 0
    elif max(evenness[delimiter] for delimiter in ";|,") >= 0.5:
        evenness[" "] = 0
    best = max(_DELIMITERS, key=evenness.__getitem__)
    return best if evenness[best] else ","


def _is_one_value(line: str, hints: Hints) -> bool:
    return (cell := line.strip()) in BLANKS or is_number(cell) or is_date(cell) or folded(cell) in hints.values


def _evenness(rows: Sequence[Row]) -> float:
    """The share of rows that have the usual width, or 0 where this cannot be the delimiter."""
    if not rows:
        return 0
    width = usual_width(rows)
    usual = [row for row in rows if len(row) == width]
    splits_content = any(sum(map(bool, map(str.strip, row))) > 1 for row in usual)
    leaves_delimiters = all(row[0].endswith((",", ";")) for row in usual if row)
    return len(usual) / len(rows) if splits_content and not leaves_delimiters else 0


def _read_quickly(
    body: str, first_line: int, layout: Layout, delimiter: str, decimal: str | None, hints: Hints
) -> Sheet | None:
    if len(body) < _QUICK_FROM_CHARACTERS or layout.width == 1 and "\n\n" in body:
        return None
    sample = [row for _, row in _head(body, delimiter, _ROWS_TO_JUDGE_A_COLUMN, first_line)]
    if set(map(len, sample)) != {layout.width}:
        return None
    heads = list(zip(*sample))
    shows_comma = any("," in shown_marks(head[:CELLS_TO_JUDGE_A_MARK]) for head in heads)
    mark = decimal or ("," if shows_comma and delimiter != "," else ".")
    names = layout.header or default_names(layout.width)
    keys = ({folded(name), str(index), str(index - layout.width)} for index, name in enumerate(names))
    as_text = {index for index, key in enumerate(keys) if "" in key or key & hints.as_text}
    columns = parse_in_bulk(body, heads, delimiter, mark, as_text)

    @cache
    def numbers() -> list[int]:
        return [number for number, _ in _head(body, delimiter, len(body), first_line)]

    return None if columns is None else sheet_of(layout, columns, lambda row: numbers()[row])
