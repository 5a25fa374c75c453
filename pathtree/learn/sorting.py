"""Sort a node's rows by each column, once. Its children inherit the order."""

from __future__ import annotations

import numpy as np

from .. import native
from ..buffers import Floats, Ints
from ..data.columns import Array
from ..errors import InputError
from . import entry

try:
    import cython
except ImportError:
    from .. import native as cython


def list_rows(labels: Array, classes: int, out: Array) -> None:
    """Fill `out` with an entry for each row, by label."""
    if len(labels) != len(out) or len(out) > entry.MOST_ROWS or classes > 1024:
        raise InputError("There are too many rows or classes.")
    own_labels = np.array(labels, np.int64)
    label, listed, rows = native.ints(own_labels), native.ints(out), len(out)
    counts = np.zeros(classes + 1, np.int64)
    start = native.ints(counts)
    for row in range(rows):
        if not 0 <= label[row] < classes:
            raise InputError(f"The label code {label[row]} is not that of a class.")
        start[label[row] + 1] += 1
    for code in range(classes):
        start[code + 1] += start[code]
    for row in range(rows):
        listed[start[label[row]]] = entry.packed(0, label[row], row)
        start[label[row]] += 1


def sort_column(values: Array, categories: int, by_label: Array, out: Array) -> None:
    """Fill `out` with the entries of `by_label`, coded and sorted. `categories` is -1 for a column of numbers."""
    rows = len(out)
    if values.shape != (rows,) or len(by_label) != rows or categories >= entry.MOST_ROWS:
        raise InputError("A column does not have one value for each row, or has too many categories.")
    if categories < 0:
        all_codes, categories = _ranks(np.ascontiguousarray(values, float))
    else:
        all_codes = values.astype(np.int64)
    counts = np.zeros(categories + 2, np.int64)
    codes, starts = native.ints(all_codes), native.ints(counts)
    listed, in_order = native.ints(by_label), native.ints(out)
    with cython.nogil:
        are_valid = _count(codes, rows, categories, starts)
        for index in range(rows if are_valid else 0):
            code = codes[entry.row_of(listed[index])] + 1
            in_order[starts[code]] = entry.packed(code, 0, 0) | listed[index]
            starts[code] += 1
    if not are_valid:
        raise InputError("A column holds a code that is not that of a category.")


def _count(codes: Ints, rows: int, categories: int, starts: Ints) -> bool:
    """Find where the rows of each code will start, those without a value (-1) coming first."""
    for row in range(rows):
        if not -1 <= codes[row] < categories:
            return False
        starts[codes[row] + 2] += 1
    for code in range(categories):
        starts[code + 1] += starts[code]
    return True


def _ranks(values: Array) -> tuple[Array, int]:
    """Each number's place among the distinct ones, or -1 for NaN, and how many are distinct.

    Sorting the numbers and searching them is quicker than argsort where many are equal, as in real tables.
    """
    ascending, found = values.copy(), np.empty(len(values), np.int64)
    ascending.sort()
    numbers, distinct = native.floats(values.view(float)), native.floats(ascending.view(float))
    ranks, rows, count = native.ints(found), len(values), 0
    with cython.nogil:
        previous = distinct[rows - 1] if rows else 0.0
        for row in range(rows):
            number = distinct[row]
            distinct[count] = number
            count += (row == 0 or number != previous) and number == number
            previous = number
        _search(numbers, rows, distinct, count, ranks)
    return found, count


def _search(numbers: Floats, rows: int, distinct: Floats, count: int, ranks: Ints) -> None:
    """A binary search for every number at once, so that the processor need not wait for one number's next step."""
    for row in range(rows):
        ranks[row] = 0
    while count > 1:
        half = count >> 1
        for row in range(rows):
            ranks[row] += half * (distinct[ranks[row] + half] <= numbers[row])
        count -= half
    for row in range(rows):
        ranks[row] -= numbers[row] != numbers[row]
