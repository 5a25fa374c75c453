from pathtree cimport native
from pathtree.native cimport Int

cdef object _ONE_INT, _ONE_FLOAT

cdef class Buffers:
    cdef readonly dict owned
    cdef Int* ints(self, name, Int size) except? NULL
    cdef double* floats(self, name, Int size) except? NULL
    cdef Int* ints_from(self, name, values) except? NULL
    cdef double* floats_from(self, name, values) except? NULL
    cdef _allocated(self, name, Int size, one_item)
