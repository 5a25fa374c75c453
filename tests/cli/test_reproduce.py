from pathlib import Path

import pytest


def test_the_courseworks_example(run):
    status, out, _ = run("reproduce")
    assert status == 0
    for line in ("numerical_cols = [1 3]", "(3,1) (1,0) (2,1)  1", "thresholds = [30 50]", "[90 1 10] -> 0"):
        assert line in out
    assert (
        "tree = {1, {30, {3, {20, 0}, {20, {2, {0, 0}, {1, 1}}}}}, {30, {3, {50, 0}, {50, 1}}}}"
        in run("reproduce", "--nested").out
    )


def test_the_whole_report(run):
    Path("data.csv").write_text("x,y\n1,0\n1,1\n1,1\n2,0\n")
    lines = run("reproduce", "data.csv", "--numerical-cols", "none", "--classify", "3").out.splitlines()
    assert lines[:19] == [
        "construct_tree, exactly as the original runs under GNU Octave",
        "numerical_cols = [] (as given)",
        "Text values are coded 1..k and text labels from 0, in sorted order; numbers, as here, stay as they are.",
        "",
        "data (4 rows)",
        *["x  y", "1  0", "1  1", "1  1", "2  0", ""],
        *["fv, as (f,v)  c", "(1,1)         0", "(1,2)         0", "thresholds = []", ""],
        *["[3] -> -1 (no path matches)", ""],
        "audit (pathtree explain --algorithm construct_tree gives it in full)",
    ]
    assert lines[19].startswith("  first-label, at node 2 (") and lines[-1] == (
        "training accuracy: 0.500 (2/4) for construct_tree; 0.750 (3/4) for the intended algorithm, id3 with gain ratio"
    )


def test_labels_that_the_learners_refuse_have_no_audit(run):
    Path("data.csv").write_text("x,y\n" + "".join(f"{row % 2 + 1},{row + 0.5}\n" for row in [*range(21)] * 3))
    out = run("reproduce", "data.csv", "--target", "y", "--numerical-cols", "none").out
    assert "data (63 rows, the first 20 shown)" in out
    assert "training accuracy: 0.095 (6/63) for construct_tree. There is no audit: " in out


def test_text_is_coded_in_sorted_order_and_the_output_says_so(run):
    out = run("reproduce", "weather.csv", "--classify", "sunny, cool, high, true").out
    for line in (
        "numerical_cols = []",
        "outlook: 1 = overcast, 2 = rainy, 3 = sunny",
        "play: 0 = no, 1 = yes",
        "-> 0 (no)",
    ):
        assert line in out
    assert out.splitlines()[-1].startswith("training accuracy: 1.000 (14/14) for construct_tree; 1.000")


def test_numerical_cols_changes_the_result(run):
    Path("bare.csv").write_text("1,0\n2,1\n3,0\n")
    assert "thresholds = [1]" in run("reproduce", "bare.csv").out
    assert "(1,3)" in run("reproduce", "bare.csv", "--numerical-cols", "none").out
    assert run("reproduce", "bare.csv", "--numerical-cols", "0").is_one_clear_error("start at 1")
    assert run("reproduce", "weather.csv", "--numerical-cols", "1").is_one_clear_error("'outlook' holds text")


@pytest.mark.parametrize("row", ["60,1,55", "60 1 55", "[60 1 55]", "[60, 1, 55]", "60;1;55"])
def test_a_row_to_classify_as_people_type_it(run, row):
    assert "[60 1 55] -> 1\n" in run("reproduce", "--classify", row).out


def test_rows_to_classify(run):
    Path("rows.csv").write_text("30,0,70\n30,7,70\n")
    assert "[30 0 70] -> 0\n[30 7 70] -> -1" in run("reproduce", "--classify", "rows.csv").out
    assert "[-5 1 80] -> 1\n[30 0 70] -> 0\n" in run("reproduce", "--classify", "-5,1,80", "--classify", "rows.csv").out
    assert run("reproduce", "--classify", "1,2").is_one_clear_error("3 columns")
    assert run("reproduce", "--classify", "1,?,2").is_one_clear_error("no value")
    assert run("reproduce", "--classify", "absent.csv").is_one_clear_error("absent.csv")


def test_the_layout_of_the_data_is_not_that_of_the_rows_to_classify(run):
    Path("data.csv").write_text("title\nid,x,y\n7,1,0\n8,2,1\n")
    Path("rows.csv").write_text("x\n2\n")
    assert "[2] -> 1\n" in run("reproduce", "data.csv", "--skip", 1, "--ignore", "id", "--classify", "rows.csv").out


def test_where_the_original_has_no_result(run):
    Path("data.csv").write_text("a,b,y\n1,1,0\n1,1,1\n2,1,1\n")
    assert run("reproduce", "data.csv", "--numerical-cols", "none", "-o", "m.mat").is_one_clear_error(
        "used-column", "id3"
    )
    assert not Path("m.mat").exists()
    assert "never ends" in run("explain", "data.csv", "--numerical-cols", "none", "--algorithm", "construct_tree").out
    Path("holes.csv").write_text("a,y\n1,0\n?,1\n")
    assert run("reproduce", "holes.csv").is_one_clear_error("row 2", "'a'")


@pytest.mark.parametrize("model", ["m.json", "m.mat"])
def test_a_saved_run_predicts_in_the_datas_own_words(run, model):
    run("reproduce", "weather.csv", "-o", model)
    assert run("predict", model, "today.csv").out == "prediction\nno\n-1\n-1\n"
