"""The fast reader may only be faster."""

import warnings
from collections import Counter
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings

from pathtree import InputError, read_data
from pathtree.files import bulk, delimited
from pathtree.files.sheet import Hints, ReadOptions

from ..generators import seeds
from .test_delimited import content

ODD_CELLS = [
    *["", " ", "?", "NA", "N/A", "#N/A", "nan", "-nan", "NaN", "None", "none", "-", "inf", "-Infinity", "1e400"],
    *["007", "1.10", "1,10", "1.234", "1,234", "1.234,5", "1 234", "1\u00a0234", "+5", "5.", ".5", "1E3", "0x10"],
    *["1_000", "\u0661\u0662", "\uff15", "9007199254740993", "9007199254740992", "85%", "$5", "9:30", "\u22123"],
    *[" 7", "7 ", "\t7", "\u20037", "7\x1c", "7\x0b", '"7"', ' "7"', '"7" ', '"7"8', '7"', '"', '""', '"a""b"'],
    *['"7\n8"', '"a;b,c"', "\n", "\n\n", "#7", "word", "Word", "a_b", "é", "TRUE", "2024-01-31", "Total", "y"],
]
NUMBERS = [
    lambda rng: str(rng.integers(3)),
    lambda rng: str(rng.integers(-5000, 5000)),
    lambda rng: f"{rng.normal():.2f}",
    lambda rng: f"{rng.uniform(1, 9):.3f}",
    lambda rng: repr(rng.normal() * 1e-7),
    lambda rng: str(rng.choice(["1.5", "2", "?", ""])),
]
HEAD = 30


def file_with_odd_cells(rng):
    delimiter = rng.choice([",", ";", "\t", " ", "|", ", "])
    mark = "," if delimiter[0] != "," and rng.random() < 0.3 else "."
    kinds = rng.choice([*NUMBERS[: 5 if delimiter == " " else 6], lambda rng: str(rng.choice(["word", "b.c"]))], 3)
    rows = [[kind(rng).replace(".", mark) for kind in kinds] + [str(rng.integers(2))] for _ in range(HEAD + 12)]
    for _ in range(rng.integers(1, 3)):
        row = rng.integers(0 if rng.random() < 0.3 else HEAD, len(rows))
        rows[row][rng.integers(4)] = ODD_CELLS[rng.integers(len(ODD_CELLS))]
    if rng.random() < 0.05:
        rows[-2] = [""] * 4
    header = [["a", "b", "c", "y"]] * (rng.random() < 0.8)
    return "\n".join(map(delimiter.join, header + rows)) + "\n" * rng.integers(2), delimiter[0]


def outcome(path, options, quick_from):
    """The Dataset or the error, and the cells. The readers differ only in the spaces that they leave before a cell."""
    with mock.patch.multiple(delimited, _QUICK_FROM_CHARACTERS=quick_from, _ROWS_TO_JUDGE_A_COLUMN=HEAD):
        try:
            sheet = delimited.read_delimited(path.read_text("utf-8"), ReadOptions(**options), Hints())
        except InputError as error:
            return False, str(error)
        is_quick = any(isinstance(column, bulk.PlainNumbers) for column in sheet.columns)
        cells = [[cell.lstrip(" ") for cell in column] for column in sheet.columns]
        try:
            with warnings.catch_warnings(record=True):
                data = read_data(path, **options)
            result = content(data), data.reading
        except InputError as error:
            result = str(error)
        return is_quick, (sheet.header, cells, sheet.cautions, sheet.row_number(sheet.rows - 1), result)


def test_both_readers_give_the_same_cells_and_the_same_dataset(tmp_path):
    seen = Counter()

    @settings(max_examples=250)
    @given(seeds)
    def check(seed):
        rng = np.random.default_rng(seed)
        text, delimiter = file_with_odd_cells(rng)
        options = [{}, {}, {"categorical": "all"}, {"categorical": 1}, {"decimal": ","}, {"missing": "2"}][seed % 6]
        (tmp_path / "t.csv").write_text(text, "utf-8")
        options = {**options, "delimiter": delimiter}
        (was_quick, quick), (careful_was_quick, careful) = (outcome(tmp_path / "t.csv", options, n) for n in (0, 10**9))
        assert quick == careful and not careful_was_quick
        seen[was_quick, isinstance(quick[-1], tuple)] += 1

    check()
    assert seen[True, True] >= 60 and seen[False, True] >= 30 and seen[True, False] >= 10, seen


@pytest.mark.parametrize("cell", ODD_CELLS)
def test_each_odd_cell_among_numbers_with_and_without_holes_and_among_words(tmp_path, cell):
    for place in range(3):
        rows = [[f"{row}.5", "" if row == 2 else str(row), "word", "p"] for row in range(HEAD + 2)]
        rows[-1][place] = cell
        (tmp_path / "t.csv").write_text("\n".join(map(",".join, rows)), "utf-8")
        quick, careful = (outcome(tmp_path / "t.csv", {"header": False, "delimiter": ","}, n)[1] for n in (0, 10**9))
        assert quick == careful


@pytest.mark.parametrize(
    ("row", "last", "options"),
    [
        ("1.5,2,0", "?,NA,1", {}),
        ("1,5;;a.b", "2;3;c,d", {}),
        ("1;2;a", "3;4;b", {}),
        ("1.5  2 a", "NA 2 b", {}),
        ('1.5,2,"a,b"', '2.5,3,"c"', {"categorical": "b", "target": "Y"}),
    ],
)
def test_an_ordinary_large_file_is_split_by_numpy_and_not_read_again_as_text(tmp_path, row, last, options):
    delimiter = next(mark for mark in ";, " if mark in row)
    (tmp_path / "t.csv").write_text("\n".join([delimiter.join("aby"), *[row] * 35_000, last]))
    with (
        mock.patch.object(delimited, "_read_carefully", side_effect=AssertionError),
        mock.patch.object(bulk.PlainNumbers, "__iter__", side_effect=AssertionError),
    ):
        assert len(read_data(tmp_path / "t.csv", **options)) == 35_001
