"""Any bytes give a result or our own error."""

import io
import re
from collections import Counter

import numpy as np
import openpyxl
import pytest
import scipy.io
from hypothesis import given, settings

import pathtree
from pathtree import InputError
from pathtree.files.datasets import read_rows
from pathtree.files.mat_model import workspace_bytes
from pathtree.files.sheet import ReadOptions
from pathtree.matlab.reproduction import example_data, reproduce

from ..generators import seeds
from .test_delimited import CLEAN
from .test_models import VERSION_1, VERSION_2
from .test_other_formats import ARFF

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TOKENS = [*(bytes([byte]) for byte in b",;\n\"' \t?-10.{}[]%\\\xff\0"), b"e999", b"null", b"true"]
JSON_VALUES = [b"0", b"-1", b"0.5", b"1e308", b"1e999", b"9" * 400, b"NaN", b"null", b"true", b'""', b"[]", b"{}"]


def uncompressed_workspace(program):
    """Without compression, whose checksum would catch every change before the structure is read."""
    run, buffer = reproduce(example_data(), program), io.BytesIO()
    variables = scipy.io.loadmat(io.BytesIO(workspace_bytes(run.table, run.data)))
    scipy.io.savemat(buffer, {name: value for name, value in variables.items() if name[0] != "_"})
    return buffer.getvalue()


def workbook():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for line in CLEAN.split():
        book.active.append(line.split(","))
    book.save(buffer)
    return buffer.getvalue()


SAMPLES = {
    "data.csv": CLEAN.encode(),
    "data.arff": ARFF.encode(),
    "data.xlsx": workbook(),
    "paths.mat": uncompressed_workspace("construct_tree"),
    "nested.mat": uncompressed_workspace("tree_fit"),
    "model.json": VERSION_1.read_bytes(),
    "second.json": VERSION_2.read_bytes(),
}


def damaged(content, rng, keep_length):
    content = bytearray(content)
    for _ in range(rng.integers(1, 4)):
        place = rng.integers(len(content))
        if keep_length:
            content[place] = rng.choice([0, 1, 2, 5, 9, 14, 127, 255, rng.integers(256)])
        else:
            content[place : place + rng.integers(4)] = TOKENS[rng.integers(len(TOKENS))]
    return bytes(content[: rng.integers(len(content))] if rng.random() < 0.1 else content)


def with_another_value(content, rng):
    """Still JSON, so that the damage gets past the parser and reaches our own checks."""
    values = list(re.finditer(rb'(?:"[^"]*"|[\w.-]+)(?=[,\]}])', content))
    old, other = (values[index] for index in rng.integers(len(values), size=2))
    return content[: old.start()] + rng.choice([other[0], *JSON_VALUES]) + content[old.end() :]


def outcomes(path):
    def as_model():
        table = pathtree.load(path)
        return pathtree.diff(table, table).equivalent, str(table)

    def as_training_data():
        return pathtree.fit(pathtree.read_data(path))

    def as_rows():
        table = pathtree.load(VERSION_1)
        return table.predict(read_rows(path, table, ReadOptions()).frame)

    for use in (as_model, as_training_data, as_rows):
        try:
            use()
            yield "result"
        except InputError:
            yield "refused"


@pytest.mark.parametrize("examples", [100, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_files(tmp_path, name, examples):
    seen = Counter()

    @settings(max_examples=examples)
    @given(seeds)
    def check(seed):
        rng = np.random.default_rng(seed)
        if name.endswith(".json") and rng.random() < 0.7:
            (tmp_path / name).write_bytes(with_another_value(SAMPLES[name], rng))
        else:
            (tmp_path / name).write_bytes(damaged(SAMPLES[name], rng, name.endswith((".mat", ".xlsx"))))
        seen["result" in set(outcomes(tmp_path / name))] += 1

    check()
    assert seen[True] >= examples // 60 and seen[False] >= examples // 60, seen


def any_table(rng):
    """Rows of one width, so that most get past the layout, with any bytes in some cells."""

    def cell(usual):
        if rng.random() < 0.96:
            return usual[rng.integers(len(usual))]
        return rng.bytes(rng.integers(4)) if rng.random() < 0.3 else TOKENS[rng.integers(len(TOKENS))]

    usual = [
        [b"a", b"o'clock", b"NA"],
        [b"1", b"0.5", b"?", b"7e2"],
        [b"2024-01-02", b"31 Jan 2024"],
        [b"TRUE", b"false"],
    ]
    delimiter = [b",", b";", b"\t"][rng.integers(3)]
    return b"\n".join(delimiter.join(map(cell, usual)) for _ in range(rng.integers(1, 8)))


ARFF_OPENING = b"@relation r\n" + b"".join(
    b"@attribute %s %s\n" % (column.name.encode(), kind)
    for column, kind in zip(pathtree.load(VERSION_1).columns, [b"string", b"real", b"string", b"{TRUE,false}"])
)


def test_any_bytes(tmp_path):
    seen = Counter()

    @settings(max_examples=300)
    @given(seeds)
    def check(seed):
        rng = np.random.default_rng(seed)
        name, content = ["data.csv", "data.arff", list(SAMPLES)[seed % len(SAMPLES)]][rng.integers(3)], any_table(rng)
        if name == "data.arff":
            rows = content.replace(b";", b",").replace(b"o'clock", b"b").replace(b"31 Jan 2024", b"?")
            content = ARFF_OPENING + b"@data\n" + rows
        elif name != "data.csv":
            content = SAMPLES[name][: rng.integers(200)] + rng.bytes(rng.integers(200))
        (tmp_path / name).write_bytes(content)
        seen.update(
            (name, use, outcome) for use, outcome in zip(("model", "training", "rows"), outcomes(tmp_path / name))
        )

    check()
    for name in ("data.csv", "data.arff"):
        for use in ("training", "rows"):
            assert seen[name, use, "result"] >= 50 and seen[name, use, "refused"] >= 10, seen
