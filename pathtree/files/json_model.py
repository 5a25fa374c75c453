"""A PathTable as versioned, readable JSON with one path a line. docs/files.md describes the format."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict, fields
from datetime import datetime
from typing import Any

from ..data.columns import Column, date_of, date_text, plain_number, seconds_of
from ..data.reading import Reading
from ..errors import InputError
from ..table.builder import TreeBuilder
from ..table.paths import Condition
from ..table.table import PathTable

FORMAT, VERSION = "pathtree", 2
# Longer paths leave out what they share with the path before, or a deep tree's file would grow with its square.
_LONGEST_IN_FULL = 64


def table_json(table: PathTable) -> str:
    def block(lines: Iterator[str]) -> str:
        return "[\n    " + ",\n    ".join(lines) + "\n  ]"

    facts = {
        "format": FORMAT,
        "version": VERSION,
        "algorithm": table.algorithm,
        "target": table.target,
        "classes": column_json(table.target_column)["categories"],
        "named": table.named,
        "fallback": table.fallback,
        "reading": {name: value for name, value in asdict(table.reading or Reading()).items() if value},
        "path_count": len(table),
    }
    members = {name: _dump(value) for name, value in facts.items()}
    members["columns"] = block(_dump(column_json(column)) for column in table.columns)
    members["paths"] = block(_path_lines(table))
    return "{\n" + ",\n".join(f'  "{name}": {text}' for name, text in members.items()) + "\n}\n"


def _path_lines(table: PathTable) -> Iterator[str]:
    tree, labels = table.tree, [_dump(label) for label in table.classes]
    trail: list[str] = []
    shared = 0
    for node, depth in table.walk():
        if depth:
            shared = min(shared, depth - 1)
            trail[depth - 1 :] = [_condition_json(table.condition(node))]
        if tree.label[node] >= 0:
            skipped = shared if depth > _LONGEST_IN_FULL else 0
            opening = f'"shared": {skipped}, ' if skipped else ""
            weights = str([plain_number(weight) if weight else 0 for weight in tree.weights[node].tolist()])
            conditions, label = ", ".join(trail[skipped:]), labels[tree.label[node]]
            yield f'{{{opening}"if": [{conditions}], "then": {label}, "weights": {weights}}}'
            shared = depth


def _condition_json(condition: Condition) -> str:
    value = condition.value
    if condition.kind == "date" and seconds_of(date_of(value)) == value:
        value = date_text(value)
    elif condition.kind != "categorical":
        value = plain_number(value)
    return f'[{_encode(condition.column)}, "{condition.operator}", {_dump(value)}]'


def _dump(value: Any) -> str:
    """Standard JSON has no word for infinity, but 1e999 reads back as it."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_dump, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{name}": {_dump(item)}' for name, item in value.items()) + "}"
    if isinstance(value, float):
        return repr(float(value)).replace("inf", "1e999")
    return _encode(value)


_encode = json.JSONEncoder(ensure_ascii=False).encode


def column_json(column: Column) -> dict[str, Any]:
    for value in column.categories:
        if not isinstance(value, str | int | float):
            raise InputError(
                f"{value!r} in {column.name!r} cannot be saved: files hold text, numbers and truth values. "
                "Convert the column to text before fitting."
            )
    categories = {"categories": list(column.categories)} if column.is_categorical else {}
    return {"name": column.name, "kind": column.kind, **categories}


def parse_json(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise InputError("This is not a pathtree model: its JSON is nested too deeply.") from None
    except ValueError as error:
        raise InputError(f"This is not a pathtree model, or it is damaged: invalid JSON ({error}).") from None


def table_from_json(content: bytes) -> PathTable:
    model = parse_json(content)
    if not isinstance(model, dict) or model.get("format") != FORMAT:
        raise InputError(f'This is not a pathtree model: it lacks "format": "{FORMAT}".')
    if not 1 <= _member(model, "version", int) <= VERSION:
        raise InputError(f"The model has format version {model['version']}, but this pathtree reads up to {VERSION}.")
    columns = tuple(map(column_from_json, _member(model, "columns", list)))
    classes, paths = _categories(model, "classes"), _member(model, "paths", list)
    if _member(model, "path_count", int) != len(paths):
        raise InputError(f"The model is damaged: it should have {model['path_count']} paths, but has {len(paths)}.")
    dates = {column.name for column in columns if column.kind == "date"}
    builder = TreeBuilder(columns, classes)
    previous: list[Any] = []
    for number, path in enumerate(paths, 1):
        try:
            steps, weights = _member(path, "if", list), _member(path, "weights", list)
            if not {int, float}.issuperset(map(type, weights)) or not {list}.issuperset(map(type, steps)):
                raise TypeError
            if dates:
                steps = [(name, test, _seconds(value) if name in dates else value) for name, test, value in steps]
            shared = _member(path, "shared", int) if "shared" in path else 0
            whole = previous[:shared] + steps
            # What the path before has already established need not be checked again.
            while len(previous) > shared < len(whole) and whole[shared] == previous[shared]:
                shared += 1
            previous = whole
            builder.add(whole[shared:], _member(path, "then", str, int, float, bool), list(map(float, weights)), shared)
        except InputError:
            raise
        except (ValueError, TypeError, OverflowError):
            raise InputError(f"The model is damaged: path {number} has a malformed condition or weight.") from None
    texts = {name: _member(model, name, str) for name in ("target", "algorithm")}
    flags = {name: _member(model, name, bool) for name in ("named", "fallback")}
    tree = builder.tree()
    if model["version"] == 1:
        tested = tuple(sorted(index for index in set(tree.column.tolist()) if index >= 0))
        return PathTable(columns, classes, tree, **texts, **flags, reading=Reading(from_version_1=tested))
    reading = _reading(_member(model, "reading", dict), len(columns))
    return PathTable(columns, classes, tree, **texts, **flags, reading=reading)


def _reading(entry: dict[str, Any], columns: int) -> Reading | None:
    given: dict[str, Any] = {}
    for field in fields(Reading):
        if field.name in entry:
            value = _member(entry, field.name, list if field.default == () else type(field.default))
            given[field.name] = tuple(value) if field.default == () else value
    reading = Reading(**given)
    if not reading.is_sound(columns):
        raise InputError('The model is damaged: its "reading" does not fit its columns.')
    return reading if given else None


def column_from_json(entry: Any) -> Column:
    name, kind = _member(entry, "name", str), _member(entry, "kind", str)
    if kind not in ("numeric", "categorical", "date"):
        raise InputError(f"The model is damaged: column {name!r} has the unknown kind {kind!r}.")
    return Column(name, kind, _categories(entry, "categories") if kind == "categorical" else ())


def _seconds(value: Any) -> float:
    seconds = seconds_of(datetime.fromisoformat(value)) if isinstance(value, str) else value
    date_of(seconds)
    return seconds


def _categories(entry: Any, name: str) -> tuple[Any, ...]:
    values = _member(entry, name, list)
    if not all(isinstance(value, str | int | float) and value == value for value in values) or len(set(values)) < len(
        values
    ):
        raise InputError(f'The model is damaged: "{name}" must list distinct texts, numbers or truth values.')
    return tuple(values)


def _member(entry: Any, name: str, *kinds: type) -> Any:
    if not isinstance(entry, dict) or type(entry.get(name)) not in kinds:
        raise InputError(f'The model is damaged: "{name}" is absent or of the wrong type.')
    return entry[name]
