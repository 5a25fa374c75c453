cimport cython
from pathtree.buffers cimport Buffers
from pathtree.learn cimport entry
from pathtree.learn.choice cimport NodeScorer
from pathtree.learn.growing_tree cimport GrowingTree
from pathtree.learn.walk cimport Walk
from pathtree.learn.splits cimport Splitter
from pathtree.native cimport Int

@cython.final
cdef class Grower(Buffers):
    cdef Walk walk
    cdef GrowingTree tree
    cdef NodeScorer scorer
    cdef Splitter splitter
    cdef readonly double settled
    cdef bint uses_up_categories, uses_up_numbers
    cdef Int* branch_of_code
    cdef Int depth, handed_off, fewest_to_hand_off, most_to_hand_off
    cdef object algorithm, training, team, growers, grafts
    @cython.locals(column=Int)
    cdef int _visit(self) except -1 nogil
    @cython.locals(first_above=Int)
    cdef int _branch_at_cut(self, Int node, Int column) except -1 nogil
    @cython.locals(branch=Int)
    cdef int _branch_by_category(self, Int node, Int column) except -1 nogil
    @cython.locals(is_last=bint)
    cdef bint _is_worth_handing_off(self) noexcept nogil
    cdef bint _hand_off(self, Int node) except -1 with gil
