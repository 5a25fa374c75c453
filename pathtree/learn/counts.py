"""A column's count table at the node at hand: the weight of each class at each value."""

from __future__ import annotations

from .. import native
from ..buffers import Buffers, Ints
from . import entry
from .walk import Walk


class CountTable(Buffers):
    """The non-empty cells, from 1, by value and then by class. Rows with a missing value are in none of them.

    `cell[i]` is an entry with the code and label of cell i, and `units_up_to[i]` the weight of cells 1 to i.
    Weights are in the node's units; `known` and `missing` add up to all of it.
    """

    def __init__(self, walk: Walk) -> None:
        Buffers.__init__(self)
        self.walk, layout = walk, walk.layout
        self.cell, self.units_up_to = self.walk.spare, self.ints("units_up_to", self.walk.size[0] + 2)
        self.known_by_class = self.ints("known_by_class", walk.classes)
        self.slots, self.width = native.ints(layout.slots.ravel()), layout.slots.shape[1]
        self.place, self.first_slot = self.ints_from("place", layout.place), self.ints_from("first", layout.first_slot)
        self.slot_count = self.first_slot[self.width]
        self.open_places = self.ints("open_places", self.width)
        self.tally = self.ints("tally", walk.classes * self.slot_count)

    def begin_node(self) -> None:
        """Tally the open columns that have few categories, in one pass over the rows."""
        slots, tally, width, slot_count, places = self.slots, self.tally, self.width, self.slot_count, self.open_places
        open_count = 0
        for column in range(self.walk.columns):
            if not self.walk.list_of[column] and self.walk.is_open(column):
                places[open_count] = self.place[column]
                open_count += 1
        for index in range(self.walk.present_count):
            of_class = self.walk.present[index] * slot_count
            for slot in range(slot_count):
                tally[of_class + slot] = 0
        start, is_unweighted = self.walk.start[self.walk.depth], self.walk.is_unweighted[self.walk.depth]
        entries, weight_of, units_in_one = self.walk.entries, self.walk.weight, self.walk.units_in_one[self.walk.depth]
        for position in range(start, start + self.walk.size[self.walk.depth] if open_count else start):
            row, of_class = entry.row_of(entries[position]), entry.label_of(entries[position]) * slot_count
            units = 1 if is_unweighted else entry.units_in(weight_of[row], units_in_one)
            for index in range(open_count):
                tally[of_class + slots[row * width + places[index]]] += units

    def count(self, column: int) -> bool:
        """False if the column has fewer than two values here."""
        self.cells, self.known, self.units_up_to[0] = 0, 0, 0
        if self.walk.list_of[column]:
            self._read_sorted(column)
        else:
            self._read_tally(self.place[column])
        if not self.cells or entry.code_of(self.cell[1]) == entry.code_of(self.cell[self.cells]):
            return False
        unit = self.walk.unit()
        self.missing = native.as_int(self.walk.total / unit) - self.known
        for index in range(self.walk.present_count):
            label = self.walk.present[index]
            self.known_by_class[label] = 0 if self.missing else native.as_int(self.walk.class_weight[label] / unit)
        for index in range(1, self.cells + 1 if self.missing else 1):
            self.known_by_class[entry.label_of(self.cell[index])] += (
                self.units_up_to[index] - self.units_up_to[index - 1]
            )
        return True

    def _read_tally(self, place: int) -> None:
        cells, known, first = 0, 0, self.first_slot[place]
        for code in range(1, self.first_slot[place + 1] - first):
            for index in range(self.walk.present_count):
                label = self.walk.present[index]
                units = self.tally[label * self.slot_count + first + code]
                known += units
                self.cell[cells + 1], self.units_up_to[cells + 1] = entry.packed(code, label, 0), known
                cells += units > 0
        self.cells, self.known = cells, known

    def _read_sorted(self, column: int) -> None:
        """In a sorted list, each run of entries with one code and one label is a cell."""
        entries, weight_of, cell, units_up_to = self.walk.entries, self.walk.weight, self.cell, self.units_up_to
        is_unweighted, units_in_one = self.walk.is_unweighted[self.walk.depth], self.walk.units_in_one[self.walk.depth]
        start = self.walk.column_start(column)
        end, cells, known, previous = start + self.walk.size[self.walk.depth], 0, 0, 0
        while start < end and entry.code_of(entries[start]) == 0:
            start += 1
        if start < end and entry.code_of(entries[start]) != entry.code_of(entries[end - 1]):
            for position in range(start, end):
                item = entries[position]
                cells += entry.cell_of(item) != entry.cell_of(previous)
                known += 1 if is_unweighted else entry.units_in(weight_of[entry.row_of(item)], units_in_one)
                cell[cells], units_up_to[cells], previous = item, known, item
        self.cells, self.known = cells, known

    def send_rows(self, column: int, branch_of_code: Ints) -> None:
        """Write in `branch_of` the branch that each row's code in a categorical column leads to."""
        start, place = self.walk.column_start(column), self.place[column]
        for position in range(start, start + self.walk.size[self.walk.depth]):
            row, code = entry.row_of(self.walk.entries[position]), entry.code_of(self.walk.entries[position])
            if not self.walk.list_of[column]:
                code = self.slots[row * self.width + place] - self.first_slot[place]
            self.walk.branch_of[row] = branch_of_code[code]
