"""How often a table was right, and which columns it leans on."""

from __future__ import annotations

from ..data.columns import value_text
from ..learn.evaluation import Evaluation
from ..phrases import counted, share_text
from ..table.table import PathTable
from .grid import Grid, html_text

_MOST_IMPORTANCES = 20


def text_of(evaluation: Evaluation, method: str = "") -> str:
    confusion, by_class = _grids(evaluation)
    headline = "\n".join(_headlines(evaluation, method))
    return f"{headline}\n\nconfusion matrix\n{confusion.text()}\n\n{by_class.text()}"


def html_of(evaluation: Evaluation) -> str:
    headline = "<br>".join(map(html_text, _headlines(evaluation, "")))
    return f'<p class="tex2jax_ignore mathjax_ignore">{headline}</p>' + "".join(g.html() for g in _grids(evaluation))


def importances_text(table: PathTable, whose: str) -> str:
    """The columns that lower the impurity, most first; nothing where none does."""
    ranked = sorted(((name, share) for name, share in table.importances.items() if share), key=lambda pair: -pair[1])
    if not ranked:
        return ""
    rows = [[name, share_text(share)] for name, share in ranked[:_MOST_IMPORTANCES]]
    if rest := ranked[_MOST_IMPORTANCES:]:
        rows.append([f"({counted(len(rest), 'other')})", share_text(sum(share for _, share in rest))])
    return (
        f"\n\nshare of the decrease in Gini impurity, in {whose}\n{Grid(['column', 'importance'], rows, 'lr').text()}"
    )


def _headlines(evaluation: Evaluation, method: str) -> list[str]:
    score = f"{evaluation.correct:,} of {counted(evaluation.rows, 'row')}" + (method and f"; {method}")
    sizes = [sum(row) for row in evaluation.confusion]
    commonest = value_text(evaluation.classes[sizes.index(max(sizes))])
    return [
        f"accuracy {share_text(evaluation.accuracy)} ({score})",
        f"majority baseline {share_text(evaluation.baseline)} (always {commonest})",
        f"balanced accuracy {share_text(evaluation.balanced_accuracy)} (the mean recall)",
    ]


def _grids(evaluation: Evaluation) -> tuple[Grid, Grid]:
    names = [value_text(label) for label in evaluation.classes]
    width = len(names) + any(row[-1] for row in evaluation.confusion)
    header = ["actual \\ predicted", *[*names, "no answer"][:width]]
    confusion = [[name, *map(str, row[:width])] for name, row in zip(names, evaluation.confusion)]
    by_class = [
        [name, *("-" if share is None else share_text(share) for share in shares), str(sum(row))]
        for name, row, *shares in zip(names, evaluation.confusion, evaluation.precision, evaluation.recall)
    ]
    return Grid(header, confusion, "l" + "r" * width), Grid(["class", "precision", "recall", "rows"], by_class, "lrrr")
