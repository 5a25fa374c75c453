"""Dates as people type them."""

from __future__ import annotations

import re
from datetime import datetime, timedelta
from functools import cache

from ..data.cells import seconds_of

_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:Z|UTC|(?P<sign>[+-])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?)?"
)
_NAME, _DAY, _YEAR = r"(?P<name>[a-z]{3,9})\.?", r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<year>\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_FORMS = (
    r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    r"(?P<year>(?:19|20)\d\d)-(?P<month>0\d|1[0-2])",
    rf"(?P<first>\d\d?)(?P<mark>[-/])(?P<next>\d\d?)(?P=mark){_YEAR}",
    r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",
    r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",
    rf"{_WEEKDAY}{_DAY}[ -]?{_NAME},?[ -]?{_YEAR}",
    rf"{_WEEKDAY}{_NAME} {_DAY},? {_YEAR}",
    rf"{_NAME}[ -](?P<year>\d{{4}})",
)


@cache
def _patterns() -> list[re.Pattern[str]]:
    return [re.compile(form + _TIME, re.IGNORECASE | re.ASCII) for form in _FORMS]


def parse_date(cell: str, order: str) -> float | None:
    """Seconds since 1970, in UTC if a zone is given. `order`, "dmy" or "mdy", settles forms such as 01/02/2024."""
    if not 6 <= len(cell) <= 60 or sum(map(str.isdigit, cell)) < 3:
        return None
    for pattern in _patterns():
        if found := pattern.fullmatch(cell):
            try:
                return _seconds({name: text for name, text in found.groupdict().items() if text}, order)
            except (ValueError, OverflowError):
                return None
    return None


def is_date(cell: str) -> bool:
    return parse_date(cell, "dmy") is not None or parse_date(cell, "mdy") is not None


def _seconds(parts: dict[str, str], order: str) -> float:
    if "first" in parts:
        parts.update(zip(("day", "month") if order == "dmy" else ("month", "day"), (parts["first"], parts["next"])))
    if "name" in parts:
        parts["month"] = str(1 + [month.startswith(parts["name"].lower()) for month in _MONTHS].index(True))
    year, hour = int(parts["year"]), int(parts.get("hour", 0))
    if len(parts["year"]) == 2:
        year += 2000 if year < 69 else 1900  # the POSIX rule
    if "half" in parts:
        hour = hour % 12 + 12 * (parts["half"].lower() == "pm")
    moment = datetime(year, int(parts["month"]), int(parts.get("day", 1)), hour, int(parts.get("minute", 0)))
    zone = timedelta(hours=int(parts.get("zone_hour", 0)), minutes=int(parts.get("zone_minute", 0)))
    moment += timedelta(seconds=float(parts.get("second", "0").replace(",", ".")))
    return seconds_of(moment + zone if parts.get("sign") == "-" else moment - zone)
