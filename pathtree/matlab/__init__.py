"""The two coursework programs, exactly as they behave under GNU Octave, quirks included.

Names, argument order and 1-based column numbers are MATLAB's. For correct trees, use `pathtree.fit`.
"""

from .nested_program import tree_fit
from .path_program import construct_tree
from .predict import classifier, tree_predict
from .run import CourseworkError
from .tables import table_from_fv, table_from_tree

__all__ = [
    "CourseworkError",
    "classifier",
    "construct_tree",
    "table_from_fv",
    "table_from_tree",
    "tree_fit",
    "tree_predict",
]
