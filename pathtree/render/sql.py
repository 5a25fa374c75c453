"""A table as one flat CASE expression. Flat, because SQLite's parser gives up on deeply nested ones."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..data.columns import value_text
from ..table.paths import Bounds
from ..table.table import PathTable
from ..table.tree import LEAF
from .sql_columns import SqlColumn, literal, sql_column

_OPPOSITE = {"<=": ">", ">": "<=", "<": ">=", ">=": "<"}


def as_sql(table: PathTable) -> str:
    """Follows `predict` for unseen values too. A missing value gives NULL, or -1 from a table without fallback."""
    is_text = any(not isinstance(label, int | float) for label in table.classes)

    def answer(label: Any) -> str:
        return literal(value_text(label) if is_text else label)

    tree, for_missing = table.tree, "NULL" if table.fallback else answer(-1)
    markers = table.reading.missing if table.reading else ()
    columns = {table.columns[index].name: sql_column(table.columns[index]) for index in table.predictor.tested}

    def test_for(bounds: Bounds) -> tuple[str, str]:
        return bounds.column, columns[bounds.column].is_within(bounds)

    def when(tests: Iterable[str], result: str) -> str:
        return f"  WHEN {' AND '.join(tests) or '1 = 1'} THEN {result}\n"

    # The text can be tens of megabytes, so it is grown in place and not joined from a copy in pieces.
    text = "CASE\n" + "".join(when([column.is_absent()], "NULL") for column in columns.values())
    for node, box in table.boxes(test_for):
        tests = dict(box)
        if tree.column[node] == LEAF:
            text += when(tests.values(), answer(table.answer_at(node)))
            continue
        name = table.columns[tree.column[node]].name
        if name not in tests:  # the first test of this column on the path
            for guard in filter(None, (columns[name].is_unreadable(), columns[name].is_marked(markers))):
                text += when([*tests.values(), guard], for_missing)
        if table.fallback and (has_no_branch := _has_no_branch(table, node, columns[name])):
            text += when([*tests.values(), has_no_branch], answer(table.answer_at(node)))
    text += "END\n" if table.fallback else f"  ELSE {for_missing}\nEND\n"
    return text


def _has_no_branch(table: PathTable, node: int, column: SqlColumn) -> str:
    """The test for a value that is present and has no branch at this node; "" if there can be none."""
    children = table.tree.children(node)
    if column.categories:
        return column.is_none_of([column.categories[code] for child in children for code in table.tree.codes(child)])
    if len(children) == 2:
        return ""
    taken = table.condition(children[0])
    return column.compared(_OPPOSITE[taken.operator], taken.value)
