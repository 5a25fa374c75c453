"""Whole processes, from start to exit."""

from __future__ import annotations

import compileall
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import pathtree

from .coursework import ROOT
from .shapes import numeric
from .timing import compared, duration, heading, process, row, side_by_side

PATHTREE = Path(sys.executable).with_name("pathtree")
_PEER_FIT = """
import pickle, sys, pandas
from sklearn.tree import DecisionTreeClassifier
frame = pandas.read_csv(sys.argv[1], sep=sys.argv[3], decimal=sys.argv[4])
model = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2).fit(frame.iloc[:, :-1], frame.iloc[:, -1])
pickle.dump(model, open(sys.argv[2], "wb"))
"""
_PEER_PREDICT = """
import pickle, sys, pandas
frame = pandas.read_csv(sys.argv[1])
labels = pickle.load(open(sys.argv[2], "rb")).predict(frame.iloc[:, :-1])
pandas.DataFrame({"prediction": labels}).to_csv(sys.stdout, index=False)
"""


def commands() -> None:
    with tempfile.TemporaryDirectory() as name:
        _starting(Path(name))
        _large_files(Path(name))


def _starting(folder: Path) -> None:
    weather, model = ROOT / "docs" / "examples" / "weather.csv", folder / "weather.json"
    compileall.compile_dir(Path(pathtree.__file__).parent, quiet=1)  # as pip does when it installs a package
    heading("Small commands, whole process", "command", "time", '`python -c "import numpy"`', "time / NumPy's")
    for words in [
        ["reproduce"],
        ["fit", weather],
        ["fit", weather, "-o", model],
        ["predict", model, weather],
        ["evaluate", weather],
        ["show", model],
        ["explain", weather],
        ["diff", model, model],
    ]:
        times, _ = side_by_side(process(PATHTREE, *words), process(sys.executable, "-c", "import numpy"))
        shown = " ".join(getattr(word, "name", word) for word in words)
        row(f"`{shown}`", *map(duration, times), f"**{times[0] / times[1]:.2f}x**")


def _large_files(folder: Path) -> None:
    data, path = numeric(200_000), folder / "data.csv"
    model, pickled = folder / "model.json", folder / "model.pickle"
    frame = pd.DataFrame(data.X).add_prefix("x").assign(label=np.array(["no", "yes"])[data.y])
    heading("A 200,000 x 20 CSV, whole process", "command", "pathtree", "pandas and scikit-learn", "ratio")
    forms = {
        "6 digits, semicolons and decimal commas": ("%.6g", ";", ","),
        "17 digits": (None, ",", "."),
        "6 digits": ("%.6g", ",", "."),
    }
    for name, (digits, delimiter, mark) in forms.items():
        frame.to_csv(path, index=False, float_format=digits, sep=delimiter, decimal=mark)
        peer = process(sys.executable, "-c", _PEER_FIT, path, pickled, delimiter, mark)
        row(f"`fit -o`, {name}", *compared(side_by_side(process(PATHTREE, "fit", path, "-o", model), peer)[0]))
    predicting = process(sys.executable, "-c", _PEER_PREDICT, path, pickled)
    row("`predict`, 6 digits", *compared(side_by_side(process(PATHTREE, "predict", model, path), predicting)[0]))
    frame.assign(x15=frame["x15"].mask(frame["x16"] > 2)).to_csv(path, index=False, float_format="%.6g")
    row(
        "`fit -o`, 6 digits, holes in one column",
        *compared(side_by_side(process(PATHTREE, "fit", path, "-o", model), peer)[0]),
    )
