cimport cython
from pathtree cimport native
from pathtree.buffers cimport Buffers
from pathtree.learn cimport entry
from pathtree.native cimport Int

cdef double EPSILON

cdef double _units_for(double weight, double fewest) noexcept nogil

@cython.final
cdef class Walk(Buffers):
    cdef public object checkpoint
    cdef readonly object layout
    cdef bint comes_back
    cdef readonly Int columns, classes, depth, present_count
    cdef Int lists, steps, steps_between_checkpoints, room, depths, branch_room, missing_room
    cdef readonly double total, majority_weight, errors
    cdef (Int*) entries, spare, cursor, branch_of, present, closed_at, list_of
    cdef (Int*) node, start, stride, size, top, is_unweighted, are_columns_distributed
    cdef (Int*) first_branch, branches, heaviest, visited, first_missing
    cdef (Int*) branch_code, branch_node, branch_start, branch_size
    cdef (double*) weight, class_weight, branch_share, missing_weight, units_in_one, node_weight
    cdef int _room_for_depth(self, Int depths) except -1 with gil
    cdef int _room_for_branches(self, Int count) except -1 with gil
    cdef int _room_for_missing(self, Int count) except -1 with gil
    cdef int _room_for_entries(self, Int count) except -1 with gil
    cdef int spend(self, Int steps) except -1 nogil
    cdef int _pause(self) except -1 with gil
    cdef Int column_start(self, Int column) noexcept nogil
    cdef bint is_open(self, Int column) noexcept nogil
    cdef void close_below(self, Int column, bint is_closed) noexcept nogil
    cdef double unit(self) noexcept nogil
    cdef inline Int _units_of(self, Int row) noexcept nogil
    @cython.locals(units=Int)
    cdef void weigh(self) noexcept nogil
    cdef void add_weight(self, Int label, double weight) noexcept nogil
    cdef void clear_branches(self) noexcept nogil
    cdef Int add_branch(self, Int code, Int node) except -1 nogil
    @cython.locals(is_later=bint)
    cdef int distribute(self) except -1 nogil
    cdef void _weigh_branches(self, Int missing, Int end) noexcept nogil
    @cython.locals(is_kept=Int, kept=Int, aside=Int)
    cdef void _rearrange(self, Int depth, Int start) noexcept nogil
    cdef bint go_down(self) except -1 nogil
    cdef Int _branch_at(self, Int depth) noexcept nogil
    cdef int _enter(self, Int branch) except -1 nogil
    cdef void _weigh_missing(self, double share) noexcept nogil
    @cython.locals(own=Int, out=Int)
    cdef void _merge(self, Int parent, Int branch, Int number) noexcept nogil
    cdef int bring_columns(self) except -1 nogil
    cdef bint go_up(self) noexcept nogil
    @cython.locals(copy=Walk)
    cdef Walk detached(self)
