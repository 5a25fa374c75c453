"""A walk down a tree and back, with the rows of the node at hand. Rule 6: distribute them among its branches."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .. import native
from ..buffers import Buffers
from ..data.columns import Array
from ..table.constants import EPSILON
from . import entry
from .layout import Layout

# `checkpoint` reports progress and lets Ctrl-C through. This is about a hundredth of a second.
MOST_STEPS_BETWEEN_CHECKPOINTS = 2_000_000


def _units_for(weight: float, fewest: float) -> float:
    """The units in one: a power of two that brings this weight to about 2**51, which a float holds exactly."""
    units_in_one = fewest
    while 0 < weight * units_in_one < 1.7e15 and units_in_one < 1e300:  # no round total is near this edge
        units_in_one *= 2
    return units_in_one


class Walk(Buffers):
    """A node has lists of entries: list 0 is its rows by label, and list `list_of[j]` its rows sorted by column j.

    Distributing rearranges each list in place, keeping its order within each branch. With row c missing, and
    rows a, d and e in the heavier branch:

        a b c d e f   becomes   c | b f | a d e

    A child is then a part of its parent's lists. Only a child that also gets rows with a missing value needs
    lists of its own: here `b c f`, and later `a c d e`. These go on `top` of all the others in `entries`.

    Nothing recurses. Instead these are kept for each depth on the way to the node at hand:

        node                    its number in the tree that is being grown or pruned
        start, stride, size     its list i is the `size` entries from `start + i * stride`
        first_branch, branches  where its branches are in the `branch_...` arrays; the first is for missing values
        heaviest, visited       its heaviest branch (the last of equals), and how many branches have been entered
        first_missing           where `missing_weight` has the weights that its rows with a missing value came with
        is_unweighted           whether each of its rows weighs 1
        units_in_one            otherwise, weights are added up as whole numbers of tiny units, which is exact, so
                                that the order of the rows cannot change a sum

    A walk `comes_back` if it needs a node's rows again after its children, as pruning does.
    """

    def __init__(self, lists: Array, layout: Layout, classes: int, weights: Array, branch_of: Array) -> None:
        """`weights` and `branch_of` have an item for each row, and are written to."""
        Buffers.__init__(self)
        self.owned.update(entries=lists.ravel(), weight=weights, branch_of=branch_of)
        self.entries, self.room = native.ints(self.owned["entries"]), lists.size
        self.weight, self.branch_of = native.floats(weights), native.ints(branch_of)
        self.layout, self.list_of, self.lists = layout, self.ints_from("list_of", layout.list_of), len(lists)
        self.columns, self.classes, size = len(layout.list_of), classes, lists.shape[1]
        self.spare, self.closed_at = self.ints("spare", size + 2), self.ints("closed_at", self.columns)
        self.class_weight, self.present = self.floats("class_weight", classes), self.ints("present", classes)
        self._room_for_depth(32)
        self._room_for_branches(128)
        self._room_for_missing(256)
        self.checkpoint: Callable[[], object] = lambda: None
        self.steps_between_checkpoints = min(MOST_STEPS_BETWEEN_CHECKPOINTS, max(size * self.columns, 2_000))
        self.depth, self.steps, self.present_count, self.comes_back = 0, 0, 0, True
        self.stride[0], self.size[0], self.top[0], self.is_unweighted[0], total = size, size, lists.size, True, 0.0
        for index in range(self.size[0]):
            total += self.weight[entry.row_of(self.entries[index])]
            self.is_unweighted[0] &= self.weight[entry.row_of(self.entries[index])] == 1
        self.units_in_one[0] = _units_for(total, 2.0)

    def _room_for_depth(self, depths: int) -> int:
        self.depths, self.node = depths, self.ints("node", depths)
        self.start, self.stride = self.ints("start", depths), self.ints("stride", depths)
        self.size, self.top = self.ints("size", depths), self.ints("top", depths)
        self.first_branch, self.branches = self.ints("first_branch", depths), self.ints("branches", depths)
        self.heaviest, self.visited = self.ints("heaviest", depths), self.ints("visited", depths)
        self.first_missing, self.is_unweighted = self.ints("first_missing", depths), self.ints("is_unweighted", depths)
        self.are_columns_distributed = self.ints("are_columns_distributed", depths)
        self.units_in_one, self.node_weight = self.floats("units_in_one", depths), self.floats("node_weight", depths)
        return 0

    def _room_for_branches(self, count: int) -> int:
        self.branch_room, self.cursor = count, self.ints("cursor", count)
        self.branch_code, self.branch_node = self.ints("branch_code", count), self.ints("branch_node", count)
        self.branch_start, self.branch_size = self.ints("branch_start", count), self.ints("branch_size", count)
        self.branch_share = self.floats("branch_share", count)
        return 0

    def _room_for_missing(self, count: int) -> int:
        self.missing_room, self.missing_weight = count, self.floats("missing_weight", count)
        return 0

    def _room_for_entries(self, count: int) -> int:
        entries = np.empty(count, np.int64)
        entries[: self.room] = self.owned["entries"]
        self.owned["entries"], self.room, self.entries = entries, count, native.ints(entries)
        return 0

    def spend(self, steps: int) -> int:
        self.steps += steps
        if self.steps > self.steps_between_checkpoints:
            self._pause()
        return 0

    def _pause(self) -> int:
        self.steps = 0
        self.checkpoint()
        return 0

    def column_start(self, column: int) -> int:
        return self.start[self.depth] + self.list_of[column] * self.stride[self.depth]

    def is_open(self, column: int) -> bool:
        """A column is closed below a node that used it up, or in which it could divide nothing."""
        return not 0 < self.closed_at[column] <= self.depth + 1

    def close_below(self, column: int, is_closed: bool) -> None:
        self.closed_at[column] = self.depth + 2 if is_closed else 0

    def unit(self) -> float:
        """Where every row here weighs 1, so does the unit."""
        return 1.0 if self.is_unweighted[self.depth] else 1 / self.units_in_one[self.depth]

    def _units_of(self, row: int) -> int:
        return 1 if self.is_unweighted[self.depth] else entry.units_in(self.weight[row], self.units_in_one[self.depth])

    def weigh(self) -> None:
        """Find the node's `class_weight`, the classes that are `present`, its `total` weight and its `errors`."""
        for index in range(self.present_count):
            self.class_weight[self.present[index]] = 0.0
        self.present_count, self.total, self.majority_weight = 0, 0.0, 0.0
        position = self.start[self.depth]
        end = position + self.size[self.depth]
        while position < end:
            label, units = entry.label_of(self.entries[position]), 0
            while position < end and entry.label_of(self.entries[position]) == label:
                units += self._units_of(entry.row_of(self.entries[position]))
                position += 1
            self.add_weight(label, units * self.unit())

    def add_weight(self, label: int, weight: float) -> None:
        if self.class_weight[label] == 0 and weight > 0:
            self.present[self.present_count] = label
            self.present_count += 1
        self.class_weight[label] += weight
        self.total += weight
        self.majority_weight = max(self.majority_weight, self.class_weight[label])
        self.errors = self.total - self.majority_weight

    def clear_branches(self) -> None:
        """Branch 0 stands for the rows whose value is missing."""
        self.branches[self.depth], self.visited[self.depth] = 0, 0
        self.branch_size[self.first_branch[self.depth]] = 0

    def add_branch(self, code: int, node: int) -> int:
        """Its number, from 1, to be written in `branch_of` for each row that takes it."""
        self.branches[self.depth] += 1
        branch = self.first_branch[self.depth] + self.branches[self.depth]
        if branch + 2 > self.branch_room:
            self._room_for_branches(2 * branch + 2)
        self.branch_code[branch], self.branch_node[branch] = code, node
        return self.branches[self.depth]

    def distribute(self) -> int:
        """Find each branch's share of the known weight, and put the rows in the order of their branches."""
        depth = self.depth
        missing, start, size = self.first_branch[depth], self.start[depth], self.size[depth]
        end = missing + self.branches[depth] + 1
        self._weigh_branches(missing, end)
        known, largest, heaviest = 0.0, 0.0, missing
        for branch in range(missing + 1, end):
            known += self.branch_share[branch]
            largest = max(largest, self.branch_share[branch])
        for branch in range(missing + 1, end):
            is_later = heaviest == missing or self.branch_code[branch] > self.branch_code[heaviest]
            if is_later and self.branch_size[branch] and largest - self.branch_share[branch] < EPSILON:
                heaviest = branch
            self.branch_share[branch] = self.branch_share[branch] / known if known else 0.0
        self.node_weight[depth] = known + self.branch_share[missing]
        # The rows with a missing value come first, and the heaviest branch last.
        position = 0
        for branch in range(missing, end):
            if branch != heaviest:
                self.branch_start[branch] = position
                position += self.branch_size[branch]
        self.branch_start[heaviest], self.heaviest[depth] = position, heaviest
        self._rearrange(depth, start)
        self.are_columns_distributed[depth] = False
        if self.first_missing[depth] + self.branch_size[missing] > self.missing_room:
            self._room_for_missing(2 * (self.first_missing[depth] + self.branch_size[missing]))
        for index in range(self.branch_size[missing]):
            row = entry.row_of(self.entries[start + index])
            self.missing_weight[self.first_missing[depth] + index] = self.weight[row]
        return self.spend(size)

    def _weigh_branches(self, missing: int, end: int) -> None:
        """Count each branch's rows, and leave its weight in `branch_share`."""
        entries, branch_of, sizes, units = self.entries, self.branch_of, self.branch_size, self.cursor
        start, is_unweighted = self.start[self.depth], self.is_unweighted[self.depth]
        for branch in range(missing, end):
            sizes[branch], units[branch] = 0, 0
        for position in range(start, start + self.size[self.depth]):
            row = entry.row_of(entries[position])
            sizes[missing + branch_of[row]] += 1
            if not is_unweighted:
                units[missing + branch_of[row]] += self._units_of(row)
        for branch in range(missing, end):
            self.branch_share[branch] = sizes[branch] if is_unweighted else units[branch] * self.unit()

    def _rearrange(self, depth: int, start: int) -> None:
        """Put one list in the order of the branches, keeping its order within each."""
        entries, spare, branch_of, cursor = self.entries, self.spare, self.branch_of, self.cursor
        missing = self.first_branch[depth]
        heaviest, lighter = self.heaviest[depth] - missing, self.branch_start[self.heaviest[depth]]
        # The heaviest branch closes up at the end, and the others are set aside. Writing each entry to both
        # places, and keeping one, is twice as quick as choosing.
        kept, aside = start + self.size[depth] - 1, lighter
        for position in range(kept, start - 1, -1):
            item = entries[position]
            is_kept = branch_of[entry.row_of(item)] == heaviest
            entries[kept], spare[aside] = item, item
            kept, aside = kept - is_kept, aside - 1 + is_kept
        if self.branches[depth] == 2 and not self.branch_size[missing]:
            for index in range(lighter):
                entries[start + index] = spare[index + 1]
            return
        for branch in range(self.branches[depth] + 1):
            cursor[branch] = start + self.branch_start[missing + branch]
        for index in range(1, lighter + 1):
            branch = branch_of[entry.row_of(spare[index])]
            entries[cursor[branch]] = spare[index]
            cursor[branch] += 1

    def go_down(self) -> bool:
        """Enter the next branch that has rows. False if there is none left."""
        depth = self.depth
        while self.visited[depth] < self.branches[depth]:
            self.visited[depth] += 1
            if self.branch_size[self._branch_at(depth)]:
                self._enter(self._branch_at(depth))
                return True
        if self.comes_back:
            self._weigh_missing(1.0)
        return False

    def _branch_at(self, depth: int) -> int:
        """Where the node is not needed again, its heaviest branch is entered last, and can take over its lists."""
        first = self.first_branch[depth] + 1
        skipped = 0 if self.comes_back else self.heaviest[depth] + 1 - first
        return first + (self.visited[depth] - 1 + skipped) % self.branches[depth]

    def _enter(self, branch: int) -> int:
        parent, child = self.depth, self.depth + 1
        if child == self.depths:
            self._room_for_depth(2 * child)
        missing = self.branch_size[self.first_branch[parent]]
        shared = missing if self.branch_share[branch] > EPSILON else 0
        self.node[child], self.size[child] = self.branch_node[branch], self.branch_size[branch] + shared
        weight = self.branch_share[branch] * self.node_weight[parent]
        self.units_in_one[child] = _units_for(weight, self.units_in_one[parent])
        self.is_unweighted[child] = self.is_unweighted[parent] and not shared
        self.first_branch[child] = self.first_branch[parent] + self.branches[parent] + 1
        self.first_missing[child] = self.first_missing[parent] + missing
        if self.first_branch[child] + 2 > self.branch_room:
            self._room_for_branches(2 * self.first_branch[child] + 2)
        self.start[child], self.stride[child], self.top[child] = (
            self.start[parent],
            self.stride[parent],
            self.top[parent],
        )
        if not shared:
            self.start[child] += self.branch_start[branch]
        else:
            self._weigh_missing(self.branch_share[branch])
            if self.comes_back or branch != self.heaviest[parent]:
                self.start[child], self.stride[child] = self.top[parent], self.size[child]
                self.top[child] += self.size[child] * self.lists
                if self.top[child] > self.room:
                    self._room_for_entries(self.top[child] + (self.top[child] >> 2))
            self._merge(parent, branch, 0)
        self.depth = child
        self.clear_branches()
        return 0

    def _weigh_missing(self, share: float) -> None:
        """Give each row whose value is missing this share of the weight that it came with."""
        depth = self.depth
        for index in range(self.branch_size[self.first_branch[depth]]):
            weight = self.missing_weight[self.first_missing[depth] + index] * share
            self.weight[entry.row_of(self.entries[self.start[depth] + index])] = weight

    def _merge(self, parent: int, branch: int, number: int) -> None:
        """Make one of a child's lists from two sorted parts of its parent's: the missing rows and the branch's own."""
        entries, spare = self.entries, self.spare
        start, missing = self.start[parent] + number * self.stride[parent], self.branch_size[self.first_branch[parent]]
        for index in range(missing):
            spare[index] = entries[start + index]
        own = start + self.branch_start[branch]
        end, out = own + self.branch_size[branch], self.start[parent + 1] + number * self.stride[parent + 1]
        for index in range(missing):
            cell = entry.cell_of(spare[index])
            while own < end and entry.cell_of(entries[own]) < cell:
                entries[out] = entries[own]
                out, own = out + 1, own + 1
            entries[out] = spare[index]
            out += 1
        for index in range(end - own):
            entries[out + index] = entries[own + index]

    def bring_columns(self) -> int:
        """Bring the columns' lists down to this node. It is put off until now because a leaf does not need them."""
        if self.depth == 0:
            return 0
        parent = self.depth - 1
        branch = self._branch_at(parent)
        for column in range(self.columns):
            if self.list_of[column] and self.is_open(column):
                if not self.are_columns_distributed[parent]:
                    self._rearrange(parent, self.start[parent] + self.list_of[column] * self.stride[parent])
                if self.size[self.depth] > self.branch_size[branch]:
                    self._merge(parent, branch, self.list_of[column])
        self.are_columns_distributed[parent] = True
        return 0

    def go_up(self) -> bool:
        """False at the root."""
        if self.depth == 0:
            return False
        self.depth -= 1
        return True

    def close(self, column: int) -> None:
        """Close a column at the root, and everywhere below."""
        if 0 <= column < self.columns:
            self.closed_at[column] = 1

    def detached(self) -> Walk:
        """A copy whose root is the node at hand, for another thread."""
        starts = self.start[self.depth] + self.stride[self.depth] * np.arange(self.lists)
        lists = np.array([self.array("entries")[start : start + self.size[self.depth]] for start in starts])
        weights, branch_of = self.owned["weight"], self.owned["branch_of"]
        if not self.is_unweighted[self.depth]:  # then other nodes have shares of its rows
            weights, branch_of = weights.copy(), branch_of.copy()
        copy = Walk(lists, self.layout, self.classes, weights, branch_of)
        copy.units_in_one[0] = self.units_in_one[self.depth]
        for column in range(self.columns):
            if not self.is_open(column):
                copy.close(column)
        return copy

    def parts(self, branch_of_row: Array) -> dict[int, tuple[Array, Array]]:
        """The rows of the root that each branch gets, and their weights. A negative branch is a missing value."""
        numbers = {code: self.add_branch(code, code) for code in sorted(set(branch_of_row.tolist())) if code >= 0}
        self.array("branch_of")[:] = [numbers.get(code, 0) for code in branch_of_row.tolist()]
        self.distribute()
        found = {}
        while self.go_down():
            rows = np.sort(self.array("entries")[self.start[1] : self.start[1] + self.size[1]] & entry.MOST_ROWS)
            found[self.node[1]] = rows, self.array("weight")[rows]
            self.go_up()
        return found
