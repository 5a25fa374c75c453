cimport cython
from pathtree cimport native
from pathtree.buffers cimport Buffers
from pathtree.learn cimport entry
from pathtree.learn.walk cimport Walk
from pathtree.native cimport Int

@cython.final
cdef class CountTable(Buffers):
    cdef Walk walk
    cdef Int cells, known, missing, width, slot_count
    cdef (Int*) cell, units_up_to, known_by_class, slots, place, first_slot, open_places, tally
    @cython.locals(open_count=Int)
    cdef void begin_node(self) noexcept nogil
    cdef bint count(self, Int column) noexcept nogil
    @cython.locals(cells=Int, known=Int)
    cdef void _read_tally(self, Int place) noexcept nogil
    @cython.locals(cells=Int, known=Int)
    cdef void _read_sorted(self, Int column) noexcept nogil
    cdef void send_rows(self, Int column, Int* branch_of_code) noexcept nogil
