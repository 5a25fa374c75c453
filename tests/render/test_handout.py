"""The handout's exact words. Its numbers are the textbooks', or small enough to check by hand."""

import re
import shutil
import subprocess

import numpy as np
import pytest

import pathtree
from pathtree import explain
from pathtree.render.data_table import data_blocks
from pathtree.render.document import Code, Heading, as_text, written
from pathtree.render.grid import Grid
from pathtree.render.latex import latex_text
from pathtree.render.pruning_text import sequence_blocks
from pathtree.teach.trace import NestedTree, entropy_formula
from pathtree.teach.working import gini_formula

from ..generators import ODD_NAMES
from ..support import EXAMPLES, needs
from .conftest import WEATHER, pruned_example

NOMINAL = pathtree.read_data(EXAMPLES / "weather.csv")
HOLES = {"x": [1, 2, 4, 8, None, 9], "c": [*"ppqqq", None]}, list("aabbab")


def assert_holds(subject, expected):
    """The expected lines come in this order, whatever their spacing."""
    lines = (" ".join(line.split()) for line in str(subject).splitlines())
    for wanted in expected.strip().splitlines():
        assert " ".join(wanted.split()) in lines, wanted


def test_the_handout_holds_the_data_and_the_tree_and_only_the_criterion_in_use():
    text = str(explain(NOMINAL, algorithm="id3"))
    assert_holds(
        text,
        """
        weather.csv: ID3 by gain
        row outlook temperature humidity windy play
        1 sunny hot high FALSE no
        14 rainy mild high TRUE no
        The tree
        1 all rows
        2 outlook = overcast: yes (4)
        3 outlook = rainy
        4 | windy = FALSE: yes (3)
        Node 1: all rows
        classes: no: 5, yes: 9
        entropy = -5/14 log2(5/14) - 9/14 log2(9/14) = 0.940
        candidate gain
        outlook 0.247 wins
        Split on outlook: its gain, 0.247, is the highest.
        branch no yes rows entropy
        rainy 2 3 5 0.971
        gain = 0.940 - (4/14 × 0.000 + 5/14 × 0.971 + 5/14 × 0.971) = 0.247
        Node 4: outlook = rainy and windy = FALSE
        3 rows: 4, 5, 10
        Leaf yes: all its rows have one class.
        Result
        5 outlook = sunny and humidity = normal yes 2 1.000
        """,
    )
    assert "ratio" not in text and "split info" not in text and "Pruning" not in text and text.count("1  all rows") == 1


def test_the_working_of_c45_with_missing_values():
    assert_holds(
        explain(*HOLES, min_leaf=1, depth=0),
        """
        class from x, c: C4.5 by gain ratio
        5 ? q a
        candidate gain penalty split info gain ratio
        x at 2 0.809 0.333 1.459 0.326 wins
        c 0.350 0.000 1.459 0.240 gain below the average
        (missing) 1
        entropy of the known rows = -2/5 log2(2/5) - 3/5 log2(3/5) = 0.971
        gain = 5/6 × (0.971 - (2/5 × 0.000 + 3/5 × 0.000)) = 0.809
        penalty for trying 4 thresholds = log2(4)/6 = 0.333
        split information = -2/6 log2(2/6) - 3/6 log2(3/6) - 1/6 log2(1/6) = 1.459
        gain ratio = (0.809 - 0.333) / 1.459 = 0.326
        4 thresholds tried:
        1 0.268
        2 0.809 chosen
        gain = 5/6 × (0.971 - (2/5 × 0.000 + 3/5 × 0.918)) = 0.350
        gain ratio = 0.350 / 1.459 = 0.240
        """,
    )
    assert_holds(
        explain(*HOLES, min_leaf=1, criterion="gain"),
        """
        Split on x at 2: its gain less its penalty, 0.476, is the highest among the offers whose gain reaches the average, 0.476.
        gain less the penalty = 0.809 - 0.333 = 0.476
        3 rows, weighing 2.4: 1, 2, 5
        """,  # noqa: E501
    )


def test_ginis_arithmetic_and_the_subsets_tried():
    assert_holds(
        explain(NOMINAL, algorithm="cart"),
        """
        weather.csv: CART by Gini impurity
        Gini = 1 - (5/14)² - (9/14)² = 0.459
        candidate Gini after decrease
        outlook 0.357 0.102 wins
        temperature 0.443 0.016
        {rainy, sunny} 5 5 10 0.500
        Gini after the split = 4/14 × 0.000 + 10/14 × 0.500 = 0.357
        decrease = 0.459 - 0.357 = 0.102
        3 divisions tried:
        {overcast} against {rainy, sunny} 0.357 0.102 chosen
        {overcast, rainy} against {sunny} 0.394 0.066
        Node 5: outlook = rainy and humidity = high
        The tree is not pruned: fewer than 30 rows are too few to cross-validate.
        """,
    )
    assert_holds(
        explain(*HOLES, "cart"),
        """
        Gini of the known rows = 1 - (2/5)² - (3/5)² = 0.480
        decrease = 5/6 × (0.480 - 0.000) = 0.400
        threshold Gini after decrease
        1.5 0.300 0.150
        3 0.000 0.400 chosen
        """,
    )


@pytest.mark.parametrize(
    ("algorithm", "values", "ending"),
    [
        ("id3", [1, 4], "between 1 and 4. The threshold is the lower of them: 1."),
        ("cart", [1, 4], "between 1 and 4. The threshold is their midpoint: 2.5."),
        ("c45", [1, 4], "The threshold is the largest value in the training data that is not above their midpoint: 1."),
        ("cart", [1 / 3, 2 / 3 + 0.01], "about 0.3333333 and 0.6766667. The threshold is their midpoint: 0.505."),
        ("id3", [1 / 3, 1], "about 0.3333333 and 1. The threshold is the lower of them; 0.4 divides the data alike."),
    ],
)
def test_how_a_threshold_came_about(algorithm, values, ending):
    assert explain({"x": values * 2}, list("abab"), algorithm).steps[0].candidates[0].origin.endswith(ending)


def test_a_column_with_one_branch_has_no_working():
    assert "\n  outlook\n" not in str(explain(WEATHER, node=6))


def test_ties_are_named():
    assert_holds(
        explain({"x": [1, 2, 3], "y": [1, 2, 3]}, list("aba"), "id3"),
        """
        Split on x at 1: its gain, 0.252, is the highest. It ties with y; the first column wins a tie.
        1 0.252 chosen
        2 0.252 ties
        """,
    )


def test_pruning_is_marked_in_the_tree_and_explained():
    assert_holds(
        pruned_example(),
        """
        The tree before pruning
        3 | x2 <= 0.12 removed
        4 | | x1 <= -2
        7 | | x1 > -2: 0 (12) removed
        11 x0 = v1 pruned
        13 | | x2 <= -1.17: 0 (2) removed
        15 1 1 Its leaves make no fewer training errors than it does alone, so it becomes the leaf 0.
        node as a leaf as it is heaviest branch decision
        4 16.340 13.527 16.340 Now in the place of node 3. The subtree is better by more than 0.1, so it stays.
        11 4.638 5.386 4.638 A leaf is within 0.1 of the best, so it becomes the leaf 0.
        Result
        4 | x2 <= 0.12
        5 | | x2 <= -0.9: 1 (20)
        11 x0 = v1: 0 (12) pruned
        """,
    )


def test_the_weakest_link_sequence_and_the_reason_for_the_choice():
    explanation = pruned_example("cart")
    assert_holds(
        explanation,
        """
        α paths training errors held-out errors nodes made leaves
        0 27 1 24 9
        0.0167 6 14 24 6, 49
        0.025 2 20 20 chosen 2
        0.117 1 27 27 1
        Result
        49 x2 > 0.16: 1 (19) pruned
        """,
    )
    assert r"\codepoint{" not in explanation.render("latex")  # pdfLaTeX can print every sign that we use
    text = str(explanation)
    assert "20 + ½ × √(20 × (1 - 20/60)) = 21.826. The smallest tree within that has 2 paths and 20 errors." in text
    assert re.findall(r"(\d+) +(\d+) +(\d+)  By its turn it has (\d) leaves, so its link is (.*?)\. Its", text) == [
        ("49", "3", "0", "4", "(3 - 0) / (4 - 1) / 60 rows = 0.0167"),
        ("2", "17", "11", "5", "(17 - 11) / (5 - 1) / 60 rows = 0.025"),
    ]


def test_a_long_sequence_keeps_its_ends_its_best_tree_and_those_near_the_choice():
    sequence = [NestedTree(k / 100, 100 - k, k, 5 + (k != 10), (), k == 60) for k in range(100)]
    _, grid, rest = sequence_blocks(sequence)
    assert [int(row[1]) for row in grid.rows] == [100, 90, *range(58, 21, -1), 1]
    assert [row[4] for row in grid.rows if row[4]] == ["fewest", "chosen"] and "60 more trees" in rest.text


def test_a_limit_on_the_paths_is_explained():
    assert_holds(
        explain(WEATHER, algorithm="id3", max_paths=3),
        """
        3 2 0 The best tree of at most 3 paths does without its subtree, so it becomes the leaf yes.
        6 2 0 The best tree of at most 3 paths does without its subtree, so it becomes the leaf no.
        """,
    )


def test_the_audit_marks_quirks_and_owns_to_scores_that_changed_nothing():
    assert_holds(
        explain(WEATHER, algorithm="construct_tree"),
        """
        14 rows: 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
        temperature at 83 0.940 0.371 2.533 0.305 wins
        Audit: the program got the scores of temperature, humidity wrong here, but no choice changed.
        score = 0.940 / 0.371 = 2.533
        83 0.305 chosen
        At nodes 1, 2 some scores were wrong, but no choice changed.
        """,
    )
    misscored = [step.misscored for step in explain(NOMINAL, algorithm="construct_tree").steps]
    assert misscored[:3] == [(), (), ("temperature",)]  # only under rainy, where no day is hot, is a code skipped
    from_0 = str(explain(np.column_stack(NOMINAL.values), NOMINAL.labels, "construct_tree", numerical_cols=[], depth=1))
    assert re.search(r"1  all rows +quirk\n", from_0) and "\nAudit, value-as-index: x3 scored 0.644" in from_0
    assert "Not shown: " in from_0 and "--depth" in from_0


def test_large_data_is_sampled_and_keeps_the_columns_that_matter():
    wide = pathtree.data.dataset.as_dataset(np.full((201, 42), 0.1, np.float32), ["a"] * 201)
    grid, rest = data_blocks(wide, {"x41"})
    assert (len(grid.rows), grid.header[-3:], grid.rows[19][:2]) == (20, ["x38", "x41", "class"], ("20", "0.1"))
    assert rest.text == "The data has 181 more rows and 2 more columns."
    (whole,) = data_blocks(WEATHER.take(np.arange(200) % 14))
    assert (len(whole.rows), whole.align) == (200, "rlrrll")


def test_every_format_draws_the_tree():
    explanation = explain(WEATHER)
    assert "| 7 | │\u2003humidity <= 75: yes (2) |  |" in explanation.render("markdown")
    assert re.findall(r'class="branch".*?<text[^>]*>(.*?)<', explanation._repr_html_())[-2:] == ["&lt;= 75", "&gt; 75"]
    latex = explanation.render("latex")
    assert r"\usepackage{tikz}" in latex and "tikz" not in pathtree.export(explanation.table, "latex")
    words = re.findall(r"\\node\[.*?\) \{(.*)\};", latex)
    assert words[:3] == ["outlook?", "5 : 9", "1"] and words[-8:-4] == [r"$\le$ 75", "yes", "0 : 2", "7"]
    assert [latex.count(part) for part in (r"\path[test]", r"\path[leaf]", r"\draw ")] == [3, 5, 7]


def test_latex_spells_accents_and_names_the_letters_that_it_lacks():
    assert latex_text("é й ß") == r"\'{e} \codepoint{0439} ß"


def test_a_formula_of_many_classes_is_cut_short():
    assert gini_formula([1] * 31) == "1 - " + "(1/31)² - " * 30 + "..."
    assert entropy_formula([1] * 31) == "-" + "1/31 log2(1/31) - " * 30 + "..."


def test_code_keeps_its_spacing_and_stays_text():
    blocks = [Heading(1, "a<b"), Code(["  x ``` <i>", "y"])]
    assert as_text(blocks) == "a<b\n===\n\n  x ``` <i>\ny\n"
    assert written(blocks, "markdown").endswith("````\n  x ``` <i>\ny\n````\n")
    assert all(part in written(blocks, "html") for part in ("<title>a&lt;b</title>", "<pre>  x ``` &lt;i&gt;\ny</pre>"))
    assert r"\mbox{}~~x\ \char18{}\char18{}\char18{}\ \char60{}i\char62{}" in written(blocks, "latex")


def test_a_table_too_wide_for_paper_is_turned_or_divided():
    def tables(name, cell):
        latex = written([Grid(["row", *[name] * 12], [["1", *[cell] * 12]], "r" + "l" * 12)], "latex")
        return re.findall(r"\\begin\{tabular\}\{(\w+)\}", latex), latex.count("rotatebox")

    assert tables("a", "y") == (["r" + "l" * 12], 0)
    assert tables("a-long-name", "y") == (["r" + "l" * 12], 13)
    assert written([Grid(["a", "b", "c"], [["1", "x " * 40, "y " * 50]], "rll")], "latex").count("p{0.44") == 2
    assert tables("a", "a-long-value") == (["rlllll", "rlllll", "rll"], 0)


@pytest.mark.slow
@needs(shutil.which("pdflatex"), "LaTeX")
@pytest.mark.parametrize("name", ["c45", "cart", "odd", "large"])
def test_the_latex_compiles_and_stays_on_the_page(tmp_path, name):
    rng = np.random.default_rng(0)
    subjects = {
        "odd": lambda: explain({"a_b": ODD_NAMES * 3}, ODD_NAMES * 3, "cart"),
        "large": lambda: explain(rng.integers(3, size=(130, 5)).astype(str), rng.integers(2, size=130), "id3"),
    }
    explanation = subjects[name]() if name in subjects else pruned_example(name)
    (tmp_path / "a.tex").write_text(explanation.render("latex"), "utf-8")
    run = subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True, input=b"")
    assert run.returncode == 0 and b"Overfull" not in run.stdout, run.stdout[-2000:]


def test_a_long_handout_lists_fewer_thresholds_and_breaks_long_tables_across_pages():
    rng = np.random.default_rng(0)
    explanation = explain(rng.random((200, 8)).round(4), rng.integers(2, size=200), "cart", prune=False)
    assert "thresholds tried; the best 50:" in str(explanation.cut(depth=0))
    (listed,) = set(re.findall(r"tried; the best (\d+):", str(explanation)))
    assert 3 <= int(listed) < 20
    wordy = [["1", "word " * 40]]
    assert [r"\begin{longtable}" in written([Grid("ab", wordy * rows, "rl")], "latex") for rows in (10, 12)] == [
        False,
        True,
    ]
