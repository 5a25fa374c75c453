cimport cython
from pathtree.buffers cimport Buffers
from pathtree.learn.walk cimport Walk
from pathtree.learn.splits cimport Splitter
from pathtree.native cimport Int
from pathtree.table cimport passes

cdef double EPSILON, TIE
cdef Int NO_COLUMN, GO_ON, PURE, TOO_LIGHT, LIGHTER_THAN_A_ROW, TOO_DEEP

@cython.final
cdef class NodeScorer(Buffers):
    cdef readonly Walk walk
    cdef readonly Splitter splitter
    cdef readonly double average, tolerance
    cdef double min_leaf, least_weight, max_depth
    cdef bint above_average, shuns_identifiers
    cdef (Int*) is_many_valued, is_identifier
    cdef double* merit
    cpdef Int reason_to_stop(self) noexcept nogil
    cpdef Int score(self) except -2 nogil
    @cython.locals(may_win=bint, shuns_identifiers=bint)
    cdef Int _choose(self) noexcept nogil
    cdef bint _others_offer(self) noexcept nogil
    cdef inline double _net_gain(self, Int column) noexcept nogil
    @cython.locals(usual_sum=double, all_sum=double, usual_count=Int, all_count=Int)
    cdef double _average_gain(self) noexcept nogil
