"""What Weka's Id3 and J48 print is indented text, but it quotes nothing and rounds its thresholds."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from ...teach.check.answer import Rounding
from .grammar import without_counts
from .surroundings import Line
from .written import Outcome, Test, Word

ROUNDING = Rounding(decimals=6)
_TITLES = {"Id3", "J48 pruned tree", "J48 unpruned tree"}
_OPERATOR = re.compile(" (=|!=|<=|>) ")
_OPERATOR_OF = {"=": "in", "!=": "not in"}
_WHOLE_COUNT = re.compile(r"\.0[/)]")


def printed(lines: Sequence[Line], texts: Sequence[str]) -> bool:
    """Without its title, J48 is known by counts such as (50.0)."""
    has_signs = not _TITLES.isdisjoint(texts) or any(_WHOLE_COUNT.search(line.text) for line in lines)
    return has_signs and all(_OPERATOR.search(line.text) and (not line.outcome or ": " in line.text) for line in lines)


def reread(lines: Sequence[Line]) -> list[Line]:
    """The same lines, with quotes, brackets, arrows and "and" as parts of the names and values."""
    result = []
    for line, following in zip(lines, [*lines[1:], lines[-1]]):
        text, outcome = line.text, None
        name, operator, value = _OPERATOR.split(text, maxsplit=1)
        if following.indent <= line.indent and ": " in value:
            value, _, ending = value.rpartition(": ")
            label, counts = without_counts(ending)
            outcome = Outcome(line.number, None if label == "null" and not counts else Word(label), counts)
        test = Test(
            line.number, name, _OPERATOR_OF.get(operator, operator), (Word(value),), f"{name} {operator} {value}"
        )
        result.append(replace(line, tests=(test,), outcome=outcome))
    return result
