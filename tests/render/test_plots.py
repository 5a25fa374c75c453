from itertools import combinations

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex

import pathtree
from pathtree import InputError, explain, fit, plot_regions, plot_thresholds, plot_tree
from pathtree.render.diagram import LIT_COLOUR
from pathtree.render.plots import picture_bytes

from ..generators import ODD_NAMES
from ..support import EXAMPLES

matplotlib.use("agg")
WEATHER = pathtree.read_data(EXAMPLES / "weather-numeric.csv")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_the_tree_is_legible_and_nothing_overlaps(explanation):
    ax = plot_tree(explanation.table)
    ax.figure.canvas.draw()
    frames, texts = ([artist.get_window_extent() for artist in artists] for artists in (ax.patches, ax.texts))
    assert len(frames) == len(explanation.table.tree)
    assert {round(text.get_fontsize(), 1) for text in ax.texts} == {8.5, 10}
    assert not any(a.overlaps(b) for a, b in combinations([*frames, ax.get_legend().get_window_extent()], 2))
    assert not any(a.padded(-1).overlaps(b.padded(-1)) for a, b in combinations(texts, 2))
    conditions = {explanation.table.condition(node).edge_text for node in range(1, len(frames))}
    for artist, text in zip(ax.texts, texts):
        if artist.get_text() in conditions and artist.get_weight() != "bold":
            assert not any(frame.overlaps(text) for frame in frames)
        else:
            assert any(frame.contains(*text.min) and frame.contains(*text.max) for frame in frames)


def test_a_rows_path_is_lit_on_given_axes():
    _, (ax, _) = plt.subplots(1, 2)
    assert plot_tree(fit(WEATHER), ["sunny", 70, 70, True], ax=ax) is ax
    assert sum(to_hex(frame.get_edgecolor()) == LIT_COLOUR for frame in ax.patches) == 3


@pytest.mark.filterwarnings("ignore:Glyph")
def test_odd_names_are_not_read_as_mathematics():
    names = [*ODD_NAMES, r"$\bad$", "_hidden"]
    table = fit({"$a^^$": names, "b": range(len(names))}, names, "id3")
    for ax in (plot_tree(table), plot_regions(table, [0, 1])):
        assert picture_bytes(ax, "svg") and len(ax.get_legend().get_texts()) == len(names)


def test_the_threshold_curve_peaks_at_the_chosen_cut():
    explanation = explain(WEATHER, algorithm="id3")
    gain, chosen = plot_thresholds(explanation, "humidity").lines
    assert gain.get_xdata()[np.argmax(gain.get_ydata())] == chosen.get_xdata()[0] == 80
    with pytest.raises(InputError, match="No threshold"):
        plot_thresholds(explanation, "outlook")


def test_regions_have_the_colour_of_the_prediction():
    table = fit(WEATHER)
    ax = plot_regions(table, ["humidity", "outlook"], WEATHER, fixed={"windy": True})
    is_yes = ax.collections[0].get_array().reshape(3, 2, 4)[:, :, 0] > 0.9
    rows = [[outlook, 0, humidity, True] for outlook in ("overcast", "rainy", "sunny") for humidity in (75, 76)]
    assert is_yes.ravel().tolist() == (table.predict(rows) == "yes").tolist()
    assert ax.get_title() == "at windy = TRUE"
