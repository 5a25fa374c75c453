cimport cython
from pathtree.buffers cimport Buffers
from pathtree.learn cimport entry
from pathtree.learn.choice cimport NodeScorer
from pathtree.learn.nodes cimport Nodes
from pathtree.learn.rows cimport Rows
from pathtree.learn.splits cimport Splitter
from pathtree.native cimport Int

@cython.final
cdef class Grower(Buffers):
    cdef Rows rows
    cdef Nodes nodes
    cdef NodeScorer scorer
    cdef Splitter splitter
    cdef readonly double settled
    cdef bint uses_up_categories, uses_up_numbers
    cdef Int* branch_of_code
    cdef Int depth, shared, fewest_to_share, most_to_share
    cdef object algorithm, training, team, growers, grafts
    @cython.locals(column=Int)
    cdef int _visit(self) except -1 nogil
    @cython.locals(first_above=Int)
    cdef int _branch_at_cut(self, Int node, Int column) except -1 nogil
    @cython.locals(branch=Int)
    cdef int _branch_by_category(self, Int node, Int column) except -1 nogil
    @cython.locals(is_last=bint)
    cdef bint _is_worth_sharing(self) noexcept nogil
    cdef bint _share(self, Int node) except -1 with gil
