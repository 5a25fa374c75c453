import json
from pathlib import Path

import pytest


@pytest.fixture
def retrained(run):
    run("fit", "weather.csv", "--algorithm", "id3", "--max-depth", 1, "-o", "old.json")
    run("fit", "weather.csv", "-o", "new.json")
    return "old.json", "new.json"


def fitted(run, name, text, *flags):
    Path(f"{name}.csv").write_text(text)
    assert run("fit", f"{name}.csv", "--algorithm", "id3", "-o", f"{name}.json", *flags).status == 0
    return f"{name}.json"


def test_with_data_it_opens_with_the_rows_and_its_examples_are_real(run, retrained):
    status, out, _ = run("diff", *retrained, "--data", "weather.csv", "--regions", 1)
    assert status == 1
    assert out.splitlines() == [
        "A: old.json",
        "B: new.json",
        "From A to B, 4 of 14 rows changed: 4 fixed, 0 broken. Accuracy: A 0.714, B 1.000.",
        "",
        "from (A)  to (B)  rows  fixed  broken",
        "no        yes        2      2       0",
        "yes       no         2      2       0",
        "",
        "A and B are different in 2 regions.",
        "This covers every row without missing or unseen values, and all rows of the data.",
        "They first part at outlook = rainy: A is the leaf yes; B tests windy (FALSE, TRUE).",
        "",
        "1. outlook = rainy and windy = TRUE (2 rows)",
        "   A: yes; B: no",
        "   example, data row 6: outlook = rainy, temperature = cool, humidity = normal, windy = TRUE",
        "",
        "... and 1 more region, 1 with rows of the data.",
    ]


def test_without_labels_and_with_regions_that_hold_no_row(run, retrained):
    Path("rows.csv").write_text("outlook,temperature,humidity,windy\nsunny,hot,normal,TRUE\n")
    lines = run("diff", *retrained, "--data", "rows.csv").out.splitlines()
    assert lines[2:6] == ["From A to B, 1 of 1 row changed.", "", "from (A)  to (B)  rows", "no        yes        1"]
    assert lines[-1] == "... and 1 more region, none with rows of the data."
    last = run("diff", *retrained, "--data", "rows.csv", "--regions", 9).out.splitlines()[-1]
    assert last == "   made-up example: outlook = rainy, temperature = cool, humidity = high, windy = TRUE"


def test_many_kinds_of_change_are_summed_up(run):
    files = ["x,y\n" + "".join(f"v{i % 12},c{(i + step) % 12}\n" for i in range(36)) for step in (0, 1)]
    a, b = (fitted(run, f"m{step}", text) for step, text in enumerate(files))
    assert "\n... and 6 rows in 2 other changes.\n" in run("diff", a, b, "--data", "m0.csv").out


def test_exit_codes_and_json(run, retrained):
    assert run("diff", "old.json", "old.json")[:2] == (
        0,
        "A: old.json\nB: old.json\nA and B are identical.\n"
        "This covers every row, even one with missing or unseen values.\n",
    )
    status, out, _ = run("diff", *retrained, "--data", "weather.csv", "--format", "json")
    content = json.loads(out)
    assert (status, content["verdict"], content["data"]["accuracies"]) == (1, "different", [10 / 14, 1])
    assert content["data"]["changes"][0] == {"a": "no", "b": "yes", "rows": 2, "fixed": 2, "broken": 0}
    assert [(region["rows"], region["example_row"]) for region in content["regions"]] == [(2, 5), (2, 8)]
    content = json.loads(run("diff", *retrained, "--format", "json", "--regions", 0).out)
    assert (content["a"], content["b"], content["region_count"], content["regions"]) == (*retrained, 2, [])
    assert run("diff", "old.json", "absent.json").is_one_clear_error("absent.json")
    assert run("diff", *retrained, "--regions", -1).is_one_clear_error("negative")
    assert run("diff", *retrained, "--data", "today.csv", "--data", "weather.csv").is_one_clear_error("one file")


def test_the_data_is_read_as_the_models_own_was(run):
    a, b = (
        fitted(run, name, f"x;y\n2.000,5;p\n{top};p\n4.000,5;q\n") for name, top in [("a", "2.500,5"), ("b", "3.500,5")]
    )
    Path("rows.csv").write_text("x;y\n3.000;p\n")
    assert "1 of 1 row changed: 1 fixed, 0 broken" in run("diff", a, b, "--data", "rows.csv").out


def test_each_model_takes_a_spelling_as_predict_would(run):
    a, b = fitted(run, "a", "sky,y\nSun,p\nfog,q\nfog,q\n"), fitted(run, "b", "sky,y\nsun,p\nfog,q\nfog,q\n")
    _, out, err = run("diff", a, b, "--data", "a.csv")
    assert "0 of 3 rows changed. Accuracy: A 1.000, B 1.000." in out
    assert err == "pathtree: read a.csv: 3 rows; 1 categorical (sky); target 'y'\n"


def test_models_without_names_that_ignore_other_columns_are_not_matched_by_position(run):
    rows = "1,1,p\n2,2,q\n"
    a, b = fitted(run, "a", rows, "--ignore", 0), fitted(run, "b", rows, "--ignore", 1)
    status, out, _ = run("diff", a, b, "--data", "a.csv")
    assert status == 1 and "A tests x1 <= 1; B tests x0 <= 1" in out and "0 of 2 rows changed" in out


def test_a_tree_as_text_against_a_model(run, retrained):
    Path("typed.txt").write_text("Outlook = Sunny: No\nOutlook in {Rainy, Overcast}: Yes\n")
    assert "equivalent, though shaped differently" in run("diff", "typed.txt", "old.json").out
    out = run("diff", "typed.txt", "new.json", "--data", "weather.csv").out
    assert "4 of 14 rows changed: 4 fixed, 0 broken" in out
    out = run("diff", "typed.txt", "typed.txt", "--data", "weather.csv", "--target", "play").out
    assert "Accuracy: A 0.714, B 0.714" in out


def test_many_models_get_a_line_each_and_are_grouped(run):
    Path("class").mkdir()
    for name, flags in {
        "key.mat": [],
        "class/1.mat": ["--nested"],
        "class/3.json": [],
        "class/4.json": ["--nested"],
    }.items():
        run("reproduce", "-o", name, *flags)
    Path("class/2.mat").write_bytes(Path("key.mat").read_bytes()[:200])
    status, out, err = run("diff", "key.mat", "class/*")
    lines = out.splitlines()
    assert (status, err) == (2, "pathtree: error: could not compare class/2.mat\n")
    assert lines.pop(2).startswith("  class/2.mat: error: Th")
    assert lines == [
        "Compared with A, key.mat:",
        "  class/1.mat: different in 1 region",
        "  class/3.json: identical",
        "  class/4.json: different in 1 region",
        "Each verdict covers every row without missing or unseen values.",
        "",
        "Groups of equivalent models:",
        "  1. key.mat, class/3.json",
        "  2. class/1.mat, class/4.json",
    ]
    assert run("diff", "key.mat", "class/*.json").status == 1
    status, out, _ = run("diff", "key.mat", "class/3.json", "key.mat", "--format", "json")
    assert (status, json.loads(out)["groups"]) == (0, [["key.mat", "class/3.json"]])
    results = json.loads(run("diff", "absent.mat", "class/*.json", "--format", "json").out)["results"]
    assert results[1] == {"b": "class/3.json", "error": "not compared, since absent.mat is unreadable"}


def test_with_data_models_that_answer_a_row_differently_are_not_grouped(run):
    a, b = fitted(run, "a", "c,y\np,u\np,u\nq,v\n"), fitted(run, "b", "c,y\np,u\nq,v\nq,v\n")
    Path("rows.csv").write_text("c,y\n?,v\np,u\n")
    assert run("diff", a, b, a).out.endswith("  1. a.json, b.json\n")
    status, out, _ = run("diff", a, b, a, "--data", "rows.csv")
    assert status == 1 and out.endswith("  1. a.json\n  2. b.json\n")
    assert (
        "  b.json: different only on rows with missing or unseen values; 1 of 2 rows changed: 1 fixed, 0 broken; "
        "accuracy A 0.500, B 1.000\n"
    ) in out
