"""Any bytes give a result or our own error."""

import io
import re
from collections import Counter

import numpy as np
import openpyxl
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st

import pathtree
from pathtree import InputError
from pathtree.files.datasets import read_rows
from pathtree.files.mat_model import workspace_bytes
from pathtree.files.sheet import ReadOptions
from pathtree.matlab.reproduction import example_data, reproduce

from ..generators import seeds
from .test_delimited import CLEAN
from .test_models import VERSION_1
from .test_other_formats import ARFF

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


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_files(tmp_path, name):
    seen = Counter()

    @settings(max_examples=300)
    @given(seeds)
    def check(seed):
        rng = np.random.default_rng(seed)
        if name.endswith(".json") and rng.random() < 0.7:
            (tmp_path / name).write_bytes(with_another_value(SAMPLES[name], rng))
        else:
            (tmp_path / name).write_bytes(damaged(SAMPLES[name], rng, name.endswith((".mat", ".xlsx"))))
        seen["result" in set(outcomes(tmp_path / name))] += 1

    check()
    assert seen[True] >= 5 and seen[False] >= 5, seen


@settings(max_examples=500)
@given(
    st.binary() | st.lists(st.sampled_from([*TOKENS, b"a", b"2024-01-02", b"NA"]), max_size=40).map(b"".join),
    st.sampled_from(list(SAMPLES)),
)
def test_any_bytes(tmp_path, content, name):
    (tmp_path / name).write_bytes(content)
    assert len(list(outcomes(tmp_path / name))) == 3
