"""A file for a model is read as the model's own data was."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import pathtree
from pathtree import Column, Condition, PathTable
from pathtree.data.reading import Reading

ENGLISH = 'price,y\n950,a\n"1,200.50",a\n"2,500.00",b\n"3,000",b\n'
DAY_FIRST = "day,y\n20/01/2024,a\n25/01/2024,a\n20/02/2024,b\n25/02/2024,b\n"


def as_version_1(name="m.json"):
    model = json.loads(Path(name).read_text())
    del model["reading"]
    Path(name).write_text(json.dumps(model | {"version": 1}))


def test_the_decimal_mark_is_remembered(shell):
    shell.fit("german-train.csv")
    assert shell.predict("german-one.csv") == ["b"]
    assert shell.predict(shell.write("id;price\n1;3.000\n2;950\n")) == ["b", "a"]
    assert shell.predict("german-one.csv --decimal .") == ["a"]
    shell.fit(shell.write(ENGLISH))
    assert shell.predict("german-one.csv") == ["a"]
    assert shell.predict(shell.write('price\n"3,000"\n')) == ["b"]


def test_the_files_own_evidence_comes_first(shell):
    shell.fit("german-train.csv")
    assert shell.predict(shell.write("price\n3.000\n2.5\n")) == ["a", "a"]
    assert shell.predict(shell.write("price;other\n3.000;2.5\n")) == ["a"]
    assert shell.predict(shell.write("price\tother\n3.000\t2,5\n")) == ["b"]


@pytest.mark.parametrize(
    ("training", "query"),
    [
        ("german-train.csv", "id,price\n1,3.000\n"),
        (ENGLISH, "id;price\n1;3,000\n"),
        (ENGLISH, "id;price\n1;3.000\n"),
        ("price;y\n950;a\n3000;b\n", "price\n3.000\n"),
    ],
)
def test_a_mark_that_neither_file_settles_stops(shell, training, query):
    shell.fit(shell.write(training) if "\n" in training else training)
    assert shell.error(f"predict m.json {shell.write(query)}").endswith("Give --decimal . or --decimal ,")


def test_the_order_of_dates_is_remembered(shell):
    shell.fit(shell.write(DAY_FIRST))
    assert shell.predict(shell.write("day\n01/03/2024\n")) == ["b"]
    assert shell.predict("t.csv --dates mdy") == ["a"]
    assert shell.predict(shell.write("day\n01/03/2024\n01/13/2024\n")) == ["a", "a"]
    assert shell.predict(shell.write("day,paid\n01/03/2024,01/13/2024\n")) == ["a"]
    shell.fit("yy-mm-dd.csv --dates ymd")
    assert shell.predict(shell.write("day\n24/11/03\n")) == ["b"]
    shell.fit(shell.write("day,y\n2024-01-20,a\n2024-02-20,b\n"))
    assert "--dates dmy or --dates mdy." in shell.error("predict m.json " + shell.write("day\n01/03/2024\n"))


def test_missing_markers_are_remembered(shell):
    paths = shell.fit(shell.write("x,k,y\n1,p,a\n8,p,b\n9,Unknown,b\n-999.0,p,b\n") + " --missing=-999,unknown")
    assert paths == ["x <= 1 -> a", "x > 1 -> b"] and pathtree.load("m.json").columns[1].categories == ("p",)
    assert shell.predict(shell.write("x,k\n-999,unknown\n-998,p\n")) == ["b", "a"] and "unseen" not in shell.notes
    shell.fit("r-na.csv")
    shell.predict(shell.write("soil,ph\nNA,6\n"))
    assert "unseen" not in shell.notes


def test_a_flag_can_make_a_known_category_missing(shell):
    shell.fit(shell.write("k,y\nNA,a\nUS,b\nUS,b\n"))
    assert (shell.predict("t.csv"), shell.predict("t.csv --missing NA")) == (list("abb"), list("bbb"))


def test_letter_case_that_was_kept_apart_stays_apart(shell):
    shell.write("g,y\nAA,p\nbb,q\nbb,q\n", "train.csv")
    query = shell.write("g\naa\nAA\n")
    shell.fit("train.csv")
    assert shell.predict(query) == ["p", "p"]
    shell.fit("train.csv --keep-case g")
    assert shell.predict(query) == ["q", "p"] and "1 unseen value in 'g' ('aa')" in shell.notes


@pytest.mark.parametrize("rows", [2, 30_000])
def test_codes_are_read_alike_at_any_size(shell, rows):
    shell.fit("mixed-codes-train.csv")
    assert shell.predict(shell.write("n,code\n" + "1.5,250.1\n2.5,250.10\n" * (rows // 2))) == ["a", "b"] * (rows // 2)
    assert shell.predict(shell.write("code\n" + "250.1\n250.10\n" * rows)) == ["a", "b"] * rows


def test_positions_that_could_be_matched_two_ways_stop(shell):
    shell.fit("shift-train.data --ignore 0")
    assert shell.error("predict m.json shift-test.data") == (
        "shift-test.data: The model has 2 columns ('x1', 'x2') and the file has 3, so they could be at 0, 1 or at "
        "1, 2, counting from 0. Name any column of labels with --target, and other columns with --ignore."
    )
    assert shell.predict("shift-test.data --target 2") == shell.predict("shift-train.data") == list("222444")
    assert shell.predict(shell.write("101,1,9\n105,8,1\n")) == ["2", "4"]  # 9 and 1 are no classes
    assert shell.predict(shell.write("101,1,2\n105,8,4\n") + " --ignore 0") == ["2", "4"]
    assert "they cannot be matched" in shell.error("predict m.json " + shell.write("1,2,3,4,5\n"))
    as_version_1()
    assert "could be at 0, 1 or at 1, 2" in shell.error("predict m.json shift-test.data")
    assert shell.predict("shift-train.data") == list("222444")


def test_an_id_before_the_columns_is_not_taken_for_the_first(shell):
    shell.fit("noheader-train.csv")
    assert "the file has 'id', 'size', 'flag'. Name any" in shell.error("predict m.json with-id-first.csv")
    assert shell.predict("with-id-first.csv --ignore id") == ["0", "0", "1"]
    assert shell.predict(shell.write("size,flag\n9,1\n")) == shell.predict(shell.write("a,b,class\n9,1,0\n")) == ["1"]
    assert shell.predict(shell.write("0,1,2\n9.0,1,0\n")) == ["1"]
    assert "cannot be matched" in shell.error("predict m.json " + shell.write("101,1,7\n102,9,8\n"))


@pytest.mark.parametrize("query", ["cat-noheader-query.csv", "one.csv"])
def test_a_first_row_of_unseen_words_does_not_become_a_header(shell, query):
    shell.fit("cat-noheader.csv")
    shell.write("green,huge\n", "one.csv")
    assert "Row 1 may be a header or data: 'green, huge'" in shell.error(f"predict m.json {query}")
    assert shell.predict("cat-noheader-query.csv --no-header") == ["a", "a", "b"]


def test_a_known_word_above_numbers_is_data(shell):
    shell.fit("mixed-codes-train.csv")
    assert shell.predict(shell.write("V10\n250.1\n250.10\n")) == ["c", "a", "b"]


def test_the_places_of_the_target_and_of_ignored_columns_are_remembered(shell):
    shell.fit("label-first-id-last.data --target 0 --ignore 3")
    for flags in ("", "--target 0", "--ignore 3", "--target 0 --ignore 3"):
        assert shell(f"evaluate label-first-id-last.data --model m.json {flags}").startswith("accuracy 1.000 (6 of 6")
    assert "target 'x0', column 0 from 0; no header" in shell.notes


def test_an_empty_last_cell_does_not_turn_the_label_into_a_feature(shell):
    shell.fit(shell.write("0,1,5\n0,2,6\n1,8,5\n1,9,6\n") + " --target 0")
    assert "Every row ends in an empty cell" in shell.error("predict m.json " + shell.write("1,9,\n"))
    assert shell.predict(shell.write("1,9,?\n")) == shell.predict(shell.write("9,5\n")) == ["1"]


def test_a_name_that_fits_two_columns_stops(shell):
    shell.fit("german-train.csv")
    assert "'price' could be any of 'Price', 'PRICE'" in shell.error(
        "predict m.json " + shell.write("Price,PRICE\n1,2\n")
    )


def test_a_coursework_model_remembers_too(shell):
    shell("reproduce shift-train.data --ignore x1 -o m.json")
    assert shell.predict("shift-train.data") == list("222444")
    shell("reproduce german-train.csv -o m.json")
    assert shell.predict("german-one.csv") == ["b"]


def test_a_version_1_model_stops_where_it_may_have_learnt_another_scale(shell):
    shell.fit(shell.write("a,other,c\n10,1,p\n50,1,p\n85,1,q\n"))
    as_version_1()
    for _ in range(2):
        assert shell.predict(shell.write("a,other\n85,5%\n")) == ["q"]
        assert shell.error("predict m.json " + shell.write("a,other\n85%,1\n")) == (
            "t.csv: Row 2, column 'a': '85%' cannot be used with a model of format version 1, which may have learnt "
            "85% as 85 or as 0.85. Fit the model again."
        )
        pathtree.save(pathtree.load("m.json"), "m.json")
    assert '"version": 2' in Path("m.json").read_text()


@pytest.mark.parametrize(
    ("training", "query"),
    [
        ("percent-general.xlsx", "percent-formatted.xlsx"),
        ("percent-general.xlsx --categorical rate", "percent-formatted.xlsx"),
        ("birth-two-digit-year.csv", "birth-two-digit-year.csv"),
    ],
)
def test_a_version_1_model_stops_at_per_cent_formats_and_at_years_that_moved(shell, training, query):
    shell.fit(training)
    as_version_1()
    assert shell.error(f"predict m.json {query}").endswith("Fit the model again.")


def test_a_version_1_model_takes_the_years_that_did_not_move(shell):
    shell.fit("birth-two-digit-year.csv")
    as_version_1()
    assert shell.predict(shell.write("born\n15/03/69\n15/03/29\n15/03/1950\n")) == ["no", "no", "yes"]


def test_the_reading_is_no_part_of_equality_or_of_a_diff(shell):
    shell.fit("german-train.csv")
    table = pathtree.load("m.json")
    assert table.reading == Reading(";", ",", width=2, places=(0,), target_place=1)
    assert table == replace(table, reading=None) and pathtree.diff(table, replace(table, reading=None)).identical
    assert "A 1.000, B 1.000" in shell("diff m.json m.json --data " + shell.write("price;y\n3.000;b\n"))


def typed_tree(column, *branches):
    paths = [pathtree.Path((Condition(column.name, *test),), label, (), 0) for *test, label in branches]
    return PathTable.from_paths(paths, [column], ["No", "Yes"], algorithm="text", fallback=False)


@pytest.mark.parametrize(
    ("column", "tests", "cells"),
    [
        (Column("Sky", "categorical", ("Rain", "Sunny")), [("=", "Rain"), ("=", "Sunny")], ["rain", "SUNNY"]),
        (Column("Sky", "categorical", ("False", "True")), [("=", "False"), ("=", "True")], ["FALSE", "TRUE"]),
        (Column("Sky", "categorical", ("1.0", "2.5")), [("=", "1.0"), ("=", "2.5")], ["1", "2,5"]),
        (Column("Sky"), [("<", 0.5), (">=", 0.5)], ["FALSE", "TRUE"]),
    ],
)
def test_a_tree_from_text_meets_a_file_by_spelling(shell, column, tests, cells):
    pathtree.save(typed_tree(column, (*tests[0], "No"), (*tests[1], "Yes")), "m.json")
    data = shell.write("day;sky;class\n1;{};no\n2;{};yes\n".format(*cells))
    assert shell.predict(data) == ["No", "Yes"]
    assert shell(f"evaluate {data} --model m.json").startswith("accuracy 1.000")
    assert "needs a header that names them" in shell.error(f"predict m.json {shell.write(cells[0])} --no-header")


def test_a_tree_from_text_meets_python_data_by_name_and_spelling():
    table = typed_tree(Column("Sky", "categorical", ("Rain", "Sunny")), ("=", "Rain", "No"), ("=", "Sunny", "Yes"))
    assert table.predict({"day": [1, 2, 3], "sky": ["sunny", "RAIN", "fog"]}).tolist() == ["Yes", "No", -1]
    with pytest.raises(pathtree.InputError, match="needs a header"):
        table.predict([["Sunny"]])
    assert typed_tree(Column("X1"), ("<", 1, "No"), (">=", 1, "Yes")).predict([[0, 1, 0]]).tolist() == ["Yes"]


def test_labels_that_are_none_of_the_classes_stop(shell):
    shell.fit("german-train.csv")
    assert shell.error("evaluate --model m.json " + shell.write("price,y\n1,cheap\n5000,dear\n")) == (
        "t.csv: None of the labels ('cheap', 'dear') is one of the model's classes ('a', 'b'). "
        "If they are in another column, name it with --target."
    )
    assert shell("evaluate --model m.json " + shell.write("price,y\n1,A\n5000,dear\n")).startswith("accuracy 0.500")
    assert "german-one.csv has no column 'y'" in shell.error("evaluate --model m.json german-one.csv")
