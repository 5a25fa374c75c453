"""What tells id3 from c45."""

from __future__ import annotations

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..errors import InputError

ALGORITHMS = ("c45", "id3")
CRITERIA = ("gain", "gain_ratio")


@dataclass(frozen=True)
class Settings:
    algorithm: str
    criterion: str
    min_leaf: float
    confidence: float
    prune: bool
    max_depth: int | None

    @property
    def is_c45(self) -> bool:
        return self.algorithm == "c45"

    @property
    def by_ratio(self) -> bool:
        return self.criterion == "gain_ratio"

    @property
    def cuts_by_ratio(self) -> bool:
        """c45 places its thresholds by gain, whatever chooses between columns."""
        return self.by_ratio and not self.is_c45


def settings_for(
    algorithm: str = "c45",
    criterion: str | None = None,
    min_leaf: float | None = None,
    confidence: float = 0.25,
    prune: bool | None = None,
    max_depth: int | None = None,
) -> Settings:
    """Check the settings, and give those left as None the algorithm's own default."""
    _check("algorithm", algorithm, algorithm in ALGORITHMS, "'c45' or 'id3'")
    _check("criterion", criterion, criterion is None or criterion in CRITERIA, "'gain' or 'gain_ratio'")
    _check("min_leaf", min_leaf, min_leaf is None or _between(min_leaf, 0, math.inf), "a number above 0")
    _check("confidence", confidence, _between(confidence, 0, 0.5), "above 0 and at most 0.5")
    _check("prune", prune, prune is None or isinstance(prune, bool | np.bool_), "True or False")
    is_depth = max_depth is None or isinstance(max_depth, Integral) and max_depth >= 0
    _check("max_depth", max_depth, is_depth, "a whole number from 0, or None")
    is_c45 = algorithm == "c45"
    return Settings(
        algorithm,
        criterion or ("gain_ratio" if is_c45 else "gain"),
        float(min_leaf or (2 if is_c45 else 0)),
        float(confidence),
        is_c45 if prune is None else bool(prune),
        max_depth,
    )


def _between(value: Any, above: float, at_most: float) -> bool:
    return isinstance(value, Real) and above < float(value) <= at_most


def _check(name: str, value: Any, is_valid: bool, expected: str) -> None:
    if not is_valid:
        raise InputError(f"{name} must be {expected}, not {value!r}.")
