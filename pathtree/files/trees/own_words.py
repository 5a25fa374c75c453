"""The columns and classes of a written tree when there is no data: only those that it mentions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...data.columns import Kind, meaning
from ...data.spelling import folded, is_code, is_version
from ...table.paths import Condition, one_of
from .thresholds import threshold_in, threshold_of
from .written import COMPARISONS, Outcome, Test, Word, WrittenTree, error_at


class OwnWords:
    """With `any_case`, the first spelling of a name, value or label stands for the others."""

    allows_gap = False

    def __init__(self, written: WrittenTree, any_case: bool) -> None:
        tests = list(written.tests())
        self._names = _first_spellings((test.column for test in tests), any_case)
        by_column: dict[str, list[Test]] = {}
        for test in tests:
            by_column.setdefault(self._names[test.column], []).append(test)
        self.kinds = {name: _kind_of(on_it) for name, on_it in by_column.items()}
        self._values = {
            name: _meanings((value for test in on_it for value in _categories(test)), any_case)
            for name, on_it in by_column.items()
            if self.kinds[name] == "categorical"
        }
        labels = (path.outcome.label for path in written.paths if path.outcome.label is not None)
        self._labels = _meanings(labels, any_case)

    def condition(self, test: Test) -> Condition:
        name = self._names[test.column]
        if test.operator == "not in":
            raise error_at(test.line, f"expected the categories that this branch takes, as in '{name} in {{a, b}}'.")
        if self.kinds[name] == "categorical":
            return one_of(name, list(dict.fromkeys(self._values[name][value] for value in _categories(test))))
        threshold, kind = threshold_of(test, test.values[0])
        if kind != self.kinds[name]:
            raise error_at(test.line, f"expected a {self.kinds[name]} threshold on {name!r}, as in its first test.")
        return Condition(name, test.operator, threshold, kind)  # type: ignore[arg-type]

    def label(self, outcome: Outcome) -> Any:
        return self._labels[outcome.label]


def _kind_of(tests: list[Test]) -> Kind:
    """A dictionary's key such as '<=30' is a category where others, such as '31..40', can be nothing else."""
    cuts = [test for test in tests if test.operator in COMPARISONS]
    listed = next((test for test in tests if test.operator not in COMPARISONS), None)
    if all(test.is_key for test in cuts) and (listed or not all(threshold_in(test.values[0]) for test in cuts)):
        return "categorical"
    if listed:
        earlier, later = sorted((listed, cuts[0]), key=lambda test: test.line)
        raise error_at(
            later.line,
            f"expected {later.column!r} to be tested as on line {earlier.line}: "
            "either always against a threshold, or always with '='.",
        )
    return threshold_of(cuts[0], cuts[0].values[0])[1]


def _categories(test: Test) -> tuple[Any, ...]:
    return (test.text,) if test.operator in COMPARISONS else test.values


def _first_spellings(values: Iterable[Any], any_case: bool) -> dict[Any, Any]:
    """Single letters keep their case, since a and A are often two things."""
    first: dict[Any, Any] = {}
    return {
        value: first.setdefault(folded(value), value) if any_case and isinstance(value, str) and value[1:] else value
        for value in dict.fromkeys(values)
    }


def _meanings(values: Iterable[Any], any_case: bool) -> dict[Any, Any]:
    """Words become numbers or truth values only if all of them are such, as in a column of a file."""
    spellings = _first_spellings(values, any_case)
    words = {word: meaning(word) for word in spellings.values() if isinstance(word, Word)}
    if any(isinstance(meant, str) or is_code(word) or is_version(word) for word, meant in words.items()):
        words = {word: str(word) for word in words}
    return {value: words.get(spelling, spelling) for value, spelling in spellings.items()}
