"""The lesson: step through a tree's growth and pruning, with each decision, its reason and its arithmetic."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from ..data.columns import Array
from ..phrases import bits, counted
from ..teach.trace import MEASURES, Candidate, CuttingBack, Pruning, Step, Trace
from .charts import sequence_chart, threshold_chart
from .data_table import columns_shown, data_grid
from .diagram import children_of
from .document import Block, Lines, Paragraph, as_html
from .grid import Grid, html_text
from .handout import audit_blocks, introduction, left_out_text
from .layout import Layout, left_to_right, top_down
from .node_text import NodeText
from .page import MOST_NODES_ON_A_PAGE, model_for_script, page, pane_drawing, pane_layout, paths_html, row_form
from .pruning_text import decision_blocks, pruning_decision, rounds_of_pruning, sequence_blocks
from .svg import svg_drawing
from .trace_diagrams import Removals, final_diagram, grown_diagram

# These keep the page of a large tree to a few megabytes. Each node shows the working of its best few columns at least.
_MOST_WORKINGS, _FEWEST_WORKINGS_OF_A_NODE, _MOST_CUTS_LISTED = 400, 3, 12
_MOST_CELLS, _MOST_ROWS, _FEWEST_ROWS_OF_A_NODE = 25_000, 1_000, 3
# Where there are many more candidates than this, the rest are folded away.
_CANDIDATES_IN_VIEW = 6
# This many rows fit under the drawing, so a node's rows need not move to the top to be seen.
_ROWS_IN_VIEW = 14
# In font sizes: what a phone shows of a drawing at a size that can be read.
_PHONE = (27, 17)

_NAVIGATION = """<nav aria-label="Steps">
<button id="back" title="Back (left arrow, Page Up)">&larr; Back</button>
<button id="next" class="main" title="Next (right arrow, Page Down)">Next &rarr;</button>
<input id="stage" type="range" min="0" value="0" aria-label="Step">
<output id="progress" aria-label="Step"></output>
<label title="Choose each split before you see it"><input id="ask" type="checkbox">Ask me</label>
<button id="finish" title="The finished tree (End)">Result</button>
</nav>"""
_KEYS = """<p class="quiet"><kbd>&larr;</kbd> <kbd>&rarr;</kbd> or <kbd>Page Up</kbd> <kbd>Page Down</kbd> step.
Choose any node for its arithmetic. Drag the drawing to move it; pinch, scroll or use <kbd>+</kbd> <kbd>&minus;</kbd>
to zoom.</p>"""


def lesson_page(trace: Trace, steps: Sequence[Step], left_out: int) -> str:
    return _Lesson(trace, steps, left_out).page()


class _Lesson:
    def __init__(self, trace: Trace, steps: Sequence[Step], left_out: int) -> None:
        self.trace, self.steps, self.left_out = trace, steps, left_out
        self.words = NodeText(trace, _MOST_CUTS_LISTED)
        self.decisions = trace.pruning(step.node for step in steps)
        self.removals = Removals(steps, self.decisions)
        self.rows_at = {step.node: trace.rows_at(step.node) for step in steps}
        scored = sum(bool(step.candidates) for step in steps)
        self.most_workings = max(_FEWEST_WORKINGS_OF_A_NODE, _MOST_WORKINGS // (scored or 1))

    def page(self) -> str:
        trace, table = self.trace, self.trace.table
        stages = list(self._stages())
        panels = [f'<section id="{stage["panel"]}" hidden>{html}</section>' for stage, html in stages]
        panels.append(f'<section id="unexplained" hidden>{_lead("This node has no step here", _UNEXPLAINED)}</section>')
        # The script fades what is pruned, a stage at a time.
        grown = [replace(node, is_removed=False) for node in grown_diagram(trace, self.steps, self.removals)]
        layout = pane_layout(grown)
        drawings = [pane_drawing(layout, "growth", "The tree as it grows"), *_close_ups(layout, [s for s, _ in stages])]
        tables, model = '<div id="rows"></div>', None
        if table is not None:
            as_shown = trace.short.table(table)
            final = final_diagram(trace, as_shown, max(MOST_NODES_ON_A_PAGE, len(self.steps)))
            drawings.append(pane_drawing(pane_layout(final), "final", "The finished tree"))
            tables, model = tables + paths_html(as_shown), model_for_script(table, as_shown)
        embedded, places = self._rows_embedded(), {stage["panel"]: place for place, (stage, _) in enumerate(stages)}
        lesson = {
            "stages": [stage for stage, _ in stages],
            "nodes": {step.node: self._node_for_script(step, embedded, places) for step in self.steps},
            "behind": None if table is None else trace.nodes_behind_table(),
            "data": self._data_for_script(embedded),
            "columns": trace.data.names,
            "criterion": MEASURES[self.trace.criterion],
        }
        target, panel = trace.data.target, "\n".join(panels)
        return page(
            trace.title, target.name, target.categories, "\n".join(drawings), panel, tables, model, lesson, _NAVIGATION
        )

    def _stages(self) -> Iterator[tuple[dict[str, Any], str]]:
        yield {"kind": "start", "panel": "start"}, self._start()
        for step in self.steps:
            yield {"kind": "grow", "panel": f"node-{step.node}", "node": step.node}, "".join(self._growing(step))
        numbers = count()
        for place, (cut, decisions) in enumerate(rounds_of_pruning(self.trace, self.decisions)):
            if cut:
                yield {"kind": "choose", "panel": f"choice-{place}"}, _choice(cut)
            for decision, index in zip(decisions, numbers):
                stage = {"kind": "prune", "panel": f"pruning-{index}", "node": decision.node}
                yield stage, self._pruning(decision, f"choice-{place}" if cut else None)
        yield {"kind": "result", "panel": "result"}, self._result()

    def _start(self) -> str:
        aim = (
            f"The tree is to predict {self.trace.data.target.name}. It grows a node at a time: each node splits its "
            f"rows on the column with the best {MEASURES[self.trace.criterion]}, or becomes a leaf."
        )
        return (
            _lead(f"Grow a tree from {counted(len(self.trace.data), 'row')}", aim)
            + '<div class="choices"><button id="begin" class="main">Show me each step</button>'
            + '<button id="begin-asking">Let me choose each split first</button></div>'
            + as_html([*introduction(self.trace), *self._left_out()])
            + _KEYS
        )

    def _left_out(self) -> list[Block]:
        return [Paragraph(left_out_text(self.left_out), strong=True)] if self.left_out else []

    def _growing(self, step: Step) -> Iterator[str]:
        words = self.words
        decision, reason = words.decision(step)
        yield _lead(f"Node {step.node}: {decision}", reason)
        yield from (_note(text, "quirk") for text in words.findings(step))
        if harmless := words.harmless_errors(step):
            yield _note(harmless)
        yield self._fate(step.node)
        place = f"Where {words.place(step)}: " if step.conditions else "All "
        rows = f"<p>{html_text(place + words.size(step))} {_link('rows', 'see them')}</p>"
        yield f'<div class="facts">{rows}{as_html([Lines(words.impurity(step))])}</div>'
        ranked = words.ranked(step)
        in_view = ranked if len(ranked) <= _CANDIDATES_IN_VIEW + 2 else ranked[:_CANDIDATES_IN_VIEW]
        if in_view:
            yield _scores(words.overview(in_view), 0 if step.winner else None)
        if rest := ranked[len(in_view) :]:
            yield _folded(f"The scores of {counted(len(rest), 'more column')}", _scores(words.overview(rest), None))
        worked = [candidate for candidate in ranked if words.has_arithmetic(candidate)]
        for candidate in worked[: self.most_workings]:
            html = self._chart(step, candidate) + as_html(words.arithmetic(step, candidate))
            yield _folded(words.split_name(candidate), html, is_open=candidate.column == step.winner)
        if len(worked) > self.most_workings:
            yield f'<p class="quiet">For the working of every column, explain with --node {step.node} --depth 0.</p>'

    def _fate(self, node: int) -> str:
        """What pruning does to a node, with a link to why."""
        for fate, decided in (
            ("makes this node a leaf", self.removals.made_leaf),
            ("removes this node", self.removals.removed),
        ):
            if node in decided:
                link = _link(f"pruning-{decided[node]}", "see why")
                return f'<p class="note">Afterwards, pruning {fate}: {link}.</p>'
        if self.trace.nodes_below(node) and node + 1 not in self.rows_at:
            return _note(f"The nodes below it are not on this page. To see them, explain with --node {node}.")
        return ""

    def _chart(self, step: Step, candidate: Candidate) -> str:
        if candidate.threshold is None or candidate.cut_count < 2:
            return ""
        data, rows = self.trace.data, self.rows_at[step.node][0]
        index = data.names.index(candidate.column)
        return threshold_chart(
            data.columns[index],
            data.values[index][rows].astype(float),
            data.labels[rows],
            *self.trace.cut_scores(step.node, index),
            candidate.threshold,
            self.trace.short.text(candidate.column, candidate.threshold),
            MEASURES[self.trace.cut_criterion],
        )

    def _pruning(self, decision: Pruning, choice: str | None) -> str:
        link = _link(f"node-{decision.node}", f"How node {decision.node} was split")
        link += _link(choice, "How the tree was chosen") if choice else ""
        lead = _lead(f"Pruning node {decision.node}: {pruning_decision(decision)}", decision.reason)
        return lead + as_html(decision_blocks(decision)) + f'<p class="choices">{link}</p>'

    def _result(self) -> str:
        trace, table = self.trace, self.trace.table
        closing = as_html([*audit_blocks(trace, self.steps), *self._left_out()])
        if table is None:
            return _lead("There is no tree", trace.stop or "") + '<p id="score"></p>' + closing
        heading = f'<h2>The finished tree has {counted(len(table), "path")}</h2><p id="score"></p>'
        return heading + row_form(table) + closing

    def _rows_embedded(self) -> Array:
        """Every row of small data. Of large data, the first few of each node."""
        data = self.trace.data
        most = min(_MOST_ROWS, _MOST_CELLS // (2 + len(columns_shown(data, ()))))
        if len(data) <= most:
            return np.arange(len(data))
        each = max(_FEWEST_ROWS_OF_A_NODE, most // len(self.steps))
        return np.unique(np.concatenate([rows[:each] for rows, _ in self.rows_at.values()]))

    def _data_for_script(self, rows: Array) -> dict[str, Any]:
        data = self.trace.data
        columns = columns_shown(data, {step.winner for step in self.steps})
        grid = data_grid(data, rows, columns)
        keys = [rows, *(data.values[index][rows] for index in columns), data.labels[rows]]
        some = f"{len(rows):,} of its " if len(rows) < len(data) else ""
        return {
            "header": grid.header,
            "rows": grid.rows,
            "ranks": np.transpose([np.unique(key, return_inverse=True)[1] for key in keys]).tolist(),
            "labels": data.labels[rows].tolist(),
            "caption": f"The data: {some}{counted(len(data), 'row')}",
            "mostInPlace": _ROWS_IN_VIEW,
        }

    def _node_for_script(self, step: Step, embedded: Array, places: dict[str, int]) -> dict[str, Any]:
        rows, weights = self.rows_at[step.node]
        _, among_embedded, among_own = np.intersect1d(embedded, rows, assume_unique=True, return_indices=True)
        some = f"{len(among_own):,} of the " if len(among_own) < len(rows) else "the "
        scores = {candidate.column: candidate.score for candidate in step.candidates}

        def stage_of(decided: dict[int, int]) -> int | None:
            return places[f"pruning-{decided[step.node]}"] if step.node in decided else None

        return {
            "parent": step.parent,
            "winner": step.winner,
            "tied": step.tied,
            "scores": [None if scores.get(name) is None else bits(scores[name]) for name in self.trace.data.names],
            "rows": among_embedded.tolist(),
            "shares": weights[among_own].round(3).tolist() if (weights != 1).any() else None,
            "caption": f"Lit: {some}{counted(len(rows), 'row')} at node {step.node}",
            "prunedAt": stage_of(self.removals.made_leaf),
            "removedAt": stage_of(self.removals.removed),
        }


_UNEXPLAINED = (
    "A node without a number is a branch that pruning added, when it sent more rows down a subtree. "
    "For a numbered one, explain with --node and its number, or with a greater --depth."
)


def _choice(cut: CuttingBack) -> str:
    lead = _lead(cut.title, cut.reason)
    return lead + sequence_chart(cut.sequence) + as_html(sequence_blocks(cut.sequence)) if cut.sequence else lead


def _close_ups(whole: Layout, stages: Sequence[dict[str, Any]]) -> Iterator[str]:
    """For each stage whose node and children stand too far apart for a small screen, a drawing of those alone."""
    placed = {member.node.key: member for member in whole.nodes}
    children = children_of([member.node for member in whole.nodes])
    for stage in stages:
        if not children.get(stage.get("node", 0)):
            continue
        node, family = placed[stage["node"]].node, children[stage["node"]]
        members = [placed[member.key] for member in (node, *family)]
        areas = [area for member in members for area in (member.frame, *(line.area for line in member.branch))]
        width = max(area.x + area.width for area in areas) - min(area.x for area in areas)
        height = max(area.y + area.height for area in areas) - min(area.y for area in areas)
        if width < _PHONE[0] and height < _PHONE[1]:
            continue
        if stage["kind"] == "grow":  # the children are not decided yet
            family = [replace(child, title="", tag="") for child in family]
        alone = [replace(node, parent=None), *family]
        layouts = [top_down(alone)]
        if layouts[0].width > _PHONE[0]:
            layouts.append(left_to_right(alone))
        for layout in layouts:
            yield svg_drawing(layout, f'class="unseen" data-close-up="{stage["panel"]}" role="group"')


def _scores(overview: Grid, winner: int | None) -> str:
    """With each remark under its candidate, since a column of remarks would crowd out the numbers."""
    rows = []
    for index, (name, *numbers, remark) in enumerate(overview.rows):
        cells = "".join(f"<td>{html_text(cell)}" for cell in (name, *numbers))
        rows.append(f"<tr class=lit>{cells}" if index == winner else f"<tr>{cells}")
        if remark and remark != "wins":
            rows.append(f"<tr class=remark><td colspan={len(numbers) + 1}>{html_text(remark)}")
    header = "".join(f"<th>{html_text(cell)}" for cell in overview.header[:-1])
    return f'<table class="scores"><tr>{header}{"".join(rows)}</table>'


def _lead(decision: str, reason: str) -> str:
    return f'<div class="lead" role="status"><h2>{html_text(decision)}</h2><p>{html_text(reason)}</p></div>'


def _link(panel: str, text: str) -> str:
    return f'<button data-to="{panel}">{text}</button>'


def _note(text: str, kind: str = "") -> str:
    return f'<p class="note {kind}">{html_text(text)}</p>'


def _folded(summary: str, html: str, is_open: bool = False) -> str:
    return f"<details{' open' * is_open}><summary>{html_text(summary)}</summary>{html}</details>"
