"""One line of an indented tree or of a list of rules: its conditions, and its label if it has one."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from functools import lru_cache

from .written import Counts, Outcome, Test, Word

_QUOTED = re.compile(
    r"""(?<![^\s=<>{\[(,:])(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^“”]*”|‘[^‘’]*’)(?![^\s=<>≤≥!}\]),:;.→-])"""
)
_BRACED = re.compile(r"\{[^{}]*\}")
_OPERATOR = re.compile(r"<=|>=|!=|==|[=<>≤≥⩽⩾≠∈∉]|\s(?:not )?in(?=\s*[{\[(])", re.IGNORECASE)
_OPERATOR_OF = {"=": "in", "==": "in", "∈": "in", "!=": "not in", "≠": "not in", "∉": "not in"}
_OPERATOR_OF |= {"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">="}
_AND = re.compile(r"\s(?:and|&&?|\^)\s|[∧,]", re.IGNORECASE)
# Word turns a typed arrow into a dash and ">", or into the private character F0E0.
_MARK = r"(?<![-–—])[-–—]+>|(?<!=)=+>(?=\s)|[→⇒⟶➔➜\uf0e0]|:(?=\s|$)|(?<!\S)then(?![^\s:])"
_BEFORE_LABEL = re.compile(_MARK, re.IGNORECASE)
_LABEL_OPENING = re.compile(rf"(?:\s|{_MARK}|(?:return|predict)\s(?=\S))*", re.IGNORECASE)
_LABEL_ALONE = re.compile(
    rf"(?:if )?always\s*(?={_MARK})|(?={_MARK}|(?:return|predict)\s|(?:class|label|leaf)\s*:)", re.IGNORECASE
)
_TARGET = re.compile(r"([^=:<>!]+)(?:==?|:(?=\s))(?=\s*\S)")
_OPENING = re.compile(r"(?:(?:rule ?|r)#?\d+ ?[:.)]\s*|\d+[.):]\s+)?(?:(?:else ?|el)?if(?:\s+|(?=\()))?", re.IGNORECASE)
_COUNTS = re.compile(r"\((\d{1,18}(?:\.\d+)?)(?:/(\d{1,18}(?:\.\d+)?))?\)$")


def masked(text: str) -> str:
    """The text with what stands in quotes blotted out, so that no mark is looked for there."""
    return _QUOTED.sub(lambda found: "_" * len(found[0]), text)


def word(text: str) -> str:
    """A name, value or label, without its quotes or Markdown's emphasis."""
    text = text.strip()
    if _QUOTED.fullmatch(text):
        with suppress(ValueError):
            return str(json.loads(text))
        return text[1:-1].replace("\\'", "'")
    if len(text) > 4 and text.startswith("**") and text.endswith("**"):
        text = text[2:-2]
    return Word(text)


def read_branch(line: int, text: str, has_branches: bool) -> tuple[tuple[Test, ...], Outcome | None] | None:
    """The tests and the outcome of a line without its indent, or None if it holds no test."""
    found = _branch(text, has_branches)
    if found is None:
        return None
    tests, outcome = found
    return tuple([Test(line, *test[1:]) for test in tests]), outcome and Outcome(line, *outcome[1:])


@lru_cache(maxsize=4096)  # a class's answers are mostly made of the same few lines
def _branch(text: str, has_branches: bool) -> tuple[tuple[Test, ...], Outcome | None] | None:
    text = text[_OPENING.match(text).end() :]  # type: ignore[union-attr]
    mask = _BRACED.sub(lambda found: "{" + "_" * (len(found[0]) - 1), masked(text))
    operator = _OPERATOR.search(mask)
    if operator is None or _BEFORE_LABEL.search(mask, 0, operator.end() + 1):
        return None
    end = len(text)
    if mark := _BEFORE_LABEL.search(mask, operator.end()):
        end = mark.start()
    elif not has_branches and ":" in mask[operator.end() :]:  # a colon without a space may be part of 12:30
        end = mask.rindex(":")
    length = len(text[:end].rstrip().removesuffix(","))
    tests = _conjunction(text[:length], mask[:length])
    return (tests, read_outcome(0, text[end:].removeprefix(":"))) if tests else None


def _conjunction(text: str, mask: str) -> tuple[Test, ...]:
    """An "and" or a comma that no test follows is part of a value."""
    joints = list(_AND.finditer(mask))
    ends = [joint.start() for joint in joints[1:]] + [len(mask)]
    joints = [joint for joint, end in zip(joints, ends) if _OPERATOR.search(mask, joint.end(), end)]
    spans = zip([0, *(joint.end() for joint in joints)], [*(joint.start() for joint in joints), len(mask)])
    pieces = [text[start:end].strip() for start, end in spans]
    if any(piece.startswith("(") for piece in pieces):
        pieces = list(map(_without_brackets, pieces))
    tests = [read_test(0, piece) for piece in pieces]
    return () if None in tests else tuple(filter(None, tests))


def _without_brackets(text: str) -> str:
    """Brackets may stand round one test or round several."""
    if text.startswith("(") and (text.endswith(")") or text.count("(") > text.count(")")):
        return text[1:-1] if text.count("(") == text.count(")") else text[1:]
    return text[:-1] if text.endswith(")") and not {"(", "["} & set(text) else text


def read_test(line: int, text: str, name_length: int = 0) -> Test | None:
    """The operator is the first one after `name_length` characters."""
    found = _OPERATOR.search(masked(text), name_length)
    if found is None:
        return None
    name, sign, rest = text[: found.start()].strip(), found[0].strip().lower(), text[found.end() :].strip()
    if not name or not rest:
        return None
    operator = _OPERATOR_OF.get(sign, sign)
    is_set = sign in ("in", "not in", "∈", "∉") or operator.endswith("in") and rest[0] == "{" and rest[-1] == "}"
    values = _members(rest) if is_set else (word(rest),)
    return Test(line, str(word(name)), operator, values, text, ", " if is_set else "") if values else None


def _members(text: str) -> tuple[str, ...]:
    if text[0] + text[-1] not in ("{}", "[]", "()"):
        return ()
    inner = text[1:-1]
    commas = [found.start() for found in re.finditer(",", masked(inner))]
    members = [inner[start + 1 : end].strip() for start, end in zip([-1, *commas], [*commas, len(inner)])]
    return tuple(map(word, members)) if all(members) else ()


def read_label_alone(line: int, text: str) -> Outcome | None:
    """A line that is marked as a label, such as "-> yes" or "class: yes"."""
    found = _LABEL_ALONE.match(text)
    return found and read_outcome(line, text[found.end() :])


def read_outcome(line: int, text: str) -> Outcome | None:
    text, counts = without_counts(text[_LABEL_OPENING.match(text).end() :])  # type: ignore[union-attr]
    target = None
    if found := _TARGET.match(masked(text)):
        target, text = str(word(text[: found.end(1)])), text[found.end() :].strip()
    if not text:
        return None
    text = text[:-1] if len(text) > 1 and text[-1] in ".,;" else text
    return Outcome(line, None if text == "null" else word(text), counts, target)


def without_counts(text: str) -> tuple[str, Counts | None]:
    """Take "(14)" or "(14/5)" off the end of a label."""
    text = text.strip()
    found = _COUNTS.search(text)
    if found is None or not text[: found.start()].endswith(" "):
        return text, None
    rows, wrong = float(found[1]), float(found[2] or 0)
    # "(4/4)" is someone's way to write that all four are right, so it tells nothing certain.
    return text[: found.start()].strip(), Counts(rows, wrong) if wrong < rows or not wrong else None


def has_operator(text: str) -> bool:
    return _OPERATOR.search(masked(text)) is not None
