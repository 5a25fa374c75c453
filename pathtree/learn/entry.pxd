from pathtree.native cimport Int

cdef inline Int packed(Int code, Int label, Int row) noexcept nogil: return code << 36 | label << 26 | row
cdef inline Int code_of(Int entry) noexcept nogil: return entry >> 36
cdef inline Int cell_of(Int entry) noexcept nogil: return entry >> 26
cdef inline Int label_of(Int entry) noexcept nogil: return entry >> 26 & 1023
cdef inline Int row_of(Int entry) noexcept nogil: return entry & 0x3FFFFFF
cdef inline Int units_in(double weight, double units_in_one) noexcept nogil: return max(<Int> (weight * units_in_one + 0.5), 1)
