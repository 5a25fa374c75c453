"""Judge whole trees against one data set: by each reading of the exercise, and then by each known mistake."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from ...data.dataset import Dataset
from ...learn.algorithms import CRITERIA, algorithm_for
from ...learn.fit import learn, learnt_table
from ...learn.training import TrainingSet
from ...table.table import PathTable
from ...table.tree import EPSILON, shares
from .answer import Answer, answer_node_of
from .choices import MISTAKES
from .places import Place
from .remarks import finding_at
from .report import Report
from .rounded import as_in, best_within
from .rules import Rules, readings_of
from .walk import Visit, Walk


class Judge:
    """`settings` are those of `fit` that state the exercise. One judge serves any number of trees."""

    def __init__(self, data: Dataset, algorithm: str = "id3", pruned: bool = False, **settings: Any) -> None:
        self._settings = {name: value for name, value in settings.items() if value is not None}
        self._usual = algorithm_for(algorithm, **self._settings)
        self._data, self._pruned = data, pruned
        self._root = Place(TrainingSet(data).root)
        self._readings: dict[tuple[str, str | None], list[Rules]] = {}

    def report(self, answer: Answer) -> Report:
        criterion = self._usual.criterion
        if answer.program and self._usual.name == "id3" and "criterion" not in self._settings:
            criterion = "gain_ratio"  # what the coursework intends
        readings = self._readings_for(criterion)
        rules, visits = self._best_reading(answer, readings)
        findings = tuple(finding_at(visit, rules) for visit in visits if visit.fault)
        nodes = list(answer.root.nodes())
        paths = sum(not node.branches for node in nodes)
        report = Report(findings, (), len(nodes) or 1, paths, self._accuracy(visits), rules.algorithm, self._pruned)
        if report.right:
            return report
        from .coursework import with_coursework_remarks

        mistaken = [(other, self._readings_for(other)) for other in CRITERIA if other != criterion]
        mistaken += [(mistake, self._readings_for(criterion, mistake)) for mistake in MISTAKES]
        causes = tuple(
            name for name, others in mistaken if any(self._has_fewer_faults(answer, each, visits, 1) for each in others)
        )
        return with_coursework_remarks(replace(report, causes=causes), answer, self._root, readings)

    def _readings_for(self, criterion: str, mistake: str | None = None) -> list[Rules]:
        if (criterion, mistake) not in self._readings:
            settings: dict[str, Any] = {**self._settings, "criterion": criterion}
            has_numbers = not self._root.node.training.is_categorical.all()
            algorithm = algorithm_for(self._usual.name, **settings)
            algorithms = readings_of(algorithm, has_numbers, "reuse_numeric" not in settings)
            self._readings[criterion, mistake] = [Rules(each, self._pruned, mistake) for each in algorithms]
        return self._readings[criterion, mistake]

    def _best_reading(self, answer: Answer, readings: list[Rules]) -> tuple[Rules, list[Visit]]:
        """The first of the readings that have the fewest faults."""
        best, visits = readings[0], list(self._visits(answer, readings[0]))
        for rules in readings[1:]:
            faults = sum(visit.fault is not None for visit in visits)
            if faults and self._has_fewer_faults(answer, rules, visits, faults):
                best, visits = rules, list(self._visits(answer, rules))
        return best, visits

    def _has_fewer_faults(self, answer: Answer, rules: Rules, known: list[Visit], limit: int) -> bool:
        """`known` is the tree's visits under other rules."""
        if answer.rounding or rules.prunes_by_estimate:  # then the rules decide more than each node's fault
            faults = (visit.fault for visit in self._visits(answer, rules))
        else:
            faults = (rules.fault(visit.place, visit.division, visit.node.label) for visit in known)
        return next(islice(filter(None, faults), limit - 1, None), None) is None

    def _visits(self, answer: Answer, rules: Rules) -> Iterable[Visit]:
        meanings = best_within(answer.rounding, rules.algorithm) if answer.rounding else None
        visits = Walk(rules, meanings).visits(answer.root, self._root)
        if not rules.prunes_by_estimate or rules.mistake:
            return visits
        judged = list(visits)
        learnt = self._visits_if_learnt(answer, rules) if any(visit.fault for visit in judged) else None
        return learnt or judged

    def _visits_if_learnt(self, answer: Answer, rules: Rules) -> list[Visit] | None:
        """Pruning can raise a test to where it is not the best, so in a tree with `fit`'s tests only labels count."""

        def learnt() -> tuple[PathTable, set[tuple[int, int, int]]]:
            table = learnt_table(self._data, learn(self._root.node, rules.algorithm), rules.algorithm)
            return table, _shape(Walk(lenient).visits(answer_node_of(table), self._root))

        lenient = self._root.once(("lenient", rules), lambda: replace(rules, pruned=True))
        table, shape = self._root.once(("learnt", rules), learnt)
        meanings = as_in(table, answer.rounding) if answer.rounding else None
        visits = list(Walk(lenient, meanings).visits(answer.root, self._root))
        if _shape(visits) != shape:
            return None
        return [visit._replace(fault=None) if visit.division else visit for visit in visits]

    def _accuracy(self, visits: list[Visit]) -> float:
        """A row with missing values gets the blend of its leaves, as in `predict`. One without a leaf is wrong."""
        leaves, root = [visit for visit in visits if not visit.division], self._root.node
        if not any(visit.division and visit.division.has_missing for visit in visits):
            return sum(leaf.place.class_weights.get(leaf.node.label, 0) for leaf in leaves) / len(root.rows)
        votes = np.zeros((len(self._data), len(self._data.classes)))
        for leaf in leaves:
            rows, answer = leaf.place.node, shares(leaf.place.node.class_weights)
            is_label = np.array([label == leaf.node.label for label in self._data.classes])
            if leaf.node.label not in leaf.place.majorities:
                answer = is_label
            elif leaf.node.label != leaf.place.majorities[0]:  # the tree broke the tie the other way
                answer = answer + 10 * EPSILON * is_label
            votes[rows.rows] += rows.weights[:, None] * answer
        votes = votes[root.rows]
        picked = (votes.max(axis=1, keepdims=True) - votes < EPSILON).argmax(axis=1)
        return float(np.mean((picked == root.labels) & votes.any(axis=1)))


def _shape(visits: Iterable[Visit]) -> set[tuple[int, int, int]]:
    """Each node's depth, column and rows. It ignores the order of branches, and where in a gap a threshold lies."""
    return {
        (visit.place.depth, visit.division.column if visit.division else -1, hash(visit.place.node.rows.tobytes()))
        for visit in visits
    }
