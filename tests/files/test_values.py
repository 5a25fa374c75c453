"""Values keep their meaning."""

from datetime import datetime, time, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest

import pathtree
from pathtree import InputError, read_data
from pathtree.data.columns import date_text
from pathtree.data.date_text import parse_dates
from pathtree.data.number_text import parse_number

from .conftest import INPUTS


def first_column(shell, cells, **options):
    data = read_data(shell.write("x;y\n" + "".join(f"{cell};a\n" for cell in cells)), header=True, **options)
    return data.columns[0].categories or np.nan_to_num(data.values[0], nan=-1).tolist()


def test_codes_that_are_one_number_are_kept_apart(shell):
    paths = shell.fit("version-codes.csv --categorical version")
    assert paths == ["version = 1.1 -> yes", "version = 1.10 -> no", "version = 1.2 -> yes"]
    with pytest.raises(InputError, match="1.1 could be any of '1.1', '1.10'. Give it as text"):
        pathtree.load("m.json").predict([1.1])
    assert shell.fit("icd-labels.csv --categorical code") == ["x <= 2 -> 250.0", "x > 2 -> 250.00"]
    assert "'250.0', '250.00'. Give --merge-case code" in shell.error("fit icd-labels.csv")
    assert shell.fit("icd-labels.csv --keep-case code") == ["x <= 2 -> 250.0", "x > 2 -> 250.00"]
    shell.fit("icd-labels.csv --merge-case code")
    assert pathtree.load("m.json").classes == (250,)


def test_an_unseen_version_is_not_the_one_with_a_zero_more(shell):
    shell.fit(shell.write("v,y\n1.10,new\n1.2,old\n1.2,old\n") + " --categorical v")
    assert shell.predict(shell.write("v\n1.1\n1.10\n")) == ["old", "new"]


@pytest.mark.parametrize(("usual", "late"), [("501", "00501"), ("9007199254740992", "9007199254740993")])
def test_a_code_that_comes_late_in_a_large_file_is_kept_apart(shell, usual, late):
    text = "code,size,y\n" + f"{usual},1.5,a\n" * 20_000 + f"{late},1.5,b\n"
    assert set(read_data(shell.write(text), categorical="code").columns[0].categories) == {usual, late}


def test_none_may_mean_zero(shell):
    assert "kids = none -> a" in shell.fit("none-as-zero.csv --categorical kids")
    assert "'none' is not a number. Correct the data, or give --categorical kids" in shell.error("fit none-as-zero.csv")
    assert first_column(shell, ["None", 1, "NA", 2]) == [-1, 1, -1, 2]
    assert first_column(shell, ["None", 1, 2], categorical="x") == ("1", "2", "None")
    assert first_column(shell, ["NA", 1, "2,0"], categorical="x") == (1, 2)
    assert first_column(shell, ["none", 1], missing="none") == [-1, 1]


def test_integers_too_long_for_a_float(shell):
    assert "'9007199254740993' is too long to be told from 9007199254740992" in shell.error("fit big-ints.csv")
    assert shell.fit("big-ints.csv --categorical id") == ["id = 9007199254740992 -> a", "id = 9007199254740993 -> b"]
    assert shell.predict("big-ints.csv") == list("aabb")
    assert first_column(shell, [10**17, 10**17, "+" + str(10**17), 10**18]) == [1e17, 1e17, 1e17, 1e18]


def test_85_per_cent_is_a_fraction_everywhere(shell):
    assert shell.fit("percent-formatted.xlsx") == ["rate <= 0.2 -> low", "rate > 0.2 -> high"]
    labels = ["low", "low", "high", "high"]
    assert shell.predict("percent-general.xlsx") == labels
    assert pathtree.load("m.json").predict(pd.read_excel(INPUTS / "percent-formatted.xlsx")).tolist() == labels
    shell.fit("pct-parens.xlsx")
    assert shell.predict("pct.csv") == ["p", "p", "q"]
    assert first_column(shell, ["7%", "0", "1,1 %", "1e1%"]) == [0.07, 0, 0.011, 0.1]
    assert first_column(shell, ["7%", "8%"], categorical="x") == (0.07, 0.08)


@pytest.mark.parametrize("cells", [["85%", "90"], ["90", "85%"], ["$5", "€5"], ["9:30", "10"]])
def test_numbers_on_two_scales_stop(shell, cells):
    with pytest.raises(InputError, match="lacks the '.' that other numbers"):
        first_column(shell, cells)


def test_a_workbook_holds_the_same_numbers_whatever_it_shows(shell):
    book = openpyxl.Workbook()
    book.active.append(["x", "y"])
    for value, shown in [(1 / 3, "0%"), (0.9, "General"), (85, '0"%"'), (1.234, "General")]:
        book.active.append([value, "a"])
        book.active.cell(book.active.max_row, 1).number_format = shown
    book.save("t.xlsx")
    for options in ({}, {"decimal": ","}):
        assert read_data("t.xlsx", **options).values[0].tolist() == [1 / 3, 0.9, 85, 1.234]


def test_two_digit_years_follow_excel(shell):
    assert shell.fit("birth-two-digit-year.csv") == ["born <= 1960-01-25 -> yes", "born > 1960-01-25 -> no"]
    assert "two-digit years in 'born' are 1930 to 2029, as in Excel" in shell.notes
    assert shell.predict("birth-query.csv") == ["yes"] and "two-digit" not in shell.notes


@pytest.mark.filterwarnings("ignore:.*two-digit")
@pytest.mark.parametrize(
    ("first", "second", "stops"), [(20, 39, True), (29, 30, True), (19, 30, False), (29, 40, False)]
)
def test_years_on_both_sides_of_the_turn_stop(shell, first, second, stops):
    cells = [f"15/03/{first}", f"15/03/{second}"]
    if stops:
        with pytest.raises(InputError, match="different centuries"):
            first_column(shell, cells)
    else:
        assert [date_text(day)[:4] for day in first_column(shell, cells)] == [f"20{first}", f"19{second}"]


def test_with_dashes_the_year_may_come_first(shell):
    assert shell.error("fit yy-mm-dd.csv").endswith("could be more than one date. Give --dates dmy or --dates ymd.")
    assert shell.fit("yy-mm-dd.csv --dates ymd") == ["day <= 2024-02-10 -> a", "day > 2024-02-10 -> b"]


@pytest.mark.parametrize(
    ("text", "order", "expected"),
    [
        ("15/03/24", None, {"2024-03-15"}),
        ("99-12-31", None, {"1999-12-31"}),
        ("01.02.24", None, {"2024-02-01"}),
        ("24.11.03", "ymd", {"2024-11-03"}),
        ("01/02/2024", "ymd", set()),
        ("2024-01-31 1:05 PM", None, {"2024-01-31 13:05:00"}),
        ("2024-01-31 12:05 pm", None, {"2024-01-31 12:05:00"}),
        ("2024-01-31 12:05:07,5am", None, {"2024-01-31 00:05:07.500000"}),
        ("2024-01-31T10:00-01:30", None, {"2024-01-31 11:30:00"}),
        ("Wed, 31st Jan 2024", None, {"2024-01-31"}),
        ("1/2/24", "dmy", {"2024-02-01"}),
        ("1May24", None, {"2024-05-01"}),
        ("Dec 2024", None, {"2024-12-01"}),
    ],
)
def test_dates(text, order, expected):
    assert {date_text(dates[text].seconds) for dates in parse_dates([text], order).values() if dates} == expected


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("9:30", 34_200),
        ("9:30 PM", 77_400),
        ("12:00 AM", 0),
        ("24:00", 86_400),
        ("26:00:01.5", 93_601.5),
        ("1 day, 2:00:00", 93_600),
        ("-1 days +23:00:00", -3600),
        ("25:30", None),
        ("13:00 PM", None),
        ("2:1", None),
    ],
)
def test_times(text, seconds):
    assert parse_number(text, ".") == (None if seconds is None else (seconds, ":"))


def test_times_and_durations_are_ordered(shell):
    assert shell.fit("time.xlsx") == ["a <= 36900 -> p", "a > 36900 -> q"]
    assert "the times in 'a' are read as seconds" in shell.notes
    assert shell.predict(shell.write("a\n10:15\n1:00 PM\n")) == ["p", "q"]
    assert pathtree.load("m.json").predict([time(10, 15), time(10, 16)]).tolist() == ["p", "q"]
    assert shell.fit(shell.write("x,y\n1,9:30\n2,10:00\n")) == ["x <= 1 -> 9:30", "x > 1 -> 10:00"]
    pd.DataFrame({"x": [1, 2], "y": 0}).to_excel("t.xlsx", index=False)
    book = openpyxl.load_workbook("t.xlsx")
    book.active["A2"], book.active["A3"] = timedelta(hours=26), timedelta(minutes=5)
    book.save("t.xlsx")
    assert read_data("t.xlsx").values[0].tolist() == [93_600, 300]


def test_python_text_may_be_a_time_or_a_date_that_reads_one_way():
    assert pathtree.fit([time(9), time(15)], [0, 1], "id3").predict(["8:00", "1:00 PM"]).tolist() == [0, 1]
    table = pathtree.fit([datetime(2024, 1, 20), datetime(2024, 2, 20)], [0, 1], "id3")
    assert table.predict(["19/01/2024", "20 Feb 2024"]).tolist() == [0, 1]
    for text in ("01/02/2024", "19/01/24"):
        with pytest.raises(InputError, match=f"holds '{text}'"):
            table.predict([text])


def test_the_bare_na_of_r_is_missing(shell):
    with pytest.warns(UserWarning, match="row names"):
        data = read_data(INPUTS / "r-na.csv")
    assert (data.columns[0].categories, data.classes) == (("clay", "sand"), ("no", "yes"))
    assert (data.values[0].tolist(), data.labels.tolist()) == ([0, 0, 1, 1, -1, -1, 0, 1], [1, 1, 0, 0, 1, 1, -1, -1])


@pytest.mark.parametrize(
    ("text", "categories"),
    [
        ('"k","n","t","y"\n"NA",1e-05,TRUE,"a"\nNA,-Inf,FALSE,"b"\n"US",NaN,NA,"a"\n', ("NA", "US")),
        ('"k" "y"\n"NATO" "a"\nNA "b"\n', ("NATO",)),
        ('"k","y"\nNA,a\nUS,b\n', ("NA", "US")),
        ('"k","y"\nNA,1\nNA1,2\n', ("NA", "NA1")),
        ('k,y\nNA,1\n"a, b",2\n', ("NA", "a, b")),
    ],
)
def test_na_is_a_word_unless_it_alone_lacks_quotes(shell, text, categories):
    assert read_data(shell.write(text), header=True).columns[0].categories == categories


def test_markers_apply_to_typed_formats_too(shell):
    text = "@relation r\n@attribute a real\n@attribute b {u,none,v}\n@attribute c {p}\n@data\n-9,none,p\n1,v,p\n"
    data = read_data(shell.write(text, "t.arff"), missing=[-9, "none"])
    np.testing.assert_array_equal(data.values, [[np.nan, 1], [-1, 1]])
    assert data.columns[1].categories == ("u", "v")


def test_a_merged_cell_holds_its_value_in_every_place(shell):
    assert read_data(INPUTS / "merged.xlsx").values[0].tolist() == [0] * 4 + [1] * 4
    book = openpyxl.Workbook()
    for row in [["Title"], ["a", "b", "y"], [1, None, "p"], [None, None, "q"], [3, 4, "p"]]:
        book.active.append([None, *row])
    book.active.merge_cells("B1:C1")
    book.active.merge_cells("B3:C4")
    book.save("t.xlsx")
    with pytest.warns(UserWarning, match="skipped 1 title row"):
        assert np.array(read_data("t.xlsx").values).tolist() == [[1, 1, 3], [1, 1, 4]]


def test_a_spreadsheets_errors_are_no_categories(shell):
    assert shell.error("fit errcat.xlsx") == (
        "errcat.xlsx: Row 4, column 'b': '#REF!' is a spreadsheet's error. Correct it, or give --missing '#REF!'."
    )
    data = read_data(INPUTS / "errcat.xlsx", missing="#REF!")
    assert (data.columns[1].categories, data.classes, data.labels[-1]) == (("x", "y"), ("p", "q"), -1)


def test_formulas_must_have_been_calculated(shell):
    assert "Row 2, column 2 is a formula whose result was not saved" in shell.error("fit pandas-formula.xlsx")
    assert np.isnan(read_data(INPUTS / "emptystr.xlsx").values[1]).all()
    pd.DataFrame({"x": [1, 2], "k": '=IF(A2>1,"x","")', "y": 0}).to_excel("t.xlsx", index=False, engine="openpyxl")
    assert "Row 2, column 2 is a formula" in shell.error("fit t.xlsx")


@pytest.mark.parametrize("rows", [40, 20_000])
def test_a_decimal_comma_anywhere_puts_a_point_in_doubt(shell, rows):
    text = "count\tsize\ty\n" + "1.200\t1\ta\n" * rows + "3.400\t1,5\tb\n"
    assert "Row 2, column 'count': '1.200' may hold" in shell.error(f"fit {shell.write(text)}")


def test_two_digit_years_in_arff(shell):
    text = "@relation r\n@attribute a date dd/MM/yy\n@attribute c {p}\n@data\n01/02/30,p\n01/02/29,p\n"
    days = read_data(shell.write(text, "t.arff")).values[0]
    assert list(map(date_text, days)) == ["1930-02-01", "2029-02-01"]


def test_a_footnote_across_the_table_is_not_copied_into_every_column(shell):
    book = openpyxl.Workbook()
    for row in [["a", "b", "y"], ["u", "v", "p"], ["u", "v", "q"], ["Source: a survey"]]:
        book.active.append(row)
    book.active.merge_cells("A4:C4")
    book.save("t.xlsx")
    assert read_data("t.xlsx").labels.tolist() == [0, 1, -1]
