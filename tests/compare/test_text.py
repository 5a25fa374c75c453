"""The exact words of a difference, as text and in a notebook."""

import re

from pathtree import diff, fit
from pathtree.render.difference import content_of, line_of, text_of

LETTERS = list("abcdefghijklmnopq")
NEVER = fit({"letter": LETTERS[:2]}, ["no", "no"], "id3")


def naming(letters):
    """A table that answers each letter with its capital."""
    return fit({"letter": letters}, [letter.upper() for letter in letters], "id3")


def words_of(page):
    return [re.sub("<.*?>", "", part) for part in re.findall(r"<(?:p|t[dh])\b[^>]*>(.*?)</(?:p|t[dh])>", page)]


A, B = (fit({"x": [1, 2, 3, 4]}, list(labels), "id3") for labels in ("nyyy", "nnny"))
ROWS, LABELS = {"x": [1, 2, 3, 3, None]}, list("nynny")


def test_without_data():
    assert str(diff(A, B)).splitlines() == [
        "A and B are different in 1 region.",
        "This covers every row without missing or unseen values.",
        "They first part at the root: A tests x <= 1; B tests x <= 3.",
        "",
        "1. 1 < x <= 3",
        "   A: y; B: n",
        "   example: x = 3",
    ]
    assert line_of(diff(A, B)) == "different in 1 region"


def test_with_labelled_data():
    difference = diff(A, B, ROWS, LABELS)
    assert text_of(difference, ("old", "new")).splitlines() == [
        "From old to new, 4 of 5 rows changed: 2 fixed, 2 broken. Accuracy: old 0.600, new 0.600.",
        "",
        "from (old)  to (new)  rows  fixed  broken",
        "y           n            4      2       2",
        "",
        "old and new are different in 1 region.",
        "This covers every row without missing or unseen values, and all rows of the data.",
        "They first part at the root: old tests x <= 1; new tests x <= 3.",
        "",
        "1. 1 < x <= 3 (3 rows)",
        "   old: y; new: n",
        "   example, data row 2: x = 2",
        "",
        "In no region, for a missing or unseen value: 1 changed row. The first is data row 5 (old: y; new: n): x = ?",
    ]
    summary = "different in 1 region; 4 of 5 rows changed: 2 fixed, 2 broken; accuracy A 0.600, B 0.600"
    assert line_of(difference) == summary


def test_in_a_notebook():
    header, region = ["region", "conditions", "A", "B"], ["1", "1 &lt; x &lt;= 3", "y", "n"]
    assert words_of(diff(A, B)._repr_html_())[3:] == [*header, "example", *region, "x = 3"]
    words = words_of(diff(A, B, {"x": [0, 3]})._repr_html_())
    assert words[:7] == ["From A to B, 1 of 2 rows changed.", "from (A)", "to (B)", "rows", "y", "n", "1"]
    assert words[10:] == [*header, "rows", "example", *region, "1", "data row 2: x = 3"]
    assert words_of(diff(A, B, {"x": [0]})._repr_html_())[-2:] == ["0", "made up: x = 3"]


def test_how_many_regions_and_changes_each_form_shows():
    without_data, with_data = diff(NEVER, naming(LETTERS)), diff(NEVER, naming(LETTERS), {"letter": LETTERS[:13]})
    assert str(without_data).endswith("\n... and 12 more regions.")
    assert words_of(without_data._repr_html_())[-1] == "... and 7 more regions."
    assert "\n... and 3 rows in 3 other changes.\n" in str(with_data)
    assert str(with_data).endswith("\n... and 12 more regions, 8 with rows of the data.")
    assert text_of(with_data, most=14).endswith("\n... and 3 more regions, none with rows of the data.")
    content = content_of(diff(NEVER, naming([f"w{number}" for number in range(101)])), None)
    assert (content["region_count"], len(content["regions"])) == (102, 100)


def test_a_very_long_line_is_cut():
    text = str(diff(*(fit({"x" * 2000: [1, 2]}, list(labels), "id3") for labels in ("ny", "yn"))))
    assert f"\n1. {'x' * 1500} ... (the JSON format has the rest)\n" in text
