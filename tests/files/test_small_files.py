"""Small files in which one cell decides how all is read."""

from datetime import datetime, timezone

import openpyxl
import pytest

from pathtree import InputError, read_data
from pathtree.files.bulk import _swapped


@pytest.fixture
def read_text(tmp_path):
    def read(text, **options):
        (tmp_path / "data.csv").write_text(text)
        return read_data(tmp_path / "data.csv", **options)

    return read


@pytest.mark.parametrize("values", [("true", "false", "true"), ("2024-01-02", "2024-03-04", "2024-05-06"), "123"])
def test_a_word_above_truth_values_dates_or_numbers_is_a_name(read_text, values):
    rows = "".join(f"{value},{label}\n" for value, label in zip(values, "aba"))
    assert (list(read_text("when,kind\n" + rows).names), len(read_text(rows))) == (["when"], 3)


@pytest.mark.parametrize(("short", "year"), [("00", 2000), ("29", 2029), ("30", 1930), ("99", 1999)])
def test_the_century_of_a_short_year(read_text, short, year):
    with pytest.warns(UserWarning, match="two-digit years in 'day' are 1930 to 2029, as in Excel"):
        data = read_text(f"day,kind\n25/03/{short},a\n26/03/{short},b\n")
    assert data.values[0][0] == datetime(year, 3, 25, tzinfo=timezone.utc).timestamp()


@pytest.mark.parametrize(("time", "hour"), [("12:00 AM", 0), ("1:00 am", 1), ("12:00 PM", 12), ("1:00 pm", 13)])
def test_morning_and_afternoon_alone_and_after_a_date(read_text, time, hour):
    data = read_text(f"time,moment,kind\n{time},1970-01-01 {time},a\n9:30 PM,1970-01-02 9:30 PM,b\n")
    assert [values[0] for values in data.values] == [3600 * hour] * 2


def test_one_column_is_too_few_and_a_header_alone_has_no_rows(read_text):
    with pytest.raises(InputError, match="needs a target and another column, but there is only 'kind'"):
        read_text("size,kind\n1,a\n2,b\n", ignore=["size"])
    with pytest.raises(InputError, match="There are no data rows. If the only row is data, give --no-header."):
        read_text("size,kind\n")


@pytest.mark.parametrize(("titles", "warning"), [("Marks\n", "1 title row"), ("Marks\nSpring\n", "2 title rows")])
def test_title_rows_are_counted(read_text, titles, warning):
    with pytest.warns(UserWarning, match=rf"skipped {warning}\b"):
        assert len(read_text(titles + "size,age,kind\n1,5,a\n2,6,b\n3,7,a\n")) == 3


@pytest.mark.parametrize(("number", "mark"), [(2, ""), (2.5, ".")])
def test_only_a_workbook_with_fractions_shows_a_decimal_mark(tmp_path, number, mark):
    book = openpyxl.Workbook()
    for row in [["size", "kind"], [1, "a"], [number, "b"]]:
        book.active.append(row)
    book.save(tmp_path / "data.xlsx")
    assert read_data(tmp_path / "data.xlsx").reading.decimal == mark


def test_bytes_that_are_not_text_survive_the_exchange_of_decimal_marks():
    assert _swapped("1,5 \udcff 2.000", ",") == "1.5 \udcff 2,000"


def test_words_that_only_look_missing_are_a_column_of_categories_if_so_declared(read_text):
    data = read_text("mark,kind\nNA,a\nnull,b\n", categorical=["mark"], header=True)
    assert data.columns[0].categories == ("NA", "null")


def test_a_row_on_the_line_of_arffs_data_mark(tmp_path):
    (tmp_path / "data.arff").write_text("@relation r\n@attribute x real\n@attribute y {a,b}\n@data{0 12, 1 b}\n3,a\n")
    assert read_data(tmp_path / "data.arff").values[0].tolist() == [12, 3]
