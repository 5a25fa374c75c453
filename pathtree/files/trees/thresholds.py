"""The number or date after a comparison."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import datetime

from ...data.cells import seconds_of
from ...data.columns import NUMBER, Kind
from .written import Test, unexpected

# 1,500 could be either of two numbers, so it is not read.
_DECIMAL_COMMA = re.compile(r"-?(?:\d+,(?:\d{1,2}|\d{4,})|0,\d+)")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_REMARK = re.compile(r"\s(?:[(\[#]|//)|(?<=\w)[(\[](?=\d)")


def without_remark(text: str) -> str:
    """People add notes such as (3 rows), [2+, 3-] or # pure."""
    return _REMARK.split(text, maxsplit=1)[0].strip()


def threshold_in(value: object) -> tuple[float, Kind] | None:
    if not isinstance(value, str):
        return (float(value), "numeric") if isinstance(value, float) else threshold_in(str(value))
    text = without_remark(value).replace("\u2212", "-").rstrip(":")
    if NUMBER.fullmatch(text) or _DECIMAL_COMMA.fullmatch(text):
        return float(text.replace(",", ".")), "numeric"
    if _DATE.match(text):
        with suppress(ValueError, OverflowError):
            return seconds_of(datetime.fromisoformat(text)), "date"
    return None


def threshold_of(test: Test, value: object) -> tuple[float, Kind]:
    found = threshold_in(value)
    if found is None:
        expected = f"a number, or a date such as 2024-01-31, as the threshold on {test.column!r}"
        raise unexpected(test.line, expected, str(value))
    return found
