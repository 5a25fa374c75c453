"""How a model's data was read, so that later files are read in the same way."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

DECIMAL_MARKS = (".", ",")
DATE_ORDERS = ("dmy", "mdy", "ymd")


@dataclass(frozen=True)
class Reading:
    """What a later file may leave open. The kinds and the categories are in the model's columns.

    Members that are empty or zero say nothing. `keep_case`, `per_cent` and `from_version_1` hold positions among
    the model's columns; `places` and `target_place` hold positions in the file, which had `width` columns.
    """

    delimiter: str = ""
    decimal: str = ""
    dates: str = ""
    missing: tuple[str, ...] = ()
    keep_case: tuple[int, ...] = ()
    width: int = 0
    places: tuple[int, ...] = ()
    target_place: int = 0
    # The tested columns of a model in JSON version 1, which may have learnt 85% as 85, and the year 50 as 2050.
    from_version_1: tuple[int, ...] = ()
    per_cent: tuple[int, ...] = ()

    def is_sound(self, columns: int) -> bool:
        """Whether it could be that of a model with this many columns."""

        def are_below(positions: Sequence[int], limit: int) -> bool:
            return all(type(position) is int and 0 <= position < limit for position in positions)

        layout = (*self.places, self.target_place) if self.width else self.places
        return (
            self.decimal in ("", *DECIMAL_MARKS)
            and self.dates in ("", *DATE_ORDERS)
            and all(isinstance(word, str) for word in self.missing)
            and are_below(self.keep_case + self.from_version_1 + self.per_cent, columns)
            and are_below(layout, self.width)
            and len(set(layout)) == len(layout) == (columns + 1 if self.width else 0)
        )


def common_reading(a: Reading | None, b: Reading | None, places_of_b: Sequence[int]) -> Reading:
    """One reading for two models, whose columns are those of `a` and then the rest of `b`'s.

    `places_of_b` says where each column of `b` stands among them. What the two disagree on is left open.
    """
    a, b = a or Reading(), b or Reading()

    def agreed(first: str, second: str) -> str:
        return "" if first and second and first != second else first or second

    def either(of_a: Sequence[int], of_b: Sequence[int]) -> tuple[int, ...]:
        return tuple(sorted({*of_a, *(places_of_b[index] for index in of_b)}))

    place_of = dict(enumerate(a.places)) | dict(zip(places_of_b, b.places))
    places = tuple(place for _, place in sorted(place_of.items()))
    layouts = {(reading.width, reading.target_place) for reading in (a, b) if reading.width}
    is_one_layout = len(layouts) == 1 and places[: len(a.places)] == a.places and len(set(places)) == len(places)
    width, target_place = layouts.pop() if is_one_layout else (0, 0)
    return Reading(
        agreed(a.delimiter, b.delimiter),
        agreed(a.decimal, b.decimal),
        agreed(a.dates, b.dates),
        tuple(dict.fromkeys(a.missing + b.missing)),
        either(a.keep_case, b.keep_case),
        width,
        places if width else (),
        target_place,
        either(a.from_version_1, b.from_version_1),
        either(a.per_cent, b.per_cent),
    )
