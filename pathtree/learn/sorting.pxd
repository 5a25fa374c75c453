cimport cython
from pathtree cimport native
from pathtree.learn cimport entry
from pathtree.native cimport Int

cpdef list_rows(labels, Int classes, out)
@cython.locals(are_valid=bint)
cpdef sort_column(values, Int categories, by_label, out)
cdef bint _count(Int* codes, Int rows, Int categories, Int* starts) noexcept nogil
@cython.locals(count=Int)
cdef tuple _ranks(values)
cdef void _search(double* numbers, Int rows, double* distinct, Int count, Int* ranks) noexcept nogil
