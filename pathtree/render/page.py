"""One offline page around a tree: its drawing, its paths and a row to try. The lesson adds its steps to this."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files
from typing import Any

import numpy as np

from ..data.columns import value_text
from ..phrases import counted, first_few
from ..table.table import PathTable
from ..table.tree import EPSILON
from .diagram import LIT_COLOUR, LIT_FILL, Diagram, table_diagram
from .document import html_file
from .grid import html_text
from .json_values import jsonable
from .layout import Layout, lay_out
from .paths import path_grid
from .svg import html_legend, svg_drawing

MOST_NODES_ON_A_PAGE = 600
_MOST_PATHS_LISTED = 1_000
_MOST_IGNORED_NAMED = 30
# In font sizes. The shape of the drawing's pane matters more than its size, since a reader can zoom.
_ROOM = (400, 110)
_UNSEEN = -1
_DAY = 86_400


def table_page(table: PathTable) -> str:
    """The drawing, the table and the row to try, without the arithmetic."""
    paths = table.tree.path_of.tolist()
    diagram = [
        replace(node, number=paths[node.key] + 1 or None) for node in table_diagram(table, most=MOST_NODES_ON_A_PAGE)
    ]
    notes = f"{counted(len(table), 'path')}. A leaf carries the number of its path."
    if left_out := len(table.tree) - len(diagram):
        notes += f" Not drawn: {counted(left_out, 'deeper node')}; pathtree show --depth N -o tree.svg draws them."
    return page(
        f"Decision tree for {table.target}",
        table.target,
        table.classes,
        drawings=pane_drawing(pane_layout(diagram), "final", "The tree"),
        panel=f'<h2>Try a row</h2>{row_form(table)}<p class="quiet">{notes}</p>',
        tables=paths_html(table),
        model=model_for_script(table, table),
    )


def page(
    title: str,
    target: str,
    classes: Sequence[Any],
    drawings: str,
    panel: str,
    tables: str,
    model: dict[str, Any] | None,
    lesson: dict[str, Any] | None = None,
    navigation: str = "",
) -> str:
    """`drawings`, `panel`, `tables` and `navigation` are HTML; `model` and `lesson` are what the scripts read."""
    # No "<" may reach the script element, or users' text could close it.
    data = json.dumps(jsonable({"lesson": lesson, "model": model}), separators=(",", ":")).replace("<", "\\u003c")
    legend = "".join(f"<li>{entry}</li>" for entry in html_legend([*map(value_text, classes)]))
    assets = files(__package__)
    scripts = ["lesson_drawing.js", "lesson_form.js", *(["lesson_steps.js"] if lesson else [])]
    style = f":root {{ --lit: {LIT_COLOUR}; --lit-fill: {LIT_FILL}; }}\n"
    body = f"""<body class="{"lesson" if lesson else "model"}">
<h1>{html_text(title)}</h1>
{navigation}
<div id="drawing">
<div id="canvas">{drawings}<span id="close-up" hidden>Close-up</span></div>
<div id="tools">
<details id="legend" open><summary>{counted(len(classes), "class", "classes")}</summary>
<ul><li><strong>{html_text(target)}:</strong></li>{legend}</ul></details>
<button id="zoom-out" aria-label="Zoom out" title="Zoom out (-)">&minus;</button>
<button id="zoom-in" aria-label="Zoom in" title="Zoom in (+)">+</button>
<button id="fit" title="Show the whole tree (0)">Fit</button>
</div>
</div>
<div id="below">
<main id="panel" tabindex="0">{panel}</main>
<div id="tables" tabindex="0" role="region" aria-label="Tables">{tables}</div>
</div>
<script id="data" type="application/json">{data}</script>
<script>{"".join(assets.joinpath(name).read_text("utf-8") for name in scripts)}</script>
</body>"""
    return html_file(title, style + assets.joinpath("lesson.css").read_text("utf-8"), body)


def pane_layout(diagram: Diagram) -> Layout:
    return lay_out(diagram, *_ROOM)


def pane_drawing(layout: Layout, name: str, description: str) -> str:
    return svg_drawing(layout, f'id="{name}" class="unseen" role="group" aria-label="{description}"')


def paths_html(table: PathTable) -> str:
    listed = f"; the first {_MOST_PATHS_LISTED:,} are listed" if len(table) > _MOST_PATHS_LISTED else ""
    caption = f"<p>The tree as {counted(len(table), 'path')}{listed}</p>"
    return f'<div id="paths">{caption}{path_grid(table, _MOST_PATHS_LISTED).html()}</div>'


def row_form(table: PathTable) -> str:
    """A field for each column that the tree tests, in the data's order."""
    tested = table.predictor.tested
    fields = "".join(
        f"<label><span>{html_text(table.columns[index].name)}</span>{_field(table, index)}</label>" for index in tested
    )
    ignored = [column.name for index, column in enumerate(table.columns) if index not in tested]
    note = f"The tree ignores {first_few(ignored, _MOST_IGNORED_NAMED)}." if ignored else ""
    return (
        f'<form id="row" autocomplete="off" novalidate><div class="fields">{fields}</div>'
        f'<p id="ignored" class="quiet">{html_text(note)}</p><output id="answer" aria-live="polite">'
        "Fill in a row to see its path. An empty field is a missing value.</output></form>"
    )


def _field(table: PathTable, index: int) -> str:
    column = table.columns[index]
    if column.is_categorical:
        choices = [("", "(missing)"), *enumerate(map(value_text, column.categories)), (_UNSEEN, "(another value)")]
        options = "".join(f'<option value="{code}">{html_text(text)}</option>' for code, text in choices)
        return f'<select data-column="{index}">{options}</select>'
    if column.kind == "numeric":
        # A browser's own number field drops the characters that it dislikes, so 1,5 would become 15.
        return f'<input data-column="{index}" placeholder="number">'
    has_times = (table.tree.threshold[table.tree.column == index] % _DAY != 0).any()
    time = '<input type="time" step="1" aria-label="time of day">' if has_times else ""
    return f'<input data-column="{index}" type="date" max="9999-12-31">{time}'


def model_for_script(table: PathTable, as_shown: PathTable) -> dict[str, Any]:
    """The tree and the answer that Python gives at each node. `as_shown` is the table with its short thresholds."""
    tree, children = table.tree, range(1, len(table.tree))

    def test(source: PathTable, node: int) -> str:
        condition = source.condition(node)
        return f"{condition.operator} {condition.value_text}"

    short_cuts = as_shown.tree.cut[tree.parent].tolist()
    is_shortened = (as_shown.tree.threshold != tree.threshold)[tree.parent].tolist()
    return {
        "columns": [{"name": column.name, "kind": column.kind} for column in table.columns],
        "target": table.target,
        "classes": [value_text(label) for label in table.classes],
        "fallback": table.fallback,
        "epsilon": EPSILON,
        "parent": tree.parent.tolist(),
        "childStart": tree.child_start.tolist(),
        "column": tree.column.tolist(),
        "cut": tree.cut.tolist(),
        "branch": [tree.codes(node) for node in range(len(tree))],
        "test": ["", *(test(as_shown, node) for node in children)],
        "shortened": {node: [short_cuts[node], test(table, node)] for node in children if is_shortened[node]},
        "path": tree.path_of.tolist(),
        "weight": tree.totals.tolist(),
        "label": table.predictor.node_label.tolist(),
        "proba": _shares_above_zero(table),
    }


def _shares_above_zero(table: PathTable) -> list[list[tuple[int, float]]]:
    """For each node, the classes that it may answer and their probabilities."""
    proba = table.predictor.node_proba
    found: list[list[tuple[int, float]]] = [[] for _ in proba]
    nodes, codes = np.nonzero(proba)
    for node, code, share in zip(nodes.tolist(), codes.tolist(), proba[nodes, codes].round(12).tolist()):
        found[node].append((code, share))
    return found
