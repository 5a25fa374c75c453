# The address of a contiguous array. Whoever takes it must keep the array alive.
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer

# The loops index arrays of int64, so they are compiled only where this type has 64 bits.
ctypedef Py_ssize_t Int

cdef inline void* address(array, size_t item_size) except? NULL:
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)
    cdef void* start = view.buf
    cdef bint fits = <size_t> view.itemsize == item_size
    PyBuffer_Release(&view)
    if not fits:
        raise TypeError("The array has items of another size.")
    return start

cdef inline Int* ints(array) except? NULL:
    return <Int*> address(array, sizeof(Int))

cdef inline double* floats(array) except? NULL:
    return <double*> address(array, sizeof(double))

cdef inline float* singles(array) except? NULL:
    return <float*> address(array, sizeof(float))

cdef inline Int as_int(double number) noexcept nogil:
    return <Int> number
