"""A pruning curve as a table."""

from __future__ import annotations

from ..learn.curve import PruningCurve
from ..phrases import share_text
from .grid import Grid


def curve_grid(curve: PruningCurve) -> Grid:
    points = sorted(dict.fromkeys([*curve.points, curve.chosen]), key=lambda point: point.paths)
    rows = [
        [
            str(point.paths),
            "-" if point.alpha is None else f"{point.alpha:.3g}",
            share_text(point.training_accuracy),
            share_text(point.cross_validated_accuracy),
            f"chosen by {curve.algorithm}" if point == curve.chosen else "",
        ]
        for point in points
    ]
    return Grid(["paths", "alpha", "training accuracy", f"cross-validated ({curve.folds} folds)", ""], rows, "rrrrl")


def text_of(curve: PruningCurve) -> str:
    return curve_grid(curve).text()


def html_of(curve: PruningCurve) -> str:
    return curve_grid(curve).html()
