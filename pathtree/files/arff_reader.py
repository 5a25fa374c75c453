"""Weka's ARFF, through liac-arff."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np

from ..data.cells import Cells, cells_of_values
from ..data.columns import refuse_repeated_names, seconds_of
from ..data.date_text import FIRST_SHORT_YEAR
from ..data.spelling import tidy
from ..errors import InputError, require
from .sheet import Sheet

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_JAVA_DATE_PARTS = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"}
_JAVA_DATE_PARTS |= {"HH": "%H", "H": "%H", "hh": "%I", "mm": "%M", "ss": "%S", "SSS": "%f", "a": "%p", "Z": "%z"}
_QUOTED_OR_COMMENT, _VALUE = re.compile(rf"({_QUOTED})|\s%.*"), re.compile(rf"{_QUOTED}|[^\s,]+")


def read_arff(text: str) -> Sheet:
    arff = require("arff", "liac-arff", "Reading ARFF")
    lines, names, date_formats, numbers = _prepare(text)
    try:
        content = arff.ArffDecoder().decode([line for _, line in lines], encode_nominal=True)
    except arff.ArffException as error:
        raise InputError(f"This is not valid ARFF: {_complaint(error, lines)}") from None
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"This is not valid ARFF ({error}).") from None
    rows = content["data"]
    if len(rows) != len(numbers) or not names:
        raise InputError("This is not valid ARFF: it needs @relation, @attribute and @data lines.")
    refuse_repeated_names(names)
    columns: list[Sequence[str] | Cells] = []
    for index, (name, (_, kind)) in enumerate(zip(names, content["attributes"])):
        values = [row[index] for row in rows]
        if isinstance(kind, list):
            if None in kind or len(set(kind)) < len(kind):
                raise InputError(f"Attribute {name!r} declares an empty or repeated value.")
            codes = np.array([-1 if code is None else code for code in values], np.int32)
            columns.append(Cells("categorical", codes, kind, declared=True))
        elif index in date_formats:
            columns.append(_dates(values, date_formats[index], name, numbers))
        elif kind == "STRING":
            columns.append(cells_of_values(values, name))
        else:
            columns.append(_numbers(values, name))
    return Sheet(names, columns, len(rows), numbers.__getitem__)


def _prepare(text: str) -> tuple[list[tuple[int, str]], list[str], dict[int, str], list[int]]:
    """Rewrite what Weka accepts and liac-arff does not, as numbered lines. Also list names, dates and data lines."""
    lines: list[tuple[int, str]] = []
    names: list[str] = []
    date_formats, data_lines, in_data = {}, [], False
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if "%" in line:
            line = _QUOTED_OR_COMMENT.sub(lambda found: found[1] or "", " " + line).strip()
        if not in_data and line.lower().startswith("@data"):
            lines.append((number, "@data"))
            in_data, line = True, line[5:].strip()
        if in_data and line:
            if line[-1] == "}" and re.search(r"[,\s}]\s*\{\s*[\d.eE+-]+\s*\}$", line):
                raise InputError(f"Line {number} ends in an instance weight, and weights are not supported.")
            values = _VALUE.findall(line) if line[0] != "{" and re.search(r"\s|,$", line) else []
            line = ",".join(values) if len(values) == len(names) > 0 else line
            data_lines.append(number)
        elif line.lower().startswith("@relation"):
            line = "@relation data"
        elif found := _ATTRIBUTE.fullmatch(line):
            name, kind = found.groups()
            word = re.split(r"[\s\[(]", kind.lower())[0]
            if word == "date":
                date_formats[len(names)], kind = _unquoted(kind[4:].strip()) or "yyyy-MM-dd'T'HH:mm:ss", "string"
            # liac-arff refuses a range, and would cut the fraction off an integer attribute's values.
            line = f"@attribute a{len(names)} {'numeric' if word in ('integer', 'real', 'numeric') else kind}"
            names.append(tidy(_unquoted(name)))
        lines.append((number, line))
    return lines, names, date_formats, data_lines


def _unquoted(token: str) -> str:
    is_quoted = len(token) > 1 and token[0] == token[-1] and token[0] in "'\""
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if is_quoted else token


def _complaint(error: Any, lines: list[tuple[int, str]]) -> str:
    number, line = lines[min(error.line, len(lines)) - 1]
    # The library's own text is formatted with %, and so fails on a line that holds one.
    return f"{error.message.replace('%d', str(number), 1)[:200]} (line {number}: {line[:60]!r})"


def _numbers(values: list[Any], name: str) -> Cells:
    try:
        return Cells("numeric", np.array(values, float))
    except ValueError as error:
        raise InputError(f"Column {name!r} is declared numeric, but {error}.") from None


def _dates(values: list[str | None], java_format: str, name: str, numbers: list[int]) -> Cells:
    def translated(found: re.Match[str]) -> str:
        return found[1] if found[1] is not None else _JAVA_DATE_PARTS.get(found[0], found[0])

    form = re.sub(r"'([^']*)'|([A-Za-z])\2*", translated, java_format)
    seconds = []
    for value, number in zip(values, numbers):
        try:
            day = None if value is None else datetime.strptime(value, form)
            if day and "%y" in form and day.year >= 2000 + FIRST_SHORT_YEAR:
                day = day.replace(year=day.year - 100)
            seconds.append(seconds_of(day) if day else np.nan)
        except (ValueError, TypeError, OverflowError, re.error):
            raise InputError(f"Row {number}, column {name!r}: {value!r} is not a date as {java_format!r}.") from None
    return Cells("date", np.array(seconds, float))
