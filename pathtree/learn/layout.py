"""How the hot loops hold each column: sorted, or as codes to be tallied where it has only a few categories.

On real tables of such columns, tallying at each node is about twice as quick as keeping them sorted.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..data.columns import Array
from ..threads import run_all, thread_count
from .sorting import Sorter, fill_slots, list_rows

MOST_CATEGORIES_TALLIED = 32
_ENTRIES_WORTH_THREADS = 100_000


class Layout(NamedTuple):
    """Column j is sorted in list `list_of[j]` or, if that is 0, tallied from column `place[j]` of `slots`.

    The tallied column p has a slot for missing values, `first_slot[p]`, and then one for each category.
    """

    list_of: list[int]
    place: list[int]
    first_slot: list[int]
    slots: Array


def laid_out(
    values: Callable[[int], Array], categories: Sequence[int], labels: Array, classes: int
) -> tuple[Array, Layout]:
    """The lists of entries, and the layout. `categories` is -1 for a column of numbers."""
    tallied: list[int] = []
    in_lists: list[int] = []
    rows, first_slot = len(labels), [0]
    list_of, place = [0] * len(categories), [0] * len(categories)
    for column, count in enumerate(categories):
        if 0 <= count <= MOST_CATEGORIES_TALLIED:
            place[column] = len(tallied)
            tallied.append(column)
            first_slot.append(first_slot[-1] + count + 1)
        else:
            in_lists.append(column)
            list_of[column] = len(in_lists)
    lists, slots = np.empty((1 + len(in_lists), rows), np.int64), np.empty((rows, len(tallied)), np.int64)
    list_rows(labels, classes, lists[0])
    for column in tallied:
        fill_slots(values(column), categories[column], first_slot[place[column]], slots, place[column])
    threads = thread_count() if lists.size > _ENTRIES_WORTH_THREADS else 1

    def sort_some(first: int) -> None:
        sorter = Sorter(lists[0])
        for column in in_lists[first::threads]:
            sorter.sort(values(column), categories[column], lists[list_of[column]])

    run_all(sort_some, range(min(threads, len(in_lists))), lists.size * 10)
    return lists, Layout(list_of, place, first_slot, slots)
