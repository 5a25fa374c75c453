"""The picture of overfitting: accuracy on training and on held-out rows, against the size of the tree."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..phrases import counted, share_text
from .diagram import LIT_COLOUR, class_colour
from .plots import new_axes

if TYPE_CHECKING:
    from ..learn.curve import PruningCurve

# Past this, the few small trees among which the choice is made would be lost at the left edge of an even scale.
_MOST_PATHS_ON_AN_EVEN_SCALE = 200
_MOST_MARKERS = 60


def plot_pruning(curve: PruningCurve, ax: Any = None) -> Any:
    """Training and cross-validated accuracy against the number of paths, with the chosen tree marked."""
    if not hasattr(curve, "points"):
        raise InputError(f"plot_pruning takes the result of pruning_curve, not {curve!r:.60}.")
    ax = new_axes(6.5, 4.2, layout="constrained") if ax is None else ax
    from matplotlib.ticker import MaxNLocator, StrMethodFormatter

    paths, chosen = [point.paths for point in curve.points], curve.chosen
    lines = {
        "training rows": [point.training_accuracy for point in curve.points],
        f"cross-validated ({curve.folds} folds)": [point.cross_validated_accuracy for point in curve.points],
    }
    for code, (name, accuracies) in enumerate(lines.items()):
        marker = "os"[code] if len(paths) <= _MOST_MARKERS else ""
        ax.plot(paths, accuracies, marker=marker, markersize=3.5, color=class_colour(code), label=name)
    ax.axvline(chosen.paths, color=LIT_COLOUR, linestyle="--", linewidth=1)
    label = f"chosen: {counted(chosen.paths, 'path')}, {share_text(chosen.cross_validated_accuracy)}"
    ring = {"marker": "o", "markersize": 11, "markerfacecolor": "none", "markeredgewidth": 1.8, "linestyle": ""}
    ax.plot(chosen.paths, chosen.cross_validated_accuracy, color=LIT_COLOUR, label=label, **ring)
    if max(paths) > _MOST_PATHS_ON_AN_EVEN_SCALE:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    else:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    ax.set(
        xlabel="paths (leaves)", ylabel="accuracy", title=f"Pruning {curve.algorithm} on {counted(curve.rows, 'row')}"
    )
    ax.grid(color="#e3e6eb")
    ax.legend(loc="best")
    return ax
