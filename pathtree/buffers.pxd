from pathtree cimport native
from pathtree.native cimport Int

cdef object _INT, _FLOAT, _empty

cdef class Buffers:
    cdef readonly dict arrays
    cdef Int* ints(self, name, Int size) except? NULL
    cdef double* floats(self, name, Int size) except? NULL
    cdef Int* ints_from(self, name, values) except? NULL
    cdef double* floats_from(self, name, values) except? NULL
    cdef _allocated(self, name, Int size, dtype)
