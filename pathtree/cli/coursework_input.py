"""The data of a coursework run: a file or the built-in example, and which columns are numerical."""

from __future__ import annotations

from argparse import Namespace

from ..data.dataset import Dataset
from ..errors import InputError
from ..matlab.reproduction import example_data


def coursework_data(arguments: Namespace) -> tuple[Dataset, list[int] | None, str]:
    """As `training_data`, with the coursework's example as the default and --numerical-cols applied."""
    if arguments.data is None:
        data, numerical_cols, summary = example_data(), None, ""
    else:
        from .inputs import training_data  # the example needs no file readers

        data, numerical_cols, summary = training_data(arguments)
    if arguments.numerical_cols is not None:
        words = arguments.numerical_cols.lower().strip("[]").replace(",", " ").split()
        if words != ["none"] and not all(word.lstrip("-").isdecimal() for word in words):
            raise InputError(f"--numerical-cols takes column numbers such as 1,3, not {arguments.numerical_cols!r}.")
        numerical_cols = [int(word) for word in words if word != "none"]
    return data, numerical_cols, summary
