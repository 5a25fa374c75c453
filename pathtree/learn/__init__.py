"""Learn a tree, one node at a time. The numbered rules are those of docs/algorithms.md.

fit.py               The whole job, in order; start reading here
algorithms.py        What tells id3, c45 and cart apart
training.py          The training rows, and those of one node
grow.py              The loop: stop, score, choose, distribute, go down. It fills a growing_tree.py
choice.py            Rule 1, stop, and rule 4, choose a column
splits.py            Rules 2 and 3, the best split of a categorical or a numeric column, from counts.py's table
thresholds.py        Rule 5, where a cut's threshold lies
walk.py              Rule 6, distribute the rows; layout.py, sorting.py and entry.py say how they are held
prune.py             Rule 7, collapse, and rule 8, prune by estimated errors
weakest_link.py      Rule 9, the weakest-link sequence
cross_validation.py  Rule 10, choose from it; curve.py gives its figures to users
path_limit.py        Rule 11, the best tree with at most so many paths
scoring.py           One node's scores as plain records and, in history.py, the pruning, for explaining and marking
measures.py          Entropy, Gini impurity and gain as the textbook writes them
evaluation.py        How often a table is right

A module with a .pxd beside it is a hot loop, which Cython compiles; rebuild after editing one. The .pxd holds only
its C types. Such code keeps its numbers in the zeroed, growable arrays of ../buffers.py, and a method that
ends in `return 0` does so because C signals an exception by returning -1.
"""
