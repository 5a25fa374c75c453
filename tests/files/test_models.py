"""Models in JSON and .mat."""

import json
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import pathtree
from pathtree import InputError, fit, load, save
from pathtree.cli import main
from pathtree.data.reading import Reading
from pathtree.matlab import CourseworkError, table_from_fv, table_from_tree

from ..generators import ODD_NAMES, coursework_cases, run_case, tables
from ..support import EXAMPLES, REFERENCE, SHARED, needs_octave, needs_shared

VERSION_1 = Path(__file__).with_name("model-version-1.json")
VERSION_2 = Path(__file__).with_name("model-version-2.json")
WEATHER = pathtree.read_data(EXAMPLES / "weather-numeric.csv")


def saved_and_loaded(table, path, *data):
    save(table, path, *data)
    return load(path)


@given(tables())
def test_json_keeps_the_table_and_its_bytes(tmp_path, drawn):
    table, rows = drawn
    loaded = saved_and_loaded(table, tmp_path / "a.json")
    assert loaded == table
    assert np.array_equal(loaded.predict_proba(rows), table.predict_proba(rows))
    assert loaded.predict(rows).tolist() == table.predict(rows).tolist()
    save(loaded, tmp_path / "b.json")
    text = (tmp_path / "a.json").read_text()
    assert (tmp_path / "b.json").read_text() == text and text.count('\n    {"if"') == len(table)


@given(
    st.lists(st.floats(allow_nan=False), min_size=2, max_size=2, unique=True),
    st.lists(st.text(), min_size=2, max_size=2, unique=True),
)
def test_json_is_standard_and_exact_for_any_float_and_text(tmp_path, values, texts):
    table = fit(values, texts, "id3", feature_names=texts[:1])
    assert saved_and_loaded(table, tmp_path / "m.json") == table
    json.loads((tmp_path / "m.json").read_bytes(), parse_constant=pytest.fail)


def test_a_model_of_version_1_keeps_opening(tmp_path):
    """This file is permanent: never regenerate it."""
    table = load(VERSION_1)
    rows = [
        ["o'clock", 0.1, "2024-01-31", True],
        ["é", 0.2, "2024-01-31", True],
        ["é", 0.2, "2024-02-01", False],
        ["new", 0, None, None],
    ]
    assert table.predict(rows).tolist() == [1, "two", 1, 1]
    assert table.predict_proba(rows)[3].tolist() == pytest.approx([5.5 / 9, 3.5 / 9])
    assert [column.kind for column in table.columns] == ["categorical", "numeric", "date", "categorical"]
    assert saved_and_loaded(table, tmp_path / "m.json") == table
    assert load(tmp_path / "m.json").reading == table.reading == Reading(from_version_1=(0, 1, 2, 3))


def test_a_model_of_version_2_keeps_opening(shell):
    """This file is permanent: never regenerate it."""
    table = load(VERSION_2)
    assert table.reading == Reading(";", ",", "mdy", ("-999",), (0,), 5, (0, 2, 4), 3, (1,))
    save(table, "m.json")
    assert Path("m.json").read_text("utf-8") == VERSION_2.read_text("utf-8")
    rows = ["AA;r1;5;1;?", "7;r2;1.200;1;?", "é;r3;1.201;1;?", "é;r4;-999;1;?", "aa;r5;5;1;?"]
    rows += ["o'clock;r6;5;1;01/02/2024", "o'clock;r7;5;1;02/01/2024"]
    assert shell.predict(shell.write("\n".join(rows))) == ["two", "1", "two", "two", "1", "1", "two"]
    assert table.predict([["é", 1200.5, None], ["o'clock", 0, "2024-01-31"]]).tolist() == ["two", "two"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"decimal": ","', '"decimal": ";"'),
        ('"mdy"', '"dym"'),
        ('["-999"]', "[-999]"),
        ('"keep_case": [0]', '"keep_case": [3]'),
        ('"keep_case": [0]', '"keep_case": 0'),
        ('"from_version_1": [1]', '"from_version_1": [-1]'),
        ('"width": 5', '"width": 4'),
        ('"width": 5, ', ""),
        ("[0, 2, 4]", "[0, 2]"),
        ("[0, 2, 4]", "[0, 2, 3]"),
        ("[0, 2, 4]", "[0, 2, [4]]"),
        ('"reading"', '"other"'),
    ],
)
def test_a_reading_is_checked_on_loading(tmp_path, old, new):
    (tmp_path / "m.json").write_text(VERSION_2.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match="The model is damaged"):
        load(tmp_path / "m.json")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3', "version 3"),
        ('"pathtree"', '"other"', "not a pathtree model"),
        ('"path_count": 4', '"path_count": 5', "5 paths"),
        ('"then": "two"', '"then": "three"', "Path 3.*'three'"),
        ('">", 0.1], ["day", ">"', '">", 0.2], ["day", ">"', "Path 4"),
        ("[3, 0]", "[3, -1]", "not negative"),
        ("[3, 0]", "[3]", "1 weights"),
        ("[3, 0]", '[3, "0"]', "path 1"),
        ('"<=", 0.1]', '"<=", NaN]', "not a number"),
        ('"kind": "date"', '"kind": "eval"', "unknown kind"),
    ],
)
def test_a_model_is_checked_on_loading(tmp_path, old, new, message):
    text = VERSION_1.read_text("utf-8")
    assert old in text
    (tmp_path / "m.json").write_text(text.replace(old, new), "utf-8")
    with pytest.raises(InputError, match=f"m.json: .*{message}"):
        load(tmp_path / "m.json")


@settings(max_examples=60)
@given(coursework_cases, st.sampled_from(["construct_tree", "tree_fit"]))
def test_mat_and_json_keep_every_coursework_result(tmp_path, case, program):
    run = run_case(case, program)
    assume(not isinstance(run.outcome, CourseworkError))
    loaded = saved_and_loaded(run.table, tmp_path / "m.mat", run.data)
    assert (loaded.origin, loaded) == (run.result, run.table)
    assert saved_and_loaded(run.table, tmp_path / "m.json") == run.table
    bare, rows = saved_and_loaded(run.table, tmp_path / "bare.mat"), np.vstack((case.ds, case.ds[::-1] + 0.1))
    assert bare.origin == run.result and bare.predict(rows).tolist() == run.table.predict(rows).tolist()


@pytest.mark.parametrize(
    "table", [table_from_fv([[(1, 2), (2, 1)]], [1], [], []), table_from_tree([1, [2, [2, [1, 1]]]], [1, 1])]
)
def test_one_row_or_one_branch_keeps_its_shape(tmp_path, table):
    loaded = saved_and_loaded(table, tmp_path / "m.mat")
    assert loaded.origin == table.origin and loaded.predict([[2, 1], [2, 2]]).tolist() == [1, -1]


def test_a_learnt_table_goes_to_mat_with_a_warning(tmp_path):
    table = fit(WEATHER)
    with pytest.warns(UserWarning, match="only JSON keeps"):
        loaded = saved_and_loaded(table, tmp_path / "m.mat")
    assert loaded.predict(WEATHER).tolist() == table.predict(WEATHER).tolist()
    assert loaded.predict([["foggy", 1, 1, True]]).tolist() == [-1]
    assert scipy.io.loadmat(tmp_path / "m.mat")["fv"][0, 1]["f"].shape == (0, 0)
    odd = fit(ODD_NAMES, ODD_NAMES[::-1], "id3", feature_names=ODD_NAMES[:1])
    with warnings.catch_warnings(record=True):
        assert saved_and_loaded(odd, tmp_path / "odd.mat").predict(ODD_NAMES).tolist() == ODD_NAMES[::-1]


@pytest.mark.parametrize(
    ("values", "labels", "reason"),
    [
        ([1, 1, 2, 2, 3, 3] * 9, "aabbaa" * 9, "2 thresholds on 'x0'"),
        ([-2, -2, 1, 1], "aabb", "negative threshold -2"),
        ([1, 2], "aa", "single leaf"),
    ],
)
def test_what_fv_cannot_express_is_refused(tmp_path, values, labels, reason):
    with pytest.raises(InputError, match=reason):
        save(fit(values, list(labels)), tmp_path / "m.mat")
    assert not list(tmp_path.iterdir())


def test_a_workspace_with_both_trees_or_without_its_types(tmp_path):
    main(["reproduce", "-o", str(tmp_path / "a.mat")])
    main(["reproduce", "--nested", "-o", str(tmp_path / "b.mat")])
    paths, nested = (scipy.io.loadmat(tmp_path / name) for name in ("a.mat", "b.mat"))
    scipy.io.savemat(
        tmp_path / "m.mat", {"tree": nested["tree"], **{name: paths[name] for name in ("fv", "c", "thresholds")}}
    )
    with pytest.raises(InputError, match="--model-variable"):
        load(tmp_path / "m.mat")
    with pytest.raises(InputError, match="numerical_cols"):
        load(tmp_path / "m.mat", "fv")
    assert load(tmp_path / "m.mat", "tree").origin == load(tmp_path / "b.mat").origin


def octave(script, directory):
    command = ["octave-cli", "--quiet", "--path", REFERENCE, "--eval", script]
    return subprocess.run(command, cwd=directory, capture_output=True, text=True).stdout


@needs_octave
@needs_shared
@pytest.mark.parametrize(("flags", "recorded"), [([], "paths"), (["--nested"], "nested")])
def test_under_octave_our_workspace_equals_the_recorded_one(tmp_path, flags, recorded):
    main(["reproduce", *flags, "-o", str(tmp_path / "ours.mat")])
    (tmp_path / "theirs.mat").write_bytes((SHARED / "coursework" / f"{recorded}-workspace.mat").read_bytes())
    assert octave("disp(isequal(load('ours.mat'), load('theirs.mat')))", tmp_path) == "1\n"


@needs_octave
def test_the_m_code_runs_on_what_we_write_and_we_read_what_it_saves(tmp_path):
    main(["reproduce", str(EXAMPLES / "weather-numeric.csv"), "-o", str(tmp_path / "ours.mat")])
    script = (
        "load ours.mat; for n = 1:14, printf('%d', classifier(fv, c, ds(n, :), numerical_cols, thresholds)); end;"
        "save -v7 theirs.mat fv c thresholds numerical_cols"
    )
    assert octave(script, tmp_path) == "".join(map(str, WEATHER.labels))
    difference = pathtree.diff(load(tmp_path / "ours.mat"), load(tmp_path / "theirs.mat"))
    assert difference.identical and "sorted order" in str(difference)
