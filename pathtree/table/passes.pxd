cimport cython
from pathtree cimport native
from pathtree.native cimport Int

cdef double EPSILON

cdef Int pick(double* scores, Int start, Int count, double tolerance) noexcept nogil

@cython.locals(rows=Int, classes=Int, row=Int)
cpdef majorities(class_weights)

@cython.locals(place=Int, reached=Int)
cpdef breadth_first(parents, branches)

@cython.locals(width=Int, node=Int)
cpdef add_to_parents(parents, values)
