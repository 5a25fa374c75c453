cimport cython
from libc cimport math
from pathtree cimport native
from pathtree.buffers cimport Buffers
from pathtree.learn cimport entry
from pathtree.learn.growing_tree cimport GrowingTree
from pathtree.learn.walk cimport Walk
from pathtree.native cimport Int

cdef double EPSILON, ALLOWANCE
cdef Int LEAF, NONE, COLLAPSE, MAKE_LEAF, RAISE, KEEP

cpdef collapse(GrowingTree tree, decisions)

@cython.final
cdef class Pruner(Buffers):
    cdef GrowingTree tree
    cdef Walk walk
    cdef object decisions
    cdef bint is_logged
    cdef double confidence, z
    cdef Int room, width
    cdef (Int*) first_child, next_sibling, test, has_missing, pruned_size
    cdef (Int*) place, codes, branch_of_code
    cdef (double*) threshold, cost, pruned_weight, values
    cdef int _make_room(self, Int count) except -1 with gil
    cdef void _link(self, Int node) noexcept nogil
    cdef int _arrive(self) except -1 nogil
    cdef bint _distribute(self, Int node) except -1 nogil
    cdef Int _judge(self) except -1 nogil
    cdef void _raise(self, Int child, Int node) noexcept nogil
    cdef double _cost_if_raised(self, Int node, Int heaviest) except -2 nogil
    @cython.locals(cost=double)
    cdef double _send_down(self, Int top, bint adds_to_its_rows) except -2 nogil
    cdef double _estimated_errors(self, double weight, double errors) noexcept nogil
    cdef double _excess(self, double weight, double errors) noexcept nogil
    cdef int _log(self, Int node, Int child, Int action, double as_leaf, double as_subtree, double as_branch) except -1 with gil
