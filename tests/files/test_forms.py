"""A table in any form, predicted through any other, gives the clean answers or an error that names the cause."""

import csv
import io
import re
import warnings
from collections import Counter, namedtuple
from datetime import date, timedelta
from unittest import mock

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
from hypothesis import given, settings

import pathtree
from pathtree import InputError
from pathtree.files import delimited
from pathtree.files.datasets import read_rows
from pathtree.files.sheet import ReadOptions

from ..generators import seeds

KINDS = {
    "count": lambda rng: int(rng.choice([7, 950, 1200, 3000, 25_000])),
    "size": lambda rng: float(rng.choice([0.5, 1.234, 2.5, 3.125, 1200.5])),
    "share": lambda rng: int(rng.integers(1, 100)) / 100,
    "day": lambda rng: date(1995, 1, 1) + timedelta(int(rng.integers(9000))),
    "colour": lambda rng: str(rng.choice(["red", "green", "Zürich", "sky blue", "a,b"])),
    "open": lambda rng: bool(rng.integers(2)),
}
DATES = ["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%d %b %Y"]
CAUSES = r"--decimal|--dates|--header|--no-header|--target|--skip|--delimiter|empty|The model knows|has no column"


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def clean_table(rng):
    names = [str(name) for name in rng.choice(list(KINDS), rng.integers(1, 5), replace=False)]
    rows = [[KINDS[name](rng) if rng.random() > 0.06 else None for name in names] for _ in range(rng.integers(8, 40))]
    return names, rows, [pick(rng, ["yes", "no"]) for _ in rows]


def form_of(rng):
    delimiter = pick(rng, ",;\t| ")
    mark = pick(rng, ".,") if delimiter != "," else "."
    return {
        "delimiter": delimiter,
        "mark": mark,
        "grouped": rng.random() < 0.4 and (mark == "." or delimiter == ";"),
        "per_cent": rng.random() < 0.5,
        "dates": pick(rng, DATES),
        "hole": pick(rng, ["?", ""]) if delimiter != " " else "?",
        "quoting": pick(rng, [csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "line_end": pick(rng, ["\n", "\r\n"]),
        "has_header": rng.random() < 0.7,
        "has_title": rng.random() < 0.2,
        "is_workbook": rng.random() < 0.1,
        "quick_from": pick(rng, [0, 10**9]),
    }


def spelt(name, value, form):
    if value is None:
        return form["hole"]
    if isinstance(value, date):
        return value.strftime(form["dates"])
    if isinstance(value, bool | str):
        return str(value)
    text = f"{value:.0%}" if name == "share" and form["per_cent"] else f"{value:,}" if form["grouped"] else str(value)
    return text.translate(str.maketrans(".,", ",.")) if form["mark"] == "," else text


def written(path, names, rows, form):
    top = [["A survey"]] * form["has_title"] + [names] * form["has_header"]
    if form["is_workbook"]:
        book = openpyxl.Workbook()
        for row in top + [["?" if value is None else value for value in row] for row in rows]:
            book.active.append(row)
        book.save(path.with_suffix(".xlsx"))
        return path.with_suffix(".xlsx")
    cells = [[spelt(name, value, form) for name, value in zip(names, row)] for row in rows]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=form["delimiter"], quoting=form["quoting"], lineterminator=form["line_end"])
    writer.writerows(top + [row if any(row) else ["?"] * len(row) for row in cells])
    path.write_bytes(text.getvalue().encode())
    return path


def in_a_container(rng, names, rows, by_name):
    order = rng.permutation(len(names)) if by_name else range(len(names))
    columns = {names[index]: [row[index] for row in rows] for index in order}
    records = list(zip(*columns.values()))
    containers = [
        lambda: columns,
        lambda: pd.DataFrame(columns),
        lambda: pl.DataFrame(columns),
        lambda: pa.table(columns),
        lambda: [namedtuple("Row", columns)(*record) for record in records],
        lambda: [pd.Series(record, list(columns), object) for record in records],
        lambda: np.array(rows, object),
    ]
    return pick(rng, containers)()


def through_files(rng, folder, names, rows, labels, queries):
    """The way that the queries took, and their probabilities."""
    training, query = form_of(rng), form_of(rng)
    if rng.random() < 0.4:
        query = training
    # What no cell can show is taken from the model, so the query may not silently swap it. See docs/files.md.
    if query["delimiter"] == training["delimiter"] or len(names) == 1:
        query = query | {name: training[name] for name in ("mark", "delimiter", "grouped")}
    if len({training["dates"][:4], query["dates"][:4]} & {"%d/%", "%m/%"}) == 2:
        query = query | {"dates": training["dates"]}
    place = pick(rng, [0, len(names), len(names)])

    def with_labels(row, label):
        return [*row[:place], label, *row[place:]]

    path = written(folder / "a.csv", with_labels(names, "y"), list(map(with_labels, rows, labels)), training)
    with mock.patch.object(delimited, "_QUICK_FROM_CHARACTERS", training["quick_from"]):
        pathtree.save(pathtree.fit(pathtree.read_data(path, place), algorithm="id3"), folder / "m.json")
    table = pathtree.load(folder / "m.json")
    if rng.random() < 0.3:
        return "container", table.predict_proba(in_a_container(rng, names, queries, training["has_header"]))
    if rng.random() < 0.5:
        names, queries = with_labels(names, "y"), [with_labels(row, labels[0]) for row in queries]
    path = written(folder / "b.csv", names, queries, query)
    with mock.patch.object(delimited, "_QUICK_FROM_CHARACTERS", query["quick_from"]):
        return "file", table.predict_proba(read_rows(path, table, ReadOptions()).frame)


def test_any_form_through_any_other(tmp_path):
    seen = Counter()

    @settings(max_examples=200)
    @given(seeds)
    def check(seed):
        rng = np.random.default_rng(seed)
        names, rows, labels = clean_table(rng)
        queries = [pick(rng, rows) for _ in range(pick(rng, [1, 2, 5, 30]))]
        expected = pathtree.fit(rows, labels, "id3").predict_proba(queries)
        try:
            with warnings.catch_warnings(record=True):
                way, found = through_files(rng, tmp_path, names, rows, labels, queries)
        except InputError as error:
            assert re.search(CAUSES, str(error))
            seen["stopped"] += 1
        else:
            np.testing.assert_allclose(found, expected)
            seen[way] += 1

    check()
    assert seen["file"] >= 90 and seen["container"] >= 35 and 3 <= seen["stopped"] <= 50, seen
