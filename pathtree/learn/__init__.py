"""Learn a tree, one node at a time. The numbered rules are those of docs/algorithms.md.

algorithms.py    What tells id3, c45 and cart apart
training.py      The training rows, and those of one node
fit.py           The whole job, in order; start reading here
grow.py          The loop: stop, score, choose, distribute, go down
choice.py        Rule 1, stop, and rule 4, choose a column
splits.py        Rules 2 and 3, the best split of a categorical or a numeric column, from counts.py's count table
thresholds.py    Rule 5, where a cut's threshold lies
rows.py          Rule 6, distribute the rows; layout.py, sorting.py and entry.py say how they are held
prune.py         Rule 7, collapse, and rule 8, prune by estimated errors
weakest_link.py  Rule 9, the weakest-link sequence
curve.py         Rule 10, choose from it by cross-validation
path_limit.py    Rule 11, the best tree with at most so many paths
nodes.py         The tree while it is grown and pruned
scoring.py       One node's scores as plain records, for explaining and marking

A module with a .pxd beside it is a hot loop, which Cython compiles. The .pxd holds only its C types.
"""
