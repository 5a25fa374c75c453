"""`explain`: how a tree was made, to read in Python or to render."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .data.dataset import as_dataset
from .errors import InputError
from .learn.algorithms import ALGORITHMS, algorithm_for
from .learn.grow import Progress
from .learn.training import TrainingSet
from .matlab.audit import Finding
from .matlab.reproduction import PROGRAMS, reproduce
from .phrases import counted
from .render.document import as_html, written
from .render.handout import handout
from .render.json_values import json_text
from .table.table import PathTable
from .teach.coursework_trace import CourseworkTrace
from .teach.learner_trace import LearnerTrace
from .teach.trace import Pruning, Step, Trace

TRACE_FORMATS = ("text", "markdown", "latex", "html", "json")


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """A trace, cut to the nodes from `node` down to `depth` levels below it."""

    trace: Trace
    node: int = 1
    depth: int | None = None

    @property
    def table(self) -> PathTable | None:
        """None where a coursework program has no result."""
        return self.trace.table

    @property
    def findings(self) -> Sequence[Finding]:
        """The audit of a whole coursework run; empty for the learners."""
        return self.trace.findings or ()

    @cached_property
    def steps(self) -> list[Step]:
        return [self.trace.step(node) for node in self._selection[0]]

    @property
    def pruning(self) -> list[Pruning]:
        return self.trace.pruning(self._selection[0])

    @cached_property
    def _selection(self) -> tuple[list[int], int]:
        return self.trace.select(self.node, self.depth)

    @cached_property
    def _to_render(self) -> tuple[Trace, list[Step], int]:
        nodes, left_out = self._selection
        return self.trace, [self.trace.step(node, with_cuts=False) for node in nodes], left_out

    def cut(self, node: int = 1, depth: int | None = None) -> Explanation:
        """Another part of the same tree, without growing it again."""
        return Explanation(self.trace, node, depth)

    def render(self, format: str = "text") -> str:
        """As "text", "markdown", "latex", "json", or "html", which is the interactive lesson."""
        if format not in TRACE_FORMATS:
            raise InputError(f"There is no format {format!r}. Choose from: {', '.join(TRACE_FORMATS)}.")
        if format == "json":
            return self._json()
        if format == "html":
            from .render.lesson import lesson_page

            return lesson_page(*self._to_render)
        return written(handout(*self._to_render), format)

    def _json(self) -> str:
        trace = self.trace
        content: dict[str, Any] = {
            "algorithm": trace.algorithm,
            "target": trace.data.target.name,
            "classes": trace.data.classes,
        }
        content |= {"steps": self.steps, "nodes_left_out": self._selection[1], "pruning": self.pruning}
        content |= {"cutting_back": list(trace.cutting_back), "findings": self.findings, "stop": trace.stop}
        return json_text(content)

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return (
            f"<Explanation of {self.trace.algorithm}: {counted(len(self.trace.depths), 'node')}; print it to read it>"
        )

    def _repr_html_(self) -> str:
        page = as_html(handout(*self._to_render))
        return f'<div class="tex2jax_ignore mathjax_ignore">{page}</div>'


def explain(
    X: Any,
    y: Any = None,
    algorithm: str = "c45",
    categorical: Iterable[str | int] | None = None,
    feature_names: Iterable[str] | None = None,
    *,
    sample_weight: Any = None,
    numerical_cols: Any = None,
    node: int = 1,
    depth: int | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Explanation:
    """Every calculation behind a tree. It takes `fit`'s arguments.

    `algorithm` may also be "construct_tree" or "tree_fit", which take `numerical_cols` (from 1) and add the audit.
    A large tree is cut to the levels that fit in 200 nodes, unless `node` and `depth` choose another part.

    >>> root = explain([["p"], ["p"], ["q"], ["q"]], ["a", "a", "b", "b"], "id3").steps[0]
    >>> root.entropy, root.winner, root.candidates[0].ratio
    (1.0, 'x0', 1.0)
    """
    if algorithm not in (*ALGORITHMS, *PROGRAMS):
        raise InputError(f"There is no algorithm {algorithm!r}. Choose from: {', '.join([*ALGORITHMS, *PROGRAMS])}.")
    data = as_dataset(X, y, categorical, feature_names)
    trace: Trace
    if algorithm in PROGRAMS:
        if settings or sample_weight is not None:
            raise InputError(f"{algorithm} has no setting {next(iter(settings), 'sample_weight')}.")
        trace = CourseworkTrace(reproduce(data, algorithm, numerical_cols))
    elif numerical_cols is not None:
        raise InputError(f"numerical_cols belongs to the coursework; {algorithm} takes `categorical` instead.")
    else:
        training = TrainingSet(data, sample_weight, settings.pop("class_weight", None))
        trace = LearnerTrace(training, algorithm_for(algorithm, **settings), progress)
    trace.select(node, depth)
    return Explanation(trace, node, depth)
