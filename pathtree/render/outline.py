"""A table as an indented tree or as if-then rules, in a form that `load` reads back."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..data.columns import value_text
from ..phrases import amount, printable
from ..table.paths import Bounds, Condition, conjunction, one_of
from ..table.table import PathTable
from ..table.tree import NO_ANSWER

# Deeper levels give their depth as a number, or a very deep tree's text would grow with its square.
_DEEPEST_INDENT = 40

# Text that a reader would trim, or take for part of the syntax, is written in quotes.
_UNCLEAR = [
    r"^$|^\s|\s$|[.,;]$",
    r"""(^|[\s=<>\[(,:])["'“‘]""",
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]",
    r"[{}→⇒∧]|:(\s|$)|[-=]>|\s&|(?i:(^|\s)(and|then)(\s|$))",
    r"^&|(^|\s)\^(\s|$)|^\*\*",
]
_UNCLEAR_NAME = "|".join(
    [
        *_UNCLEAR,
        r"[=<>≤≥≠∈∉⩽⩾!:,]|^\W|^\d+[.)]\s",
        r"(?i:^(r|rule ?)#?\d+ ?[.)]|^(else ?if|if|elif)(\s|\(|$)|\s(in|not)$)",
    ]
)
_UNCLEAR_CATEGORY = "|".join([*_UNCLEAR, r"^=|,|\([\d./]+\)$|^null$"])
_UNCLEAR_LABEL = _UNCLEAR_CATEGORY + r"|[=:]|(?i:^(return|predict)\s)"


def as_indented_tree(table: PathTable) -> str:
    lines = []
    for node, depth in table.walk():
        outcome = "" if table.tree.label.item(node) == NO_ANSWER else f": {_outcome(table, node)}"
        indent = "|   " * (depth - 1) if depth <= _DEEPEST_INDENT else "|   " * _DEEPEST_INDENT + f"[{depth}] "
        if depth or outcome:
            lines.append(f"{indent}{_condition_text(table.condition(node)) if depth else 'always'}{outcome}")
    return _joined(lines)


def as_rules(table: PathTable) -> str:
    target = _quoted(table.target, _UNCLEAR_NAME)
    return _joined(
        [
            f"if {conjunction(box)} then {target} = {_outcome(table, node)}"
            for node, box in table.boxes(_bounds_text)
            if table.tree.label[node] != NO_ANSWER
        ]
    )


def _joined(lines: list[str]) -> str:
    return "\n".join(map(printable, lines or ["no paths"])) + "\n"


def _outcome(table: PathTable, node: int) -> str:
    """The label, with the rows that the leaf holds and, after a slash, those it gets wrong."""
    label, total = table.tree.label.item(node), table.tree.totals.item(node)
    wrong = amount(total - table.tree.weights.item(node, label))
    counts = f" ({amount(total)}{'' if wrong == '0' else '/' + wrong})" if total else ""
    return _quoted(table.classes[label], _UNCLEAR_LABEL) + counts


def _condition_text(condition: Condition) -> str:
    if condition.operator in ("=", "in"):
        return _categories_text(condition.column, condition.value if condition.operator == "in" else [condition.value])
    return f"{_quoted(condition.column, _UNCLEAR_NAME)} {condition.edge_text}"


def _bounds_text(bounds: Bounds) -> str:
    if bounds.kind == "categorical":
        return _categories_text(bounds.column, bounds.categories)
    name = _quoted(bounds.column, _UNCLEAR_NAME)
    return str(bounds if name == bounds.column else replace(bounds, column=name))


def _categories_text(name: str, categories: Any) -> str:
    return str(one_of(_quoted(name, _UNCLEAR_NAME), [_quoted(value, _UNCLEAR_CATEGORY) for value in categories]))


@lru_cache(4096, typed=True)
def _quoted(value: Any, unclear: str) -> str:
    if not (isinstance(value, str) and re.search(unclear, value)):
        return value_text(value)
    # What is not printable is escaped as JSON escapes it, so that the quoted text is JSON whole.
    return "".join(
        char if printable(char) == char else json.dumps(char)[1:-1] for char in json.dumps(value, ensure_ascii=False)
    )
