"""Decision trees kept as flat tables of root-to-leaf paths."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from . import matlab, testing
    from .compare.difference import Difference, Region, diff
    from .data.columns import Column
    from .data.dataset import Dataset
    from .errors import InputError
    from .estimator import PathTreeClassifier
    from .exercising.exercise import Exercise, write_exercises
    from .exercising.making import exercises
    from .explanation import Explanation, explain
    from .files.datasets import read_data, read_for
    from .files.models import load, save
    from .learn.curve import PruningCurve, pruning_curve
    from .learn.evaluation import Evaluation, cross_validate, evaluate
    from .learn.fit import fit
    from .learn.measures import entropy, gain, gain_ratio, gini
    from .marking import Finding, Report, check
    from .render.export import export
    from .render.plots import plot_thresholds, plot_tree
    from .render.pruning_plot import plot_pruning
    from .render.regions_plot import plot_regions
    from .table.nested import Fork, Leaf
    from .table.paths import Condition, Match, Path
    from .table.scikit import from_sklearn
    from .table.table import PathTable

# Names load on first use: a command starts quickly, and scikit-learn is imported only for the estimator.
_NAMES_BY_MODULE = {
    "compare.difference": ["Difference", "Region", "diff"],
    "data.columns": ["Column"],
    "data.dataset": ["Dataset"],
    "errors": ["InputError"],
    "estimator": ["PathTreeClassifier"],
    "files.datasets": ["read_data", "read_for"],
    "files.models": ["load", "save"],
    "learn.evaluation": ["Evaluation", "cross_validate", "evaluate"],
    "learn.curve": ["PruningCurve", "pruning_curve"],
    "learn.fit": ["fit"],
    "learn.measures": ["entropy", "gain", "gain_ratio", "gini"],
    "exercising.exercise": ["Exercise", "write_exercises"],
    "exercising.making": ["exercises"],
    "explanation": ["Explanation", "explain"],
    "marking": ["Finding", "Report", "check"],
    "render.export": ["export"],
    "render.plots": ["plot_thresholds", "plot_tree"],
    "render.pruning_plot": ["plot_pruning"],
    "render.regions_plot": ["plot_regions"],
    "table.nested": ["Fork", "Leaf"],
    "table.paths": ["Condition", "Match", "Path"],
    "table.scikit": ["from_sklearn"],
    "table.table": ["PathTable"],
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

# The estimator is left out, so that `import *` works without scikit-learn.
__all__ = [name for name in _MODULE_OF if name != "PathTreeClassifier"]


def __getattr__(name: str) -> Any:
    if name in ("matlab", "testing"):
        return importlib.import_module(f".{name}", __name__)
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(f".{_MODULE_OF[name]}", __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "matlab", "testing"]
