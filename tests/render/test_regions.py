"""The cells, points and title of a plot of decision regions."""

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex

from pathtree import fit, plot_regions

from .conftest import WEATHER

matplotlib.use("agg")

X, Y = {"x": [0, 10, 20, 40], "c": list("ppqq")}, list("aabb")
TABLE = fit(X, Y, "id3")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_cells_end_at_the_cuts_and_points_have_their_class_colour():
    ax = plot_regions(TABLE, ["x", "c"], X, Y)
    mesh, points = ax.collections
    assert mesh.get_coordinates()[0, :, 0].tolist() == [-2, 10, 42] and ax.get_xlim() == (-2, 42)
    assert mesh.get_coordinates()[:, 0, 1].tolist() == [-0.5, 0.5, 1.5] and not mesh.get_rasterized()
    assert [to_hex(colour) for colour in mesh.get_array().reshape(4, 4)[:2]] == ["#b2d5e8", "#f8e2b2"]
    assert [to_hex(colour) for colour in points.get_facecolors()] == ["#0072b2"] * 2 + ["#e69f00"] * 2
    across, up = points.get_offsets().T
    assert across.tolist() == X["x"] and 0.2 < np.abs(up - [0, 0, 1, 1]).max() <= 0.3
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.get_title()) == ("x", "c", "")
    assert list(ax.lines[0].get_ydata()) == [1.5, 1.5]


@pytest.mark.parametrize(("rows", "drawn"), [(4_999, 4_999), (5_000, 2_500)])
def test_many_rows_are_thinned_and_rows_without_labels_are_grey(rows, drawn):
    points = plot_regions(TABLE, [0, 1], {"x": np.arange(rows), "c": ["p"] * rows}).collections[1]
    assert len(points.get_offsets()) == drawn and to_hex(points.get_facecolors()[0]) == "#333333"


def test_more_than_400_cuts_give_even_cells():
    rows = {"x": np.arange(402), "y": np.zeros(402)}
    mesh = plot_regions(fit(rows, np.arange(402) % 2, "cart", prune=False), [0, 1]).collections[0]
    assert mesh.get_coordinates()[0, :, 0].tolist() == pytest.approx(np.linspace(0.5 - 100, 400.5 + 100, 401))
    assert mesh.get_coordinates()[:, 0, 1].tolist() == [-1, 1]


@pytest.mark.parametrize(
    ("options", "title"),
    [
        ({}, "at humidity = missing, windy = missing"),
        ({"X": WEATHER}, "at humidity = 85, windy = FALSE; faint rows get another answer\nat their own values"),
        ({"fixed": {"humidity": 72.5, "windy": "gale"}}, "at humidity = 72.5, windy = unseen"),
    ],
)
def test_the_title_gives_the_values_of_the_other_columns(options, title):
    assert plot_regions(fit(WEATHER), ["outlook", "temperature"], **options).get_title() == title
