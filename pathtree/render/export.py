"""Any table, or any explanation, as text in one of several formats."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..errors import InputError
from ..table.table import PathTable
from .paths import path_grid

if TYPE_CHECKING:
    from ..explanation import Explanation

TABLE_FORMATS = ("text", "tree", "rules", "markdown", "latex", "csv", "sql", "dot", "mermaid", "html")
PICTURE_FORMATS = ("png", "svg", "pdf")


def export(table: PathTable | Explanation, format: str = "text") -> str:
    """A table as "text", "tree", "rules", "markdown", "latex", "csv", "sql", "dot", "mermaid" or "html".

    >>> import pathtree
    >>> print(export(pathtree.fit([[1], [2], [4], [5]], ["a", "a", "b", "b"], feature_names=["size"]), "tree"))
    size <= 2: a (2)
    size > 2: b (2)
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
        case "tree" | "rules":
            from .outline import as_indented_tree, as_rules

            return as_indented_tree(table) if format == "tree" else as_rules(table)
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
            from .page import table_page

            return table_page(table)
    raise InputError(f"There is no format {format!r}. Choose from: {', '.join(TABLE_FORMATS)}.")
