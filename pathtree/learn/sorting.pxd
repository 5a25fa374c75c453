cimport cython
from pathtree cimport native
from pathtree.buffers cimport Buffers
from pathtree.learn cimport entry
from pathtree.native cimport Int

@cython.locals(work=Buffers)
cpdef list_rows(labels, Int classes, out)
@cython.locals(rows=Int, width=Int)
cpdef fill_slots(values, Int categories, Int first_slot, slots, Int place)

@cython.final
cdef class Sorter(Buffers):
    cdef Int rows
    cdef (Int*) by_label, codes, starts
    @cython.locals(are_valid=bint)
    cpdef sort(self, values, Int categories, out)
    cdef bint _counting_sort(self, Int categories, Int* in_order) noexcept nogil
    @cython.locals(count=Int)
    cdef Int _rank(self, values, room) except -1
    cdef void _search(self, double* numbers, double* distinct, Int count) noexcept nogil
