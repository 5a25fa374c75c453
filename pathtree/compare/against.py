"""Check a folder of .m files against the port, and shrink the first disagreement."""

from __future__ import annotations

import math
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..data.columns import value_text
from ..errors import InputError
from ..matlab.coding import Arguments, code_dataset
from ..matlab.notation import path_text, tree_text, vector_text
from ..matlab.path_program import stops_on_padding
from ..matlab.reproduction import example_data, outcome_of
from ..matlab.run import CourseworkError, Visit
from ..matlab.tables import NestedResult, PathsResult, nested_result, table_of
from .octave import PREDICTOR_OF, queries_for, run_octave

AGREE, BOTH_STOP, PADDING, NAN_LEAF, DIFFER = "agree", "both stop", "padding", "NaN leaf", "differ"
MOST_RANDOM_CASES = 100_000
_PADDING_ERROR = re.compile("vertical dimensions mismatch|resiz|A\\(I\\) = X", re.IGNORECASE)
_MOST_SHRINKING_ROUNDS = 200


class Agreement(NamedTuple):
    """How far the folder's code and the port agree on one data set."""

    kind: str
    detail: str = ""


@dataclass(frozen=True)
class FolderReport:
    """`first` is the first disagreement, counted from 1; `smallest` is it shrunk, with its own agreement."""

    program: str
    agreements: Sequence[Agreement]
    first: int | None = None
    smallest: tuple[Arguments, Agreement] | None = None

    @property
    def counts(self) -> Counter[str]:
        return Counter(agreement.kind for agreement in self.agreements)


def compare_folder(
    folder: Path, program: str, cases: Sequence[Arguments], seconds: float, shrink: bool
) -> FolderReport:
    """`seconds` limits the run on all the cases, and then the shrinking."""
    # Code that cannot even run the coursework's example is broken, and must not pass for stopping as the port does.
    trial, *answers = run_octave(folder, program, [code_dataset(example_data()), *cases], seconds)
    if trial["error"] and all(answer["error"] for answer in answers):
        raise InputError(f"{folder / program}.m fails even on the coursework's example: {trial['error']}")
    agreements = [compare_answer(program, case, answer) for case, answer in zip(cases, answers)]
    first = next((index for index, agreement in enumerate(agreements) if agreement.kind == DIFFER), None)
    if first is None:
        return FolderReport(program, agreements)
    smallest = _shrink(folder, program, cases[first], agreements[first], seconds) if shrink else None
    return FolderReport(program, agreements, first + 1, smallest)


def compare_answer(program: str, case: Arguments, answer: dict[str, Any]) -> Agreement:
    visits: list[Visit] = []
    port, error = outcome_of(program, case, visits), answer["error"]
    if "tree" not in answer and "fv" not in answer:
        if program == "construct_tree" and _PADDING_ERROR.search(error) and stops_on_padding(visits):
            return Agreement(PADDING, error)
        if isinstance(port, CourseworkError):
            return Agreement(BOTH_STOP, f"the port names the quirk {port.quirk}, and the folder's code says: {error}")
        return Agreement(DIFFER, f"the port has a result, but the folder's code stops: {error}")
    with_nan = _with_nan_leaf(case, visits) if "tree" in answer else None
    if with_nan and tree_text(answer["tree"]) == tree_text(with_nan.nested()):
        detail = _prediction_difference(program, with_nan, case, answer)
        return Agreement(DIFFER if detail else NAN_LEAF, detail)
    if isinstance(port, CourseworkError):
        return Agreement(DIFFER, f"the folder's code has a result, but the original stops on the quirk {port.quirk}")
    detail = next(_differences(port, answer), "") or _prediction_difference(program, port, case, answer)
    return Agreement(DIFFER if detail else AGREE, detail)


def _with_nan_leaf(case: Arguments, visits: Sequence[Visit]) -> NestedResult | None:
    """What `tree_fit` gives where `mode` of no rows is NaN. Only data of one column takes it there."""
    if case.ds.shape[1] > 1 or len(visits[-1].rows):
        return None
    root, left, _ = visits
    threshold = root.thresholds[1]
    return nested_result([1, [threshold, left.label], [threshold, math.nan]], case.X_type)


def _differences(port: PathsResult | NestedResult, answer: dict[str, Any]) -> Iterator[str]:
    if isinstance(port, NestedResult):
        if tree_text(answer["tree"]) != tree_text(port.nested()):
            yield _contrast("tree", tree_text(answer["tree"]), tree_text(port.nested()))
        return
    for row, pair in enumerate(zip_longest(answer["fv"], port.paths), 1):
        if pair[0] != pair[1]:
            yield _contrast(f"row {row} of fv", *("absent" if path is None else path_text(path) for path in pair))
    for name, expected in (("c", port.c), ("thresholds", port.thresholds)):
        if tuple(answer[name]) != expected:
            yield _contrast(name, vector_text(answer[name]), vector_text(expected))


def _prediction_difference(
    program: str, port: PathsResult | NestedResult, case: Arguments, answer: dict[str, Any]
) -> str:
    if "predictions" not in answer:
        # On an empty table the original classifier may stop, where the port gives -1.
        is_excused = not answer["error"] or isinstance(port, PathsResult) and not port.paths
        return "" if is_excused else f"{PREDICTOR_OF[program]} stops: {answer['error']}"
    queries = queries_for(case)
    has_nan_leaf = isinstance(port, NestedResult) and any(label != label for *_, label in port.entries)
    for query, found, expected in zip_longest(queries, answer["predictions"], table_of(port).predict(queries).tolist()):
        if value_text(found) != value_text(expected) and not (found != found and expected == -1 and has_nan_leaf):
            what = f"the label of {vector_text(query)}" if query is not None else "an extra label"
            return _contrast(what, value_text(found), value_text(expected))
    return ""


def _contrast(what: str, theirs: str, ours: str) -> str:
    return f"{what} is {theirs[:300]} in the folder's code, but {ours[:300]} in the port"


def random_cases(count: int, seed: int) -> list[Arguments]:
    """Small data sets that reach every quirk: ties, constant and negative columns, contradictions, more classes."""
    if not 1 <= count <= MOST_RANDOM_CASES or not 0 <= seed < 2**32:
        raise InputError(f"--random takes 1 to {MOST_RANDOM_CASES:,} data sets, and --seed 0 to {2**32 - 1}.")
    random = np.random.RandomState(seed)
    cases = []
    for _ in range(count):
        rows, width = random.randint(2, 17), random.randint(1, 6)
        is_numerical = random.random(width) < random.choice([0, 0.5, 1])
        columns = [
            (random.randint(0, 12, rows) - random.choice([0, 0, 0, 5])) * random.choice([0.5, 1, 10])
            if numerical
            else random.randint(0, random.choice([1, 2, 2, 3, 3, 4]), rows) + random.choice([0, 1, 1])
            for numerical in is_numerical
        ]
        labels = random.randint(0, random.choice([2, 2, 2, 2, 3]), rows).astype(float)
        cases.append(
            Arguments(
                np.column_stack(columns).astype(float), labels, tuple((np.flatnonzero(is_numerical) + 1).tolist())
            )
        )
    return cases


def _shrink(
    folder: Path, program: str, case: Arguments, agreement: Agreement, seconds: float
) -> tuple[Arguments, Agreement]:
    """Take the first simpler case that still disagrees, until none does. Each round is one run of Octave."""
    deadline = time.monotonic() + seconds
    for _ in range(_MOST_SHRINKING_ROUNDS):
        simpler = list(_simpler(case))
        try:
            answers = run_octave(folder, program, simpler, deadline - time.monotonic()) if simpler else []
        except InputError:  # out of time: what was found so far still disagrees
            break
        judged = ((other, compare_answer(program, other, answer)) for other, answer in zip(simpler, answers))
        found = next((pair for pair in judged if pair[1].kind == DIFFER), None)
        if found is None:
            break
        case, agreement = found
    return case, agreement


def _simpler(case: Arguments) -> Iterator[Arguments]:
    rows, width = case.ds.shape
    for column in range(width if width > 1 else 0):
        numerical = tuple(j - (j > column + 1) for j in case.numerical_cols if j != column + 1)
        yield Arguments(np.delete(case.ds, column, axis=1), case.labels, numerical)
    size = rows // 2
    while size:
        for start in range(0, rows, size):
            gone = slice(start, start + size)
            yield replace(case, ds=np.delete(case.ds, gone, axis=0), labels=np.delete(case.labels, gone))
        size //= 2
    for column in range(width):
        ranked = case.ds.copy()
        ranked[:, column] = np.unique(case.ds[:, column], return_inverse=True)[1] + 1
        if not np.array_equal(ranked, case.ds):
            yield replace(case, ds=ranked)
