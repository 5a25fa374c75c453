cimport cython
from pathtree cimport native
from pathtree.buffers cimport Buffers
from pathtree.native cimport Int
from pathtree.table cimport passes

cdef double EPSILON

@cython.final
cdef class Router(Buffers):
    cdef readonly Int width, nodes, classes
    cdef bint divides
    cdef (Int*) place, label, is_categorical, first_child, following, first_code, child
    cdef (double*) cut, code, share, votes, all_votes
    cdef inline Int child_for_category(self, Int node, double code) noexcept nogil

@cython.final
cdef class Block(Buffers):
    cdef Router router
    cdef readonly Int together
    cdef Int rows, row_step, column_step, room
    cdef bint is_single
    cdef float* singles
    cdef (double*) doubles, share, values
    cdef (Int*) row, node, moving
    cdef int _make_room(self, Int pieces) except -1 with gil
    cdef inline double _value(self, Int row, Int node) noexcept nogil
    cdef Int _send(self, Int first_row, Int rows) except -1 nogil
    @cython.locals(still_moving=Int, count=Int, child=Int)
    cdef void _descend(self, Int first, Int end) noexcept nogil
    cdef Int _divide(self, Int first, Int end) except -1 nogil
    cdef void _blend(self, Int first_row, Int rows, Int pieces, double* blends) noexcept nogil
    cdef Int _answer(self, Int first_row, double* blends) except -1 nogil
    cpdef labels(self)
    @cython.locals(classes=Int)
    cpdef probabilities(self, node_probabilities, out)
