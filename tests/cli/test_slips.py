"""What a newcomer gets wrong is named."""

from pathlib import Path

import numpy as np
import pytest

import pathtree


def test_the_printed_table_is_not_a_tree(run, model):
    run("show", model, "-o", "table.txt")
    assert run("show", "table.txt").is_one_clear_error("table of paths", "--format tree")


def test_the_error_points_at_the_tree_and_not_at_the_name_above_it(run):
    Path("a.txt").write_text("Name: 01\n\nOutlook\n  Sunny\n    No\n  Rainy\n    Yes\n")
    assert run("check", "weather.csv", "a.txt").is_one_clear_error("Line 3", "'outlook = sunny'")


def test_students_who_handed_in_nothing_are_listed(run):
    run("exercise", "--count", 4, "-o", "week")
    outcome = run("check", "week/questions", "week/solutions/01.txt", "week/solutions/03.txt")
    assert (outcome.status, outcome.err) == (0, "pathtree: no tree was given for 02, 04\n")


def test_slips_in_python():
    table = pathtree.fit([1, 2], ["a", "b"], "id3")
    with pytest.raises(pathtree.InputError, match="use read_data or read_for"):
        table.predict("today.csv")
    with pytest.raises(pathtree.InputError, match=r"None of the labels \(0, 1\) is one of the model's classes"):
        pathtree.evaluate(table, [1, 2], [0, 1])
    with pytest.raises(pathtree.InputError, match="progress must be a function"):
        pathtree.fit([1, 2], ["a", "b"], progress=True)
    with pytest.raises(pathtree.InputError, match="column 'z'"):
        pathtree.fit({"z": np.array([1j, 2j])}, [0, 1])
