"""How a coursework run compares with the algorithm that the coursework intends."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..learn.fit import fit
from ..table.table import PathTable
from .audit import Finding, audit
from .nodes import Nodes
from .reproduction import Reproduction


@dataclass(frozen=True)
class Review:
    """The training rows that the run's table gets right, and that id3 with gain ratio does.

    The programs take labels that the learners refuse. Then `refusal` says why, and there is no audit.
    """

    correct: int
    intended_correct: int = 0
    findings: Sequence[Finding] = ()
    refusal: str = ""


def review_of(run: Reproduction) -> Review:
    data = run.data.dataset

    def correct(table: PathTable) -> int:
        return int(np.count_nonzero(table.predict_codes(data) == data.labels))

    own = correct(run.table)
    try:
        return Review(own, correct(fit(data, algorithm="id3", criterion="gain_ratio")), audit(Nodes(run)))
    except InputError as error:
        return Review(own, refusal=str(error))
