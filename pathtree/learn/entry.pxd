from pathtree.native cimport Int

cdef inline Int packed(Int code, Int label, Int row) noexcept nogil: return code << 36 | label << 26 | row
cdef inline Int code_of(Int entry) noexcept nogil: return entry >> 36
cdef inline Int cell_of(Int entry) noexcept nogil: return entry >> 26
cdef inline Int label_of(Int entry) noexcept nogil: return entry >> 26 & 1023
cdef inline Int row_of(Int entry) noexcept nogil: return entry & 0x3FFFFFF

cdef inline double rounded(double weight, double scale) noexcept nogil:
    return max(weight + scale - scale, scale / 4503599627370496.0)
