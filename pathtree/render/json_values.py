"""Results as standard JSON."""

from __future__ import annotations

import json
import math
from dataclasses import fields, is_dataclass
from typing import Any


def json_text(content: Any) -> str:
    return json.dumps(jsonable(content), indent=1, ensure_ascii=False) + "\n"


def jsonable(value: Any) -> Any:
    """Plain JSON values. Standard JSON has no NaN or infinity, so those become text."""
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    if isinstance(value, dict):
        return {name: jsonable(item) for name, item in value.items()}
    return {f.name: jsonable(getattr(value, f.name)) for f in fields(value)} if is_dataclass(value) else str(value)
