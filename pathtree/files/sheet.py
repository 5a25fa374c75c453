"""A data file's columns as they were found, and the options that say how to read them."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ..data.cells import Cells
from ..data.columns import column_position, default_names
from ..errors import InputError

Row = Sequence[str]
Names = Sequence[str | int] | str | int

# The curly quotes and the dashes that editors and phones put in place of what was typed.
_AS_TYPED = str.maketrans("\u2018\u2019\u201a\u201c\u201d\u201e\u2010\u2013\u2014\u2212", "'''\"\"\"----")


@dataclass(frozen=True)
class ReadOptions:
    """Each option settles something that a file can leave ambiguous. None means: work it out, or stop and ask."""

    encoding: str = "utf-8"
    delimiter: str | None = None
    header: bool | None = None
    skip: int = 0
    decimal: str | None = None
    dates: str | None = None
    merge_case: Names = ()
    keep_case: Names = ()
    sheet: str | None = None
    variables: Sequence[str] | str = ()

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        if self.skip < 0:
            raise InputError(f"skip must be a number of rows, not {self.skip}.")
        if self.dates not in (None, "dmy", "mdy"):
            raise InputError(f"dates must be 'dmy' or 'mdy', not {self.dates!r}.")
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n\0'):
            raise InputError(f"delimiter must be one character, not {self.delimiter!r}.")


@dataclass(frozen=True)
class Hints:
    """Column names and cell values that the caller expects, folded. They help to tell a header from data."""

    names: frozenset[str] = frozenset()
    values: frozenset[str] = frozenset()


@dataclass(eq=False)
class Sheet:
    """A column is text, or Cells where the format or a quick parse has already settled its kind.

    `row_number` gives the row in the file, from 1, of a data row. `notes` say what was left out.
    `parsed_marks` are the decimal marks that columns showed before a quick parse took their text away.
    """

    header: list[str] | None
    columns: list[Sequence[str] | Cells]
    rows: int
    row_number: Callable[[int], int] = lambda row: row + 1
    delimiter: str = ""
    notes: list[str] = field(default_factory=list)
    parsed_marks: set[str] = field(default_factory=set)
    unnamed: set[int] = field(default_factory=set)
    numerical_cols: list[int] | None = None

    @property
    def names(self) -> list[str]:
        return self.header or default_names(len(self.columns))

    def find(self, wanted: str | int) -> int:
        """A column by its name in any letter case, or by its position from 0."""
        if isinstance(wanted, str) and wanted not in self.names:
            alike = [index for index, name in enumerate(self.names) if folded(name) == folded(wanted)]
            if len(alike) == 1:
                return alike[0]
            if wanted.isdecimal() and len(wanted) < 10:
                wanted = int(wanted)
        return column_position(wanted, self.names)

    def find_all(self, wanted: Names | None) -> set[int]:
        """As `find`; a text that is no column's name may list several, separated by commas."""
        found: set[int] = set()
        for item in [wanted] if isinstance(wanted, str | int) else wanted or ():
            is_list = isinstance(item, str) and folded(item) not in map(folded, self.names)
            found.update(map(self.find, str(item).split(",")) if is_list else [self.find(item)])
        return found


def tidy(cell: str) -> str:
    """Without stray spaces, visible or not, and with accents composed."""
    cell = cell.strip()
    return cell if cell.isascii() else unicodedata.normalize("NFC", cell.strip("\ufeff\u200b").strip())


def folded(cell: str) -> str:
    """Alike for spellings that differ only in letter case, spacing, letter width, typography or a final stop."""
    cell = tidy(cell)
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(_AS_TYPED)
    return " ".join(cell.casefold().split()).removesuffix(".")
