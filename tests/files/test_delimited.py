"""Text files as people really save and type them."""

import unicodedata

import numpy as np
import pytest

from pathtree import InputError, read_data

CLEAN = """\
town,size,open,since,label
Zürich,1.5,TRUE,2024-01-31,yes
Bern,2000.25,FALSE,2023-12-01,no
Zürich,-3,TRUE,2024-02-03,yes
Bern,?,FALSE,2020-05-17,no
Bern,0.5,TRUE,2021-07-04,yes
"""


def content(data):
    values = [np.nan_to_num(column, nan=-99).tolist() for column in data.values]
    return [(column.kind, column.categories) for column in data.columns], values, data.classes, data.labels.tolist()


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8", **options):
        (tmp_path / "data.csv").write_bytes(text.encode(options.pop("saved_as", encoding)))
        return read_data(tmp_path / "data.csv", encoding=encoding, **options)

    return read_text


def with_dates(*dates):
    text = CLEAN
    for old, new in zip(["2024-01-31", "2023-12-01", "2024-02-03", "2020-05-17", "2021-07-04"], dates):
        text = text.replace(old, new)
    return text


FORMS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "spaces": CLEAN.replace(",", "   "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas and spaces": CLEAN.replace(",", " ").replace(".", ","),
    "decimal commas and no header": CLEAN.replace(",", ";").replace(".", ",").split("\n", 1)[1],
    "thousands": CLEAN.replace("2000.25", '"2,000.25"'),
    "currency and a real minus": CLEAN.replace("1.5", "$1.5").replace(",-3", ",\u22123"),
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no header": CLEAN.split("\n", 1)[1],
    "title": "Shops, a survey\nExported on Monday\n\n" + CLEAN,
    "title with an inch sign": 'Shops, 5" apart\n' + CLEAN.replace(",", ";"),
    "title and tabs": "The shops we saw today\n" + CLEAN.replace(",", "\t"),
    "padded title": "Shops,,,,\nExported,Monday,,,\n,,,,\n" + CLEAN,
    "title of many cells": "Shops,a,survey,,v2\n" + CLEAN,
    "savetxt": "# " + CLEAN.replace(",", " "),
    "write.table": "\n".join(f"{number or ''} {line}".replace(",", " ") for number, line in enumerate(CLEAN.split())),
    "row names": "\n".join(f"{'shop ' * number},{line}" for number, line in enumerate(CLEAN.split())),
    "title and no header": "Shops\n" + CLEAN.split("\n", 1)[1],
    "excel's sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank rows": CLEAN.replace("no\n", "no\n\n,,,,\n  \n"),
    "stray spaces": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "quotes": "\n".join(", ".join(f'"{cell}"' for cell in line.split(",")) for line in CLEAN.split()),
    "row numbers": "\n".join(f"{number - 1 if number else ''},{line}" for number, line in enumerate(CLEAN.split())),
    "totals": CLEAN + "Total,1999.25,,,3\n",
    "empty cell": CLEAN.replace("?", ""),
    "NA": CLEAN.replace("?", "NA"),
    "#N/A": CLEAN.replace("?", "#N/A"),
    "truth in any case": CLEAN.replace("TRUE", "true", 1).replace("FALSE", "False"),
    "decomposed accent": CLEAN.replace("Zürich", unicodedata.normalize("NFD", "Zürich"), 1),
    "day first": with_dates("31/01/2024", "01/12/2023", "3/2/2024", "17/05/2020", "04/07/2021"),
    "month first": with_dates("1/31/24", "12/1/23", "2/3/24", "5/17/20", "7/4/21"),
    "other dates": with_dates(
        "31.01.2024", "1 Dec 2023", '"February 3, 2024"', "17-May-20", "2021-07-04T02:00:00+02:00"
    ),
}


def test_the_clean_file(read):
    data = read(CLEAN)
    assert [column.kind for column in data.columns] == ["categorical", "numeric", "categorical", "date"]
    assert content(data)[1][:3] == [[1, 0, 1, 0, 0], [1.5, 2000.25, -3, -99, 0.5], [1, 0, 1, 0, 1]]
    assert data.values[3][0] == 1_706_659_200 and data.classes == ("no", "yes")


@pytest.mark.filterwarnings("ignore:.*data.csv")
@pytest.mark.parametrize("quick_from", [0, 10**9])
@pytest.mark.parametrize("form", FORMS)
def test_ordinary_forms_give_the_clean_result(read, form, quick_from, monkeypatch):
    clean = read(CLEAN)
    monkeypatch.setattr("pathtree.files.delimited._QUICK_FROM_CHARACTERS", quick_from)
    data = read(FORMS[form])
    assert content(data) == content(clean)
    assert data.named == ("no header" not in form)


def test_a_large_file_is_as_careful_past_its_first_rows(read):
    lines = ["a,b,y", *(f"{row}.5,w{row % 3},{row % 2}" for row in range(20_000))]
    assert np.isnan(read("\n".join([*lines, "NA,w1,0"])).values[0][-1])
    with pytest.raises(InputError, match="Row 20003, column 'a'"):
        read("\n".join([*lines, "", "ca. 85,w1,0"]))
    with pytest.raises(InputError, match="Row 20003, column 'b'"):
        read("\n".join([*lines, "", "1,W1,0"]))
    with pytest.raises(InputError, match="Row 20002 opens a quote"):
        read("\n".join([*lines, '1,w1,"0', "2,w2,1"]))


def test_words_that_only_look_missing_or_numeric_are_categories(read):
    assert read("x,y\nNone,a\nNA,b\n007,a\nred,b\n").columns[0].categories == ("007", "NA", "None", "red")
    assert read("x,y\n007,01\n7,02\n", categorical=["x"]).columns[0].categories == ("007", "7")
    assert read("x,y\n007,01\n7,02\n").classes == ("01", "02")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (",0,1\n0,5,1\n1,4,0\n", ["0"]),
        ("0,1,2\n5.1,3.5,0\n4.9,3,1\n", ["0", "1"]),
        ("name,2019,2020,result\na,5,3,p\nb,4,3,p\nc,6,2,f\n", ["name", "2019", "2020"]),
        ("0,1,2\n1,0,2\n1,1,0\n", ["x0", "x1"]),
        ("ann,red,a\nbob,red,b\ncy,blue,a\n", ["x0", "x1"]),
    ],
)
@pytest.mark.filterwarnings("ignore:.*row names")
def test_numbers_can_be_names_and_words_can_be_data(read, text, names):
    assert read(text).names == names


@pytest.mark.parametrize("text", ['"k" "y"\n"a,b" "p"\n"c,d" "q"\n', "k,y\n7,22 Oct 2000\n8,23 Oct 2000\n"])
def test_commas_and_spaces_within_values_do_not_mislead(read, text):
    data = read(text, header=True)
    assert (data.names, data.target.name, len(data)) == (["k"], "y", 2)


def test_integer_labels_are_integers(read):
    assert [type(label) for label in read("p,0\nq,1.0\n").classes] == [int, int]


@pytest.mark.parametrize(
    ("text", "message", "options", "expected"),
    [
        (
            "x,y\n80,a\nca. 85,b\n90,a\n",
            "Row 3, column 'x': 'ca. 85'.*--categorical",
            {"categorical": "x"},
            ("80", "90", "ca. 85"),
        ),
        (
            "x,y\nsunny,a\nSunny,b\nsunny,a\n",
            "Row 3.*'sunny', 'Sunny'.*--merge-case.*--keep-case",
            {"merge_case": "x"},
            ("sunny",),
        ),
        ("x,y\nAA,p\nAa,q\naa,p\n", "'AA', 'Aa', 'aa'", {"keep_case": "X"}, ("AA", "Aa", "aa")),
        ("x;y\n1,234;a\n5,678;b\n", "Row 2, column 'x'.*--decimal", {"decimal": ","}, [1.234, 5.678]),
        ("x;y\n1.234;a\n567;b\n", "Row 2, column 'x'.*--decimal", {"decimal": ","}, [1234, 567]),
        ("x\ty\n1.234\ta\n567\tb\n", "Row 2, column 'x'.*--decimal", {"decimal": "."}, [1.234, 567]),
        ("x,y\n01/02/1970,a\n01/03/1970,b\n", "Row 2, column 'x'.*--dates", {"dates": "mdy"}, [86400, 172800]),
        ("ca. 85,1,a\n80,2,a\n90,3,b\n", "Row 1 may be a header.*--no-header", {"header": True}, [80, 90]),
        ("fever,flu\nyes,flu\nno,cold\nyes,flu\n", "Row 1 may be a header", {"header": True}, ("no", "yes")),
        ("1,b\nx,y\n1,a\n2,b\n", "Row 2, column 'x0'", {"skip": 1}, [1, 2]),
        ("x,y,\n1,a,\n2,b,check\n3,b,\n", "no name.*--target", {"target": "y", "ignore": 2}, [1, 2, 3]),
        ("x,y\né,a\n", "Line 2 is not utf-8.*--encoding", {"encoding": "cp1252"}, ("é",)),
    ],
)
def test_what_is_ambiguous_names_its_place_and_its_flag(read, text, message, options, expected):
    with pytest.raises(InputError, match=message):
        read(text, saved_as="cp1252")
    data = read(text, **options)
    assert (data.columns[0].categories or data.values[0].tolist()) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no data rows"),
        ("a\n1\n2\n", "another column"),
        ("a,b,c\n1,2,x\n3,4\n5,6,y\n7,8,x\n", "Row 3 has 2 cells"),
        ("a,b,c\n1,2,x\n3,4,y\n5,6", "Row 4 has 2 cells"),
        ("a,b\n1,2,x\n3,4,y\n5,6,x\n", "Row 1 has 2 cells"),
        ('a,b\n1,"x\n2,y\n', "Row 2 opens a quote"),
        ("a,a,b\n1,2,3\n", "Two columns are named 'a'"),
        ("a;y\n1.5;p\n2,5;q\n3.5;p\n", "Row 3.*decimal mark"),
        ("a,y\n2024-01-01,p\n2024-13-01,q\n2024-02-01,p\n", "Row 3.*not a date"),
        ("a,y\nred,p\nblue,q\nred,p\nred.,q\n", "'red', 'red.'"),
        ("a,y\nd'Or,p\nblue,q\nd'Or,p\nd\u2019Or,q\n", "Row 5.*spellings"),
        ("a,y\n18-25,p\nolder,q\n18-25,p\n18\u201325,q\n", "Row 5.*spellings"),
        ("a,y\n1,p\n2,q\na,y\n3,p\n", "Row 4 repeats the header"),
        ("a\0b", "NUL"),
    ],
)
def test_damage_is_named(read, text, message):
    with pytest.raises(InputError, match=f"data.csv: .*{message}"):
        read(text)


@pytest.mark.parametrize("rows", [5, 20_000])
def test_grouped_thousands_beside_decimal_commas_are_never_taken_for_fractions(read, rows):
    text = "size;count;y\n" + "1,5;1.200;a\n2,25;3.400;b\n" * rows
    with pytest.raises(InputError, match="Row 2, column 'count'.*--decimal"):
        read(text)
    assert read(text, decimal=",").values[1][:2].tolist() == [1200, 3400]
