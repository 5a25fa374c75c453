"""A tree as its text gives it: paths of words, with their line numbers. Every reader returns this."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...errors import InputError
from ...teach.check.answer import Rounding

COMPARISONS = ("<", "<=", ">", ">=")
_LONGEST_QUOTATION = 70


class Word(str):
    """Text that stood without quotes, and so may spell a number or a truth value."""


class Test(NamedTuple):
    """One condition. `operator` is "in", "not in" or a comparison, which has one value.

    `text` is the whole condition, and `joiner` what stood between the values where a value may hold that too.
    `is_key` marks a dictionary's key that looks like a comparison, and may yet be a category.
    """

    line: int
    column: str
    operator: str
    values: tuple[Any, ...]
    text: str = ""
    joiner: str = ""
    is_key: bool = False


class Counts(NamedTuple):
    """The training rows at a leaf, those that it gets wrong, and each class's part in its maker's order, if given."""

    rows: float
    wrong: float
    parts: tuple[float, ...] = ()


class Outcome(NamedTuple):
    """How a path ends. The label None marks an empty branch."""

    line: int
    label: Any
    counts: Counts | None = None
    target: str | None = None


class WrittenPath(NamedTuple):
    """It begins with the first `shared` tests of the path before it."""

    shared: int
    tests: tuple[Test, ...]
    outcome: Outcome


@dataclass(frozen=True)
class WrittenTree:
    """`are_rules` lets a path repeat the tests of an earlier one. `is_typed` lets letter case vary.

    `numbering` is the prefix and first number of names that may stand for positions, such as ("x", 1).
    """

    paths: tuple[WrittenPath, ...]
    rounding: Rounding | None = None
    numbering: tuple[str, int] | None = None
    are_rules: bool = False
    is_typed: bool = False

    def tests(self) -> Iterator[Test]:
        return (test for path in self.paths for test in path.tests)

    def content(self) -> Hashable:
        """Equal for trees that differ only in their layout."""
        paths = [(shared, *[test[1:] for test in tests], outcome.label) for shared, tests, outcome in self.paths]
        return self.rounding, self.numbering, self.are_rules, *paths

    def positions(self) -> dict[str, int] | None:
        """The position from 0 that each name stands for, if all of them are numbered."""
        if self.numbering is None:
            return None
        prefix, first = self.numbering
        numbers = {test.column: test.column.removeprefix(prefix) for test in self.tests()}
        for name, digits in numbers.items():
            if digits == name or not digits.isdecimal() or len(digits) > 5 or int(digits) < first:
                return None
        return {name: int(digits) - first for name, digits in numbers.items()}


def leaf_tree(outcome: Outcome) -> WrittenTree:
    return WrittenTree((WrittenPath(0, (), outcome),))


Branch = tuple[int, tuple[Test, ...], Outcome | None]


def paths_of(branches: Iterable[Branch]) -> tuple[WrittenPath, ...]:
    """From branches in depth-first order: each is its depth from 0, its tests, and its outcome if it ends a path."""
    paths: list[WrittenPath] = []
    lengths, fresh, shared = [0], list[Test](), 0
    for depth, tests, outcome in branches:
        if not fresh:
            shared = lengths[depth]
        lengths[depth + 1 :] = [lengths[depth] + len(tests)]
        fresh += tests
        if outcome is not None:
            paths.append(WrittenPath(shared, tuple(fresh), outcome))
            fresh = []
    return tuple(paths)


def error_at(line: int, complaint: str) -> InputError:
    """Line 0 stands for a tree that has no text."""
    return InputError(f"Line {line}: {complaint}" if line else complaint[0].upper() + complaint[1:])


def unexpected(line: int, expected: str, found: str) -> InputError:
    return error_at(line, f"expected {expected}, but found {quotation(found)}.")


def quotation(text: str) -> str:
    text = text.strip()
    return repr(text if len(text) <= _LONGEST_QUOTATION else text[:_LONGEST_QUOTATION] + "...")
