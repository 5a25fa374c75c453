"""An entry is one row in one column: a code, a label and the row's number, packed into one integer.

The code is 0 for a missing value, and otherwise counts the column's categories or distinct numbers from 1.
entry.pxd says the same in C, so that each hot loop has these inline.
"""

# A row's number and a code have 26 bits each, and a label has 10.
MOST_ROWS = 2**26 - 1
MOST_CLASSES = 1_000


def packed(code: int, label: int, row: int) -> int:
    return code << 36 | label << 26 | row


def code_of(entry: int) -> int:
    return entry >> 36


def cell_of(entry: int) -> int:
    """The code and the label together: a cell of the column's count table."""
    return entry >> 26


def label_of(entry: int) -> int:
    return entry >> 26 & 1023


def row_of(entry: int) -> int:
    return entry & 0x3FFFFFF


def units_in(weight: float, units_in_one: float) -> int:
    """A weight as a whole number of tiny units, at least one. These add up exactly, in any order."""
    return max(int(weight * units_in_one + 0.5), 1)
