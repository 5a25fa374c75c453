cimport cython
from pathtree cimport native
from pathtree.buffers cimport Buffers
from pathtree.native cimport Int

cdef double EPSILON
cdef Int LEAF

cdef Int pick(double* scores, Int start, Int count, double tolerance) noexcept nogil

@cython.locals(rows=Int, classes=Int, row=Int)
cpdef majorities(class_weights)

@cython.locals(work=Buffers, count=Int, place=Int, reached=Int)
cpdef breadth_first(parents, branches, columns, thresholds)

@cython.locals(work=Buffers, count=Int, width=Int, node=Int)
cpdef sum_from_leaves(parents, values)
