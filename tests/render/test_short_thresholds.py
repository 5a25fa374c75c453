import numpy as np
import pytest

import pathtree
from pathtree.data.dataset import as_dataset
from pathtree.table.short_thresholds import ShortThresholds


def short_for(values):
    return ShortThresholds(as_dataset({"x": values}, ["a"] * len(values)))


@pytest.mark.parametrize(
    ("values", "threshold", "text"),
    [
        ([0.31415926, 0.9], 0.31415926, "0.4"),
        ([0.1, 0.9, None], 0.5512345678, "0.6"),
        ([0.31415926, 0.32], 0.31415926, "0.315"),
        ([-2.71828182, -2.5], -2.71828182, "-2.7"),
        ([0.1, 0.9], 0.512345, "0.512345"),
        ([0.1, 0.9], 0.5123456, "0.5"),
        ([1234567, 2000000], 1234567, "1234567"),
        ([1234567.891, 2000000], 1234567.891, "1234568"),
        ([1.23456789e-9, 2e-9], 1.23456789e-9, "1.3e-09"),
        ([1.23456789e20, 3e20], 1.23456789e20, "2e+20"),
        ([0.1 + 0.2, 0.3000000000000001], 0.1 + 0.2, "0.30000000000000004"),
        ([-np.inf, 0], -np.inf, "-inf"),
    ],
)
def test_the_shortest_that_divides_alike(values, threshold, text):
    assert short_for(values).text("x", threshold) == text


@pytest.mark.parametrize(
    ("later", "text"),
    [
        ("2024-01-03", "2024-01-02"),
        ("2024-01-01T11:00", "2024-01-01 10:31:00"),
        ("2024-01-01T10:30:40", "2024-01-01 10:30:21"),
    ],
)
def test_a_date_loses_the_time_that_it_does_not_need(later, text):
    days = np.array(["2024-01-01T10:30:20.5", later], "datetime64[ms]")
    assert short_for(days).text("x", days[0].astype(float) / 1000) == text


def test_people_get_short_thresholds_and_programs_exact_ones():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 2)) * [1, 1e-4], rng.integers(2, size=60)
    explanation = pathtree.explain(X, y, "id3")
    table, short = explanation.table, explanation.trace.short.table(explanation.table)
    assert short.resting_places(X)[1].tolist() == table.resting_places(X)[1].tolist()
    exact, shown = (repr(float(t.tree.threshold[0])) for t in (table, short))
    assert len(shown) + 8 < len(exact)
    for format in ("text", "markdown", "latex"):
        page = explanation.render(format)
        assert f" {shown}" in page and page.count(exact) == 1  # once, as a value in the data
    assert all(exact in text for text in (explanation.render("json"), pathtree.export(table, "tree")))
