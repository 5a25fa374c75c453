"""Dates as people type them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple

from .columns import seconds_of
from .number_text import hour_of

FIRST_SHORT_YEAR = 30  # as in Excel, 30 is 1930 and 29 is 2029
_MONTHS = ["january", "february", "march", "april", "may", "june"]
_MONTHS += ["july", "august", "september", "october", "november", "december"]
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
    r"(?P<first>\d\d)(?P<dot>\.)(?P<next>\d\d)\.(?P<year>\d\d)",
    rf"{_WEEKDAY}{_DAY}[ -]?{_NAME},?[ -]?{_YEAR}",
    rf"{_WEEKDAY}{_NAME} {_DAY},? {_YEAR}",
    rf"{_NAME}[ -](?P<year>\d{{4}})",
)


class Date(NamedTuple):
    """Seconds since 1970, in UTC if a zone was given, and the year as written if it had only two digits."""

    seconds: float
    short_year: int | None


@cache
def _patterns() -> list[re.Pattern[str]]:
    return [re.compile(form + _TIME, re.IGNORECASE | re.ASCII) for form in _FORMS]


def parse_dates(words: Sequence[str], given: str | None, likely: str = "") -> dict[str, dict[str, Date]]:
    """For the `given` order, or for each one that is possible, the words that are dates in it.

    The year comes first in 24-11-03 as often as last, but in 15/03/24 only where that order is `likely`.
    """
    may_be_ymd = likely == "ymd" or any(word[2:3] == "-" for word in words)
    orders = [given] if given else ["dmy", "mdy", "ymd"][: 2 + may_be_ymd]
    return {order: {word: date for word in words if (date := _parse_date(word, order))} for order in orders}


def _parse_date(cell: str, order: str) -> Date | None:
    if not 6 <= len(cell) <= 60 or sum(map(str.isdigit, cell)) < 3:
        return None
    for pattern in _patterns():
        if found := pattern.fullmatch(cell):
            try:
                return _date({name: text for name, text in found.groupdict().items() if text}, order)
            except (ValueError, OverflowError):
                return None
    return None


def is_date(cell: str) -> bool:
    return any(_parse_date(cell, order) for order in ("dmy", "mdy", "ymd")[: 2 + (cell[2:3] == "-")])


def _date(parts: dict[str, str], order: str) -> Date | None:
    if "first" in parts:
        if order == "ymd" and (len(parts["first"]), len(parts["year"])) != (2, 2):
            return None
        letters = "dmy" if "dot" in parts and order == "mdy" else order  # no one puts the month first with dots
        names = [{"d": "day", "m": "month", "y": "year"}[letter] for letter in letters]
        parts.update(zip(names, (parts["first"], parts["next"], parts["year"])))
    if "name" in parts:
        parts["month"] = str(1 + [month.startswith(parts["name"].lower()) for month in _MONTHS].index(True))
    year, hour = int(parts["year"]), hour_of(int(parts.get("hour", 0)), parts.get("half"))
    short_year = year if len(parts["year"]) == 2 else None
    if short_year is not None:
        year += 2000 if year < FIRST_SHORT_YEAR else 1900
    moment = datetime(year, int(parts["month"]), int(parts.get("day", 1)), hour, int(parts.get("minute", 0)))
    zone = timedelta(hours=int(parts.get("zone_hour", 0)), minutes=int(parts.get("zone_minute", 0)))
    moment += timedelta(seconds=float(parts.get("second", "0").replace(",", ".")))
    return Date(seconds_of(moment + zone if parts.get("sign") == "-" else moment - zone), short_year)
