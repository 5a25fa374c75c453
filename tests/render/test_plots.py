from itertools import combinations

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex

import pathtree
from pathtree import (
    Column,
    Condition,
    InputError,
    Path,
    PathTable,
    explain,
    fit,
    plot_pruning,
    plot_regions,
    plot_thresholds,
    plot_tree,
)
from pathtree.learn.curve import CurvePoint
from pathtree.render.diagram import LIT_COLOUR, class_colour, table_diagram
from pathtree.render.layout import top_down
from pathtree.render.plots import picture_bytes

from ..generators import ODD_NAMES, random_rows
from ..support import SHARED, needs_shared
from .conftest import WEATHER

matplotlib.use("agg")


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
    assert [text.get_text() for text in ax.texts if text.get_color() == LIT_COLOUR] == ["sunny", "<= 75"]
    with pytest.raises(InputError, match="single row"):
        plot_tree(fit(WEATHER), WEATHER, ax=ax)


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
    assert (gain.axes.get_ylabel(), chosen.get_label(), round(max(gain.get_ydata()), 3)) == (
        "gain",
        "chosen: 80",
        0.152,
    )
    with pytest.raises(InputError, match="No threshold"):
        plot_thresholds(explanation, "outlook")


def test_regions_have_the_colour_of_the_prediction():
    table = fit(WEATHER)
    ax = plot_regions(table, ["humidity", "outlook"], WEATHER, fixed={"windy": True})
    is_yes = ax.collections[0].get_array().reshape(3, 2, 4)[:, :, 0] > 0.9
    rows = [[outlook, 0, humidity, True] for outlook in ("overcast", "rainy", "sunny") for humidity in (75, 76)]
    assert is_yes.ravel().tolist() == (table.predict(rows) == "yes").tolist()
    assert ax.get_title().replace("\n", " ") == "at windy = TRUE; faint rows get another answer at their own values"
    is_rainy_and_calm = (WEATHER.values[0] == 1) & (WEATHER.values[3] == 0)
    assert (ax.collections[1].get_alpha() < 1).tolist() == is_rainy_and_calm.tolist()
    assert ax.get_ylim()[0] == -0.5 and 2.7 < ax.get_ylim()[1] < 3.1  # a strip for the legend, above the three outlooks
    fixed = {"outlook": "overcast", "windy": True}
    assert plot_regions(table, [1, 2], fixed=fixed).get_title() == "at outlook = overcast, windy = TRUE"


def test_regions_follow_sets_and_strict_cuts():
    warm = Condition("c", "in", ("red", "pink"))
    paths = [
        Path((warm, Condition("x", "<", 2)), "a"),
        Path((warm, Condition("x", ">=", 2)), "b"),
        Path((Condition("c", "=", "blue"),), "b"),
    ]
    table = PathTable.from_paths(paths, [Column("x"), Column("c", "categorical", ("red", "blue", "pink"))], ["a", "b"])
    mesh = plot_regions(table, ["x", "c"]).collections[0]
    assert (mesh.get_array().reshape(3, 2, 4)[:, :, 0] > 0.9).tolist() == [[False, True], [True, True], [False, True]]
    assert mesh.get_coordinates()[0, :, 0].tolist() == pytest.approx([1, 2, 3])


@pytest.mark.parametrize("classes", [2, 45])
def test_legends_stay_inside_the_axes_that_they_are_given_and_hide_nothing(classes):
    names = [f"class {code:02}" for code in range(classes)] * 2
    X = {"a": range(len(names)), "b": range(len(names))}
    table = fit(X, sorted(names))
    figure, (tree, regions) = plt.subplots(1, 2, figsize=(8, 4))
    plot_tree(table, depth=2, ax=tree)
    plot_regions(table, [0, 1], X, sorted(names), ax=regions)
    for ax, drawn in ((tree, tree.patches), (regions, regions.collections[:1])):
        legend = ax.get_legend().get_window_extent()
        assert ax.bbox.contains(*legend.min) and ax.bbox.contains(*legend.max)
        assert not any(artist.get_window_extent(figure.canvas.get_renderer()).overlaps(legend) for artist in drawn)
        assert ax.get_legend().get_texts()[-1].get_text() == (" class 01" if classes == 2 else " and 6 more")
    assert all(tree.bbox.contains(*patch.get_window_extent().max) for patch in tree.patches)
    assert [to_hex(patch.get_facecolor()) for patch in tree.get_legend().get_patches()[:2]] == ["#0072b2", "#e69f00"]


def test_a_tree_cut_to_a_depth_names_the_flag():
    words = [text.get_text() for text in plot_tree(fit(WEATHER), depth=0).texts]
    assert words == ["Not drawn: 7 deeper nodes. Give a greater --depth.", "outlook?", "5 : 9", "+7 more"]


def test_the_pruning_plot_shows_both_accuracies_and_the_choice():
    curve = pathtree.pruning_curve(*random_rows(np.random.default_rng(11), "cif", 60, noise=0.5))
    _, ax = plt.subplots()
    assert plot_pruning(curve, ax) is ax
    training, held_out, line, ring = ax.lines
    assert training.get_xydata().tolist() == [[point.paths, point.training_accuracy] for point in curve.points]
    assert held_out.get_xydata().tolist() == [[point.paths, point.cross_validated_accuracy] for point in curve.points]
    assert ring.get_xydata().tolist() == [[2, pytest.approx(40 / 60)]] and line.get_xdata()[0] == 2
    labels = [text.get_text() for text in ax.get_legend().get_texts()]
    assert labels == ["training rows", "cross-validated (10 folds)", "chosen: 2 paths, 0.667"]
    assert (ax.get_xscale(), held_out.get_color(), held_out.get_marker()) == ("linear", class_colour(1), "s")
    with pytest.raises(InputError, match="result of pruning_curve"):
        plot_pruning(fit(WEATHER))


@needs_shared
def test_diabetes_gives_the_textbooks_picture_of_overfitting():
    curve = pathtree.pruning_curve(pathtree.read_data(SHARED / "data" / "diabetes.arff"))
    training, held_out = (np.array(line.get_ydata()) for line in plot_pruning(curve).lines[:2])
    assert (np.diff(training) > 0).all() and training[-1] == 1
    assert held_out.max() > max(held_out[0], held_out[-1]) + 0.04 and curve.chosen.paths < curve.points[-1].paths / 4


def test_the_plot_draws_what_the_layout_says():
    table = fit(WEATHER)
    ax, layout = plot_tree(table), top_down(table_diagram(table))
    edges, _, _, bars, _ = ax.collections
    assert [segment.tolist() for segment in edges.get_segments()] == [[*map(list, p.edge)] for p in layout.nodes[1:]]
    x, y, width, height = layout.nodes[0].bar[0][1]
    assert bars.get_paths()[0].vertices[:4].tolist() == [
        [x, y],
        [x + width, y],
        [x + width, y + height],
        [x, y + height],
    ]
    middle, line = layout.nodes[0].title[0].area.middle
    assert ax.texts[0].get_position() == (middle, line + 0.35) and ax.get_xlim() == pytest.approx((0, layout.width))
    assert np.ptp(ax.get_xlim()) / np.ptp(ax.get_ylim()) == pytest.approx(ax.bbox.width / ax.bbox.height)


def test_axes_show_categories_and_dates_as_such():
    X = {"day": np.array(["2024-01-01", "2024-01-09"], "datetime64[D]"), "c": ["p", "q"]}
    ax = plot_regions(fit(X, [0, 1], "id3"), [0, 1], X)
    assert ax.xaxis.get_major_formatter()(86400, 0) == "1970-01-02"
    assert [(label.get_text(), label.get_rotation()) for label in ax.get_yticklabels()] == [("p", 0), ("q", 0)]
    assert ax.get_xticklabels()[0].get_rotation() == 90 and not ax.collections[0].get_rasterized()
    assert ax.collections[1].get_offsets()[:, 0].tolist() == X["day"].astype("datetime64[s]").astype(float).tolist()


def test_a_wide_tree_turns_sideways_in_tall_axes_and_many_paths_get_a_log_scale():
    names = [f"value {code}" for code in range(12)]
    _, ax = plt.subplots(figsize=(4, 6))
    root, *leaves = plot_tree(fit({"x": names}, [0, 1] * 6, "id3"), ax=ax).patches
    assert len({leaf.get_x() for leaf in leaves}) == 1 and leaves[0].get_x() > root.get_x()
    points = CurvePoint(1, 1, 0.5, 0.5), CurvePoint(201, 0, 1, 0.6)
    assert plot_pruning(pathtree.PruningCurve("cart", 500, 10, points, points[1])).get_xscale() == "log"
