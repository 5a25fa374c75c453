cimport cython
from pathtree cimport native
from pathtree.buffers cimport Buffers
from pathtree.learn.walk cimport Walk
from pathtree.native cimport Int

cdef Int LEAF

@cython.final
cdef class GrowingTree(Buffers):
    cdef readonly Int count
    cdef Int room, weight_count, weight_room, also_count, also_room
    cdef (Int*) parent, branch, column, below, above, first_weight, end_weight, label, also_node, also_code
    cdef (double*) errors, weight
    cdef int _make_room(self, Int nodes, Int weights, Int alsos) except -1 with gil
    cdef Int add(self, Int parent, Int branch) except -1 nogil
    cdef int add_category(self, Int node, Int code) except -1 nogil
    cdef int _add_weight(self, Int label, double weight) except -1 nogil
    cdef int keep_weights(self, Int node, Walk walk) except -1 nogil
    cdef int graft(self, Int leaf, GrowingTree other) except -1
    cdef majority(self, Int node)
    cdef _weights(self, kept, Int classes)
