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
        from .inputs import training_file  # the example needs no file readers

        is_coursework = getattr(arguments, "algorithm", "construct_tree") in ("construct_tree", "tree_fit")
        file = training_file(arguments, count_from_one=is_coursework)
        data, numerical_cols, summary = file.data, file.sheet.numerical_cols, file.summary
        if file.ids and arguments.numerical_cols and any(map(str.isdecimal, arguments.numerical_cols)):
            name = file.sheet.names[file.ids[0]]
            raise InputError(
                f"--numerical-cols may or may not count {name!r}, in which no value repeats. "
                f"Give --ignore {name!r} to count without it, or --categorical {name!r} to keep it."
            )
    if arguments.numerical_cols is not None:
        words = arguments.numerical_cols.lower().strip("[]").replace(",", " ").split()
        if words != ["none"] and not all(word.lstrip("-").isdecimal() for word in words):
            raise InputError(f"--numerical-cols takes column numbers such as 1,3, not {arguments.numerical_cols!r}.")
        numerical_cols = [int(word) for word in words if word != "none"]
    return data, numerical_cols, summary
