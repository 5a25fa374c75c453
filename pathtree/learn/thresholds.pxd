cimport cython
from libc cimport math
from pathtree cimport native
from pathtree.buffers cimport Buffers
from pathtree.learn.growing_tree cimport GrowingTree
from pathtree.native cimport Int

@cython.final
cdef class Thresholds(Buffers):
    cdef object short_float
    cdef bint at_midpoint
    cdef Int count
    cdef double* ascending
    cpdef double between(self, double low, double high) except? -1
    @cython.locals(first=Int, end=Int)
    cdef double _largest_up_to(self, double limit) noexcept
    cdef double _short_midpoint(self, double low, double high) except? -1

cdef _place(GrowingTree tree, Int column, values, Thresholds thresholds, found)
cdef double _midpoint(double low, double high) noexcept
