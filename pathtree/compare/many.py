"""Compare one table with many, and group those that answer alike."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from ..errors import InputError, MissingLibrary
from ..table.table import PathTable
from .difference import Difference, diff

Compare = Callable[[PathTable, PathTable], Difference]


@dataclass(frozen=True)
class Survey:
    """How each model differs from the `first`, or what kept it from being compared."""

    first: str
    differences: dict[str, Difference | Exception]
    groups: list[list[str]]

    @property
    def failed(self) -> list[str]:
        return [name for name, found in self.differences.items() if not isinstance(found, Difference)]

    @property
    def all_equivalent(self) -> bool:
        return all(isinstance(found, Difference) and found.equivalent for found in self.differences.values())


def survey(first: str, others: Iterable[str], load: Callable[[str], PathTable], compare: Compare = diff) -> Survey:
    """A model that cannot be loaded or compared does not stop the others."""
    wanted = dict.fromkeys(others)
    tables: dict[str, PathTable] = {}
    differences: dict[str, Difference | Exception] = {}
    for name in dict.fromkeys([first, *wanted]):
        try:
            tables[name] = load(name)
            if first not in tables:
                raise InputError(f"not compared, since {first} is unreadable")
            if name in wanted:
                differences[name] = compare(tables[first], tables[name])
        except (ValueError, OSError, MissingLibrary) as error:
            differences[name] = error
    return Survey(first, differences, group_equivalent(tables, compare))


def group_equivalent(tables: Mapping[str, PathTable], compare: Compare = diff) -> list[list[str]]:
    """The names of the tables, in groups of those that are equivalent to the group's first."""
    groups: list[list[str]] = []
    for name, table in tables.items():
        for group in groups:
            with suppress(InputError):
                # Most pairs differ, and the plain diff finds that out without going through any data.
                if all(how(tables[group[0]], table).equivalent for how in dict.fromkeys([diff, compare])):
                    group.append(name)
                    break
        else:
            groups.append([name])
    return groups
