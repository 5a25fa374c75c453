"""Any table, or any explanation, as text in one of several formats."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..data.columns import value_text
from ..errors import InputError
from ..phrases import amount, printable
from ..table.paths import conjunction
from ..table.table import PathTable
from ..table.tree import NO_ANSWER
from .paths import path_grid

if TYPE_CHECKING:
    from ..explanation import Explanation

TABLE_FORMATS = ("text", "tree", "rules", "markdown", "latex", "csv", "sql", "dot", "mermaid", "html")
PICTURE_FORMATS = ("png", "svg", "pdf")
# Deeper levels give their depth as a number, or a very deep tree's text would grow with its square.
_DEEPEST_INDENT = 40


def export(table: PathTable | Explanation, format: str = "text") -> str:
    """A table as "text", "tree", "rules", "markdown", "latex", "csv", "sql", "dot", "mermaid" or "html".

    >>> import pathtree
    >>> print(export(pathtree.fit([[1], [2], [4], [5]], ["a", "a", "b", "b"], feature_names=["size"]), "sql"))
    CASE
      WHEN "size" <= 2 THEN 'a'
      WHEN "size" > 2 THEN 'b'
    END
    <BLANKLINE>
    """
    if not isinstance(table, PathTable):
        if not hasattr(table, "render"):
            raise InputError(f"export takes a PathTable (an estimator's table_) or an explanation, not {table!r:.60}.")
        return table.render(format)
    # Each writer is imported when it is wanted, so that printing a small table starts quickly.
    match format:
        case "text":
            return f"{table}\n"
        case "tree":
            return _indented(table)
        case "rules":
            return _rules(table)
        case "markdown":
            from .document import as_markdown

            return as_markdown([path_grid(table)])
        case "latex":
            from .latex import as_latex

            return as_latex([path_grid(table)])
        case "csv":
            from .spreadsheet import csv_text

            grid = path_grid(table)
            return csv_text([grid.header, *grid.rows])
        case "sql":
            from .sql import as_sql

            return as_sql(table)
        case "dot" | "mermaid":
            from .graphs import as_dot, as_mermaid

            return as_dot(table) if format == "dot" else as_mermaid(table)
        case "html":
            from .lesson import table_page

            return table_page(table)
    raise InputError(f"There is no format {format!r}. Choose from: {', '.join(TABLE_FORMATS)}.")


def _outcome(table: PathTable, node: int) -> str:
    """The label, with the rows that the leaf holds and, after a slash, those it gets wrong."""
    weights, label = table.tree.weights[node], table.tree.label[node]
    total = weights.sum()
    wrong = amount(total - weights[label])
    counts = f" ({amount(total)}{'' if wrong == '0' else '/' + wrong})" if total else ""
    return value_text(table.classes[label]) + counts


def _indented(table: PathTable) -> str:
    lines = []
    for node, depth in table.walk():
        outcome = "" if table.tree.label[node] == NO_ANSWER else f": {_outcome(table, node)}"
        indent = "|   " * (depth - 1) if depth <= _DEEPEST_INDENT else "|   " * _DEEPEST_INDENT + f"[{depth}] "
        if depth or outcome:
            lines.append(printable(f"{indent}{table.condition(node) if depth else 'always'}{outcome}"))
    return "\n".join(lines or ["no paths"]) + "\n"


def _rules(table: PathTable) -> str:
    lines = [
        printable(f"if {conjunction(box)} then {table.target} = {_outcome(table, node)}")
        for node, box in table.boxes()
        if table.tree.label[node] != NO_ANSWER
    ]
    return "\n".join(lines or ["no paths"]) + "\n"
