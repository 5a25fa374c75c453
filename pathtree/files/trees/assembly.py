"""Join written paths into one tree, and say at which line they fail to form one."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Protocol

from ...data.columns import value_text
from ...errors import InputError
from ...table.paths import Condition, Operator
from ...teach.check.answer import AnswerNode
from .written import Outcome, Test, WrittenTree, error_at

_OTHER_SIDE: dict[str, Operator] = {"<=": ">", ">": "<=", "<": ">=", ">=": "<"}
_NOT_A_TREE = (
    " The rules do not form a tree in this order: each must give its tests from the root down, without merging bounds."
)


class Vocabulary(Protocol):
    """What the words of a text stand for. `allows_gap` lets `x < t` pair with `x > t`, which no table can hold."""

    allows_gap: bool

    def condition(self, test: Test) -> Condition: ...

    def label(self, outcome: Outcome) -> Any: ...


def assemble(written: WrittenTree, words: Vocabulary) -> tuple[AnswerNode, dict[AnswerNode, Outcome]]:
    """The root, and what is written at each leaf."""
    root, hint = AnswerNode(), _NOT_A_TREE if written.are_rules else ""
    trail, outcomes = [root], dict[AnswerNode, Outcome]()
    taken: dict[tuple[AnswerNode, Any], Condition] = {}
    for shared, tests, outcome in written.paths:
        del trail[shared + 1 :]
        for test in tests:
            node, condition = trail[-1], words.condition(test)
            if node in outcomes:
                raise _overlap(test.line, "this rule", "the one that ends here", outcomes[node].line, hint)
            if condition not in node.branches or not written.are_rules:
                _refuse_misfit(node, condition, test.line, taken, words.allows_gap, hint)
                node.branches[condition] = AnswerNode(test.line)
            trail.append(node.branches[condition])
        leaf = trail[-1]
        if leaf in outcomes or leaf.branches:
            raise _overlap(outcome.line, "this rule", "an earlier one", leaf.line, hint)
        outcomes[leaf] = outcome
        leaf.label = None if outcome.label is None else words.label(outcome)
    return root, outcomes


def _refuse_misfit(
    node: AnswerNode,
    condition: Condition,
    line: int,
    taken: dict[tuple[AnswerNode, Any], Condition],
    allows_gap: bool,
    hint: str,
) -> None:
    """The branches of a node test one column, and either share out its categories or are the two sides of a cut."""
    first = next(iter(node.branches), condition)
    is_cut = condition.operator in _OTHER_SIDE
    if first.column != condition.column or is_cut != (first.operator in _OTHER_SIDE):
        expected = f"another branch of the test '{first}'{_on(node.branches[first].line)}"
        raise error_at(line, f"expected {expected}, but found '{condition}'.{hint}")
    keys = condition.value if condition.operator == "in" else [condition.operator[0] if is_cut else condition.value]
    for key in keys:
        if (node, key) in taken:
            earlier = taken[node, key]
            what = "" if is_cut else f" Expected one branch for {value_text(key)}."
            raise _overlap(line, f"'{condition}'", f"'{earlier}'", node.branches[earlier].line, what + hint)
        taken[node, key] = condition
    if is_cut and first is not condition:
        other_side = replace(first, operator=_OTHER_SIDE[first.operator])
        has_gap = first.value == condition.value and {first.operator, condition.operator} == {"<", ">"}
        if condition != other_side and not (has_gap and allows_gap):
            low, high = sorted((first, condition), key=lambda side: side.operator)
            fault = "leave a gap" if has_gap or low.value < high.value else "overlap"
            expected = f"'{other_side}', the other side of '{first}'{_on(node.branches[first].line)}"
            raise error_at(line, f"expected {expected}, but found '{condition}', so the two {fault}.{hint}")


def _overlap(line: int, this: str, that: str, earlier_line: int, hint: str) -> InputError:
    return error_at(line, f"{this} overlaps {that}{_on(earlier_line)}.{hint}")


def _on(line: int) -> str:
    return f" on line {line}" if line else ""
