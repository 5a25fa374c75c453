"""Sort a node's rows by each column, once. Its children inherit the order."""

from __future__ import annotations

import numpy as np

from .. import native
from ..buffers import Buffers, Floats, Ints
from ..data.columns import Array
from ..errors import InputError
from . import entry

try:
    import cython
except ImportError:
    from .. import native as cython


def list_rows(labels: Array, classes: int, out: Array) -> None:
    """Fill `out` with an entry for each row, by label."""
    if labels.shape != out.shape or len(out) > entry.MOST_ROWS or classes > entry.MOST_CLASSES:
        raise InputError("There are too many rows or classes.")
    work, listed, rows = Buffers(), native.ints(out), len(out)
    label, start = work.ints_from("label", labels), work.ints("start", classes + 1)
    for row in range(rows):
        if not 0 <= label[row] < classes:
            raise InputError(f"The label code {label[row]} is not that of a class.")
        start[label[row] + 1] += 1
    for code in range(classes):
        start[code + 1] += start[code]
    for row in range(rows):
        listed[start[label[row]]] = entry.packed(0, label[row], row)
        start[label[row]] += 1


def fill_slots(values: Array, categories: int, first_slot: int, slots: Array, place: int) -> None:
    """Write one column of `slots`, for a column that is tallied and not sorted."""
    rows, width = slots.shape
    own_codes = values.astype(np.int64)
    if len(values) != rows or values.ndim != 1 or not 0 <= place < width:
        raise InputError("A column does not have one value for each row.")
    codes, out = native.ints(own_codes), native.ints(slots.ravel())
    for row in range(rows):
        if not -1 <= codes[row] < categories:
            raise InputError("A column holds a code that is not that of a category.")
        out[row * width + place] = first_slot + 1 + codes[row]


class Sorter(Buffers):
    """Sorts the entries of `list_rows` by one column after another."""

    def __init__(self, by_label: Array) -> None:
        Buffers.__init__(self)
        self.owned["by_label"], self.by_label, self.rows = by_label, native.ints(by_label), len(by_label)
        self.codes, self.starts = self.ints("codes", self.rows), self.ints("starts", 2)

    def sort(self, values: Array, categories: int, out: Array) -> None:
        """Fill `out`. `categories` is -1 for a column of numbers."""
        if values.shape != out.shape or len(out) != self.rows or categories >= entry.MOST_ROWS:
            raise InputError("A column does not have one value for each row, or has too many categories.")
        if categories < 0:
            categories = self._rank(values, out.view(np.float64))
        else:
            self.array("codes")[:] = values
        if len(self.owned["starts"]) < categories + 2:
            self.starts = self.ints("starts", categories + 2)
        in_order = native.ints(out)
        with cython.nogil:
            are_valid = self._counting_sort(categories, in_order)
        if not are_valid:
            raise InputError("A column holds a code that is not that of a category.")

    def _counting_sort(self, categories: int, in_order: Ints) -> bool:
        """The rows without a value, whose code is -1, come first."""
        codes, starts, by_label = self.codes, self.starts, self.by_label
        for code in range(categories + 2):
            starts[code] = 0
        for row in range(self.rows):
            if not -1 <= codes[row] < categories:
                return False
            starts[codes[row] + 2] += 1
        for code in range(categories):
            starts[code + 1] += starts[code]
        for index in range(self.rows):
            code = codes[entry.row_of(by_label[index])] + 1
            in_order[starts[code]] = entry.packed(code, 0, 0) | by_label[index]
            starts[code] += 1
        return True

    def _rank(self, values: Array, room: Array) -> int:
        """Code each number by its place among the distinct ones, and NaN as -1. Returns how many are distinct.

        Sorting the numbers and searching them is quicker than argsort where many are equal, as in real tables.
        """
        own_numbers = values.astype(np.float64)
        room[:] = own_numbers
        room.sort()
        numbers, distinct, count, previous = native.floats(own_numbers), native.floats(room), 0, 0.0
        with cython.nogil:
            for row in range(self.rows):
                number = distinct[row]
                distinct[count] = number
                count += ((row == 0) | (number != previous)) & (number == number)
                previous = number
            self._search(numbers, distinct, count)
        return count

    def _search(self, numbers: Floats, distinct: Floats, count: int) -> None:
        """A binary search for all the numbers in step, so that the processor need not wait for any one of them."""
        ranks, rows = self.codes, self.rows
        for row in range(rows):
            ranks[row] = 0
        while count > 1:
            half = count >> 1
            for row in range(rows):
                ranks[row] += half * (distinct[ranks[row] + half] <= numbers[row])
            count -= half
        for row in range(rows):
            ranks[row] -= numbers[row] != numbers[row]
