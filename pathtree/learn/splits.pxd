cimport cython
from libc cimport math
from pathtree cimport native
from pathtree.buffers cimport Buffers
from pathtree.learn cimport entry
from pathtree.learn.counts cimport CountTable
from pathtree.learn.walk cimport Walk
from pathtree.native cimport Int
from pathtree.table cimport passes

cdef double EPSILON, TIE, NOT_ALLOWED
cdef Int MOST_VALUES_FOR_ALL_SUBSETS

cdef double x_log_x(double weight) noexcept nogil
cdef double class_term(Int units, double unit, bint by_gini, double* table) noexcept nogil
cdef double impurity(Int units, double unit, double class_terms, bint by_gini, double* table) noexcept nogil

@cython.final
cdef class Splitter(Buffers):
    cdef Walk walk
    cdef CountTable counts
    cdef bint by_gini, by_ratio, cuts_by_ratio, in_two_sets, keeps_off_ends, pays_penalty
    cdef readonly Int candidates, values
    cdef Int class_count, cells, candidate_room, value_room, known, missing, low
    cdef double min_leaf, unit, best_score, known_terms, known_impurity
    cdef (Int*) is_categorical, tried, is_offer, best, cell, first_cell, is_low, order
    cdef (Int*) units_up_to, known_by_class, low_by_class
    cdef (double*) gain, penalty, split_info, score, least, logs, candidate_score, class_share, low_term, high_term
    cdef int _room_for_candidates(self, Int count) except -1 with gil
    cdef int _room_for_values(self, Int count) except -1 with gil
    cdef bint score_column(self, Int column) except -1 nogil
    cdef bint _count(self, Int column) noexcept nogil
    cdef inline Int _cell_units(self, Int index) noexcept nogil
    cdef inline double _term(self, Int units) noexcept nogil
    cdef inline double _impurity(self, Int units, double class_terms) noexcept nogil
    cdef inline double _split_info(self, double branch_terms) noexcept nogil
    cdef inline double _ratio(self, double decrease, double branch_terms) noexcept nogil
    cdef inline double _sides(self, Int low) noexcept nogil
    cdef double _sum_of_high_terms(self) noexcept nogil
    cdef Int _fewest_units(self, double least) noexcept nogil
    cdef void _keep(self, Int column, double decrease, double branch_terms) noexcept nogil
    cdef void _keep_sides(self, Int column, double score, Int low) noexcept nogil
    @cython.locals(large_enough=Int)
    cdef void _each_value(self, Int column) noexcept nogil
    @cython.locals(lowest=Int)
    cdef void _cut(self, Int column) noexcept nogil
    @cython.locals(by_gini=bint, tried=Int, add_up_below=Int)
    cdef Int _score_cuts(self, Int fewest) noexcept nogil
    cdef int _two_sets(self, Int column) except -1 nogil
    cdef int _list_values(self) except -1 nogil
    cdef int _next_subset(self, Int candidate) except -1 nogil
    cdef int _make_subset(self, Int candidate) except -1 nogil
    cdef int _order_by_share(self, Int label) except -1 with gil
    cdef void _move(self, Int value, bint to_low) noexcept nogil
    cdef double _score_subset(self) noexcept nogil
    cdef int recall(self, Int column, Int candidate) except -1 nogil
    cdef Int code_of_value(self, Int value) noexcept nogil
