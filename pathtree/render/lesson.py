"""One offline page: step through a tree's growth, read each node's arithmetic, and try a row."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import Any

from ..data.columns import value_text
from ..phrases import counted
from ..table.table import PathTable
from ..table.tree import EPSILON, LEAF
from ..teach.trace import Step, Trace
from .diagram import BAR, LIT_COLOUR, LIT_FILL, Box, Diagram, class_colour, steps_diagram, table_diagram
from .document import Block, Heading, Paragraph, as_html
from .grid import html_text
from .handout import findings_by_node, introduction, left_out_text, pruning_blocks, result_blocks, step_blocks
from .json_values import jsonable
from .paths import path_grid

_PIXELS = 16
_OFFLINE = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_MOST_IN_LEGEND = 26


def table_page(table: PathTable) -> str:
    """The drawing, the table and the row to try, without the arithmetic."""
    return _page(f"Decision tree for {table.target}", table, table.classes, "", "", {"stages": [{"view": "final"}]})


def lesson_page(trace: Trace, steps: Sequence[Step], left_out: int) -> str:
    by_node, table = findings_by_node(trace), trace.table
    panels = {f"node-{step.node}": step_blocks(trace, step, by_node.get(step.node, [])) for step in steps}
    stages: list[dict[str, Any]] = [{"view": "growth", "panel": f"node-{s.node}", "node": s.node} for s in steps]
    decisions = trace.pruning(step.node for step in steps)
    for index, decision in enumerate(decisions):
        panels[f"pruning-{index}"] = pruning_blocks([decision])
        facts = {"node": decision.node, "action": decision.action, "raised": decision.raised}
        stages.append({"view": "growth", "panel": f"pruning-{index}", **facts})
    closing: list[Block] = [*result_blocks(trace), *introduction(trace)]
    if left_out:
        closing.append(Paragraph(left_out_text(left_out)))
    if table is not None:
        closing.append(Paragraph("Choose a node to see its arithmetic, or type a row to see its path."))
    stages.append({"view": "growth" if table is None else "final", "panel": "result"})
    sections: dict[str, Iterable[Block]] = {**panels, "result": closing}
    sections["unexplained"] = [
        Heading(2, "This node"),
        Paragraph("Its arithmetic is not among the steps of this page."),
    ]
    arithmetic = "".join(
        f'<section id="{name}" hidden>{as_html(blocks)}</section>' for name, blocks in sections.items()
    )
    lesson = {
        "stages": stages,
        "parents": {step.node: step.parent for step in steps},
        "behind": None if table is None else trace.nodes_behind_table(),
    }
    growth = _svg(steps_diagram(steps), "growth", "The tree as it grows")
    return _page(trace.title, table, trace.data.classes, growth, arithmetic, lesson)


def _page(
    title: str, table: PathTable | None, classes: Sequence[Any], growth: str, arithmetic: str, lesson: dict[str, Any]
) -> str:
    final = trying = ""
    if table is not None:
        diagram = table_diagram(table)
        note = f"<p>Not drawn: {counted(diagram.left_out, 'deeper node')}.</p>" if diagram.left_out else ""
        final, trying = _svg(diagram, "final", "The finished tree") + note, _trying(table)
    # No "<" may reach the script element, or users' text could close it.
    data = json.dumps(jsonable({**lesson, "model": None if table is None else _model(table)})).replace("<", "\\u003c")
    legend = "".join(
        f'<li><i style="background:{class_colour(code)}"></i>{html_text(value_text(label))}</li>'
        for code, label in enumerate(classes[:_MOST_IN_LEGEND])
    )
    assets = files(__package__)
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_OFFLINE}">
<title>{html_text(title)}</title>
<style>:root {{ --lit: {LIT_COLOUR}; --lit-fill: {LIT_FILL}; }}
{assets.joinpath("lesson.css").read_text("utf-8")}</style>
</head>
<body class="{"lesson" if arithmetic else "table-only"}">
<header>
<h1>{html_text(title)}</h1>
<ul class="legend" aria-label="Classes">{legend}</ul>
<nav aria-label="Steps">
<button id="back">&larr; Back</button>
<button id="next">Next &rarr;</button>
<input id="stage" type="range" min="0" value="0" aria-label="Step">
<output id="progress" aria-live="polite"></output>
<button id="finish">Result</button>
</nav>
</header>
<div id="drawing" class="pane">{growth}{final}</div>
<div id="arithmetic" class="pane" tabindex="0" role="region" aria-label="Arithmetic">{arithmetic}</div>
{trying}
<script id="data" type="application/json">{data}</script>
<script>{assets.joinpath("lesson.js").read_text("utf-8")}</script>
</body>
</html>
"""


def _trying(table: PathTable) -> str:
    inputs = []
    # In the order in which a row meets them.
    for index in dict.fromkeys(table.tree.column[table.tree.column != LEAF].tolist()):
        column = table.columns[index]
        options = "".join(f'<option value="{html_text(value_text(value))}">' for value in column.categories[:200])
        hint = {"numeric": "number", "date": "YYYY-MM-DD", "categorical": "category"}[column.kind]
        inputs.append(
            f'<label><span>{html_text(column.name)}</span><input data-column="{index}" list="values-{index}" '
            f'placeholder="{hint}" autocomplete="off"></label><datalist id="values-{index}">{options}</datalist>'
        )
    return (
        '<form id="row" class="pane"><p><strong>Try a row.</strong> '
        '<output id="answer" aria-live="polite"></output></p>'
        f'<div class="fields">{"".join(inputs)}</div></form>\n'
        f'<div id="paths" class="pane" tabindex="0" role="region" aria-label="Paths">{path_grid(table).html()}</div>'
    )


def _model(table: PathTable) -> dict[str, Any]:
    """What the script needs to follow a row: the tree, and the answer that Python gives at each node."""
    tree = table.tree

    def category(value: Any) -> dict[str, Any]:
        kind = "truth" if isinstance(value, bool) else "number" if isinstance(value, int | float) else "text"
        return {"text": value_text(value), "kind": kind}

    return {
        "columns": [
            {"name": c.name, "kind": c.kind, "categories": [*map(category, c.categories)]} for c in table.columns
        ],
        "classes": [value_text(label) for label in table.classes],
        "fallback": table.fallback,
        "epsilon": EPSILON,
        "leaf": LEAF,
        "parent": tree.parent.tolist(),
        "branch": tree.branch.tolist(),
        "column": tree.column.tolist(),
        "threshold": tree.threshold.tolist(),
        "childStart": tree.child_start.tolist(),
        "path": tree.path_of.tolist(),
        "weight": tree.weights.sum(axis=1).tolist(),
        "label": table.predictor.node_label.tolist(),
        "proba": table.predictor.node_proba.tolist(),
    }


def _svg(diagram: Diagram, name: str, label: str) -> str:
    width, height = _px(diagram.width), _px(diagram.height)
    links = "".join(
        f'<polyline data-node="{box.node}" points="{" ".join(f"{_px(x)},{_px(y)}" for x, y in box.link)}"/>'
        for box in diagram.boxes[1:]
    )
    return (
        f'<svg id="{name}" viewBox="0 0 {width} {height}" style="--width:{width}px;--height:{height}px" '
        f'font-size="{_PIXELS}" role="group" aria-label="{label}"><g class="links">{links}</g>\n'
        + "\n".join(map(_svg_box, diagram.boxes))
        + "</svg>"
    )


def _svg_box(box: Box) -> str:
    def rectangle(x: float, y: float, width: float, height: float, extra: str) -> str:
        return f'<rect x="{_px(x)}" y="{_px(y)}" width="{_px(width)}" height="{_px(height)}" {extra}/>'

    parts = [rectangle(box.x, box.y, box.width, box.height, f'class="frame" rx="{0 if box.is_leaf else 8}"')]
    parts += [rectangle(x, y, width, BAR, f'fill="{class_colour(code)}"') for code, x, y, width in box.bar()]
    for index, line in enumerate(box.lines):
        style = ' class="title"' if box.is_title(index) else ""
        parts.append(
            f'<text x="{_px(box.x + box.width / 2)}" y="{_px(box.line_middle(index))}"{style}>{html_text(line)}</text>'
        )
    kind = "node leaf" if box.is_leaf else "node"
    return f'<g class="{kind}" data-node="{box.node}" tabindex="0" role="button">{"".join(parts)}</g>'


def _px(length: float) -> str:
    return f"{length * _PIXELS:.1f}"
