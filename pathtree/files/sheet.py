"""A data file's columns as they were found, and the options that say how to read them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ..data.cells import Cells
from ..data.columns import column_position, default_names
from ..data.matching import match_names
from ..data.reading import DATE_ORDERS, DECIMAL_MARKS
from ..errors import InputError

Row = Sequence[str]
Names = Sequence[str | int] | str | int


@dataclass(frozen=True)
class ReadOptions:
    """Each option settles something that a file can leave ambiguous. None means: work it out, or stop and ask."""

    categorical: Names | None = None
    ignore: Names | None = None
    encoding: str = "utf-8"
    delimiter: str | None = None
    header: bool | None = None
    skip: int = 0
    decimal: str | None = None
    dates: str | None = None
    missing: Names = ()
    merge_case: Names = ()
    keep_case: Names = ()
    sheet: str | None = None
    variables: Sequence[str] | str = ()

    def __post_init__(self) -> None:
        if self.decimal not in (None, *DECIMAL_MARKS):
            raise InputError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        if self.skip < 0:
            raise InputError(f"skip must be a number of rows, not {self.skip}.")
        if self.dates not in (None, *DATE_ORDERS):
            raise InputError(f"dates must be 'dmy', 'mdy' or 'ymd', not {self.dates!r}.")
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n\0'):
            raise InputError(f"delimiter must be one character, not {self.delimiter!r}.")

    def for_another_file(self) -> ReadOptions:
        """Without the options that describe one file's rows and columns."""
        return ReadOptions(None, None, self.encoding, self.delimiter, decimal=self.decimal, dates=self.dates)


@dataclass(frozen=True)
class Hints:
    """Column names and cell values that the caller expects, folded. They help to tell a header from data.

    `by_position` means that no name would be checked, so a row of data that passed for a header would be lost.
    `as_text` holds the names or positions of columns that will be categories (-1 is the last); it only saves time.
    """

    names: frozenset[str] = frozenset()
    values: frozenset[str] = frozenset()
    by_position: bool = False
    as_text: frozenset[str] = frozenset()


@dataclass(eq=False)
class Sheet:
    """A column is text, or Cells where the format has already settled its kind.

    `row_number` gives the row in the file, from 1, of a data row. `cautions` say what was skipped or assumed, and
    `notes` say the rest. The format itself may show a decimal mark (`marks`) or a marker of `missing` values,
    or say that the last column holds the labels (`is_labelled`).
    """

    header: list[str] | None
    columns: list[Sequence[str] | Cells]
    rows: int
    row_number: Callable[[int], int] = lambda row: row + 1
    delimiter: str = ""
    notes: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)
    missing: tuple[str, ...] = ()
    unnamed: set[int] = field(default_factory=set)
    ends_in_delimiter: bool = False
    is_labelled: bool = False
    numerical_cols: list[int] | None = None

    def __post_init__(self) -> None:
        self.names = self.header or default_names(len(self.columns))

    def find(self, wanted: str | int) -> int:
        """A column by its name in any letter case, or by its position from 0."""
        if isinstance(wanted, str) and (found := match_names([wanted], self.names)[0]) is not None:
            return found
        is_position = isinstance(wanted, str) and wanted.strip().isdecimal() and len(wanted) < 10
        return column_position(int(wanted) if is_position else wanted, self.names)

    def find_all(self, wanted: Names | None) -> set[int]:
        """As `find`. A text that is no column's name may be "all", or list several, separated by commas."""
        found: set[int] = set()
        for item in listed(wanted):
            if not isinstance(item, str) or match_names([item], self.names) != [None]:
                found.add(self.find(item))
            else:
                found.update(range(len(self.names)) if item == "all" else map(self.find, item.split(",")))
        return found


def listed(items: Names | None) -> Sequence[str | int]:
    return [items] if isinstance(items, str | int | float) else () if items is None else items
