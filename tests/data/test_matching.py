"""Names, spellings and positions."""

import pytest

from pathtree import Column, InputError
from pathtree.data.matching import by_position, match_names
from pathtree.data.reading import Reading, common_reading


def test_the_same_spelling_comes_first_and_a_name_is_taken_once():
    assert match_names(["Wind", "wind", "air  temp", "day"], ["WIND", "Wind", " Air Temp."]) == [1, 0, 2, None]
    assert match_names(["Wind", "wind"], ["Wind"]) == [0, None]
    with pytest.raises(InputError, match="The column 'WIND' could be 'Wind' or 'wind'"):
        match_names(["Wind", "wind"], ["WIND"])


@pytest.mark.parametrize(
    ("value", "category"),
    [
        ("sunny ", "Sunny"),
        ("Aa", "Aa"),
        ("aA", None),
        ("2", "2.0"),
        (2, "2.0"),
        ("3.0", 3),
        ("7", None),
        (7, "007"),
        ("1.1", None),
        ("TRUE", "true"),
        (9, None),
    ],
)
def test_a_spelling_meets_the_only_category_that_it_resembles(value, category):
    column = Column("c", "categorical", ("Sunny", "AA", "Aa", "2.0", 3, "007", "1.10", "true"))
    assert (*column.categories, None)[column.code_of_spelling(value)] == category


LABEL_BETWEEN = Reading(width=5, places=(1, 3), target_place=2)


@pytest.mark.parametrize(
    ("width", "classes_in", "label", "expected"),
    [
        (2, {0, 1}, None, ((0, 1), None)),
        (5, {0, 1, 2, 3, 4}, None, ((1, 3), 2)),
        (5, set(), 2, ((1, 3), 2)),
        (4, set(), None, ((1, 2), None)),
        (4, set(), 1, ((0, 2), 1)),
        (3, set(), 0, ((1, 2), 0)),
        (5, {0}, None, "cannot be matched"),
        (6, {2}, None, "cannot be matched"),
        (1, {0}, None, "cannot be matched"),
        (4, {2}, None, "at 1, 2 or at 1, 3"),
        (3, set(), None, "at 0, 1 or at 1, 2"),
    ],
)
def test_positions(width, classes_in, label, expected):
    arguments = ["a", "b"], width, False, LABEL_BETWEEN, classes_in.__contains__, label
    if isinstance(expected, str):
        with pytest.raises(InputError, match=expected):
            by_position(*arguments)
    else:
        assert by_position(*arguments) == expected


@pytest.mark.parametrize(("classes_in", "label"), [({3}, 3), ({2}, None)])
def test_a_coursework_table_takes_the_first_columns(classes_in, label):
    assert by_position(["x1", "x2"], 4, True, Reading(), classes_in.__contains__) == ((0, 1), label)


def test_two_readings_keep_what_they_agree_on_or_only_one_knows():
    a = Reading(";", ",", "dmy", ("x",), (0,), 4, (0, 1), 3)
    b = Reading(";", ".", "", ("y", "x"), (1,), 4, (1, 2), 3, (0,))
    assert common_reading(a, b, [1, 2]) == Reading(";", "", "dmy", ("x", "y"), (0, 2), 4, (0, 1, 2), 3, (1,))
    assert common_reading(a, None, [0, 1]) == common_reading(None, a, [0, 1]) == a
    assert (
        common_reading(a, b, [0, 1]).places == common_reading(a, Reading(width=5, places=(0, 1)), [0, 1]).places == ()
    )
