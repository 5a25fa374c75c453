"""The lesson and the page of a table, in headless Chromium."""

import shutil

import numpy as np
import pytest

import pathtree
from pathtree import Condition, Path, PathTable
from pathtree.data.columns import Column, value_text

from ..generators import ODD_NAMES
from ..support import SHARED, needs, needs_shared
from .conftest import WEATHER, pruned_example

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = needs(CHROMIUM, "Chromium")
PROJECTOR, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 664}
both_sizes = pytest.mark.parametrize("size", [PROJECTOR, PHONE], ids=["projector", "phone"])

TRY_ROWS = """(rows) => rows.map((texts) => {
    for (const field of document.querySelectorAll("#row [data-column]")) {
        const text = texts[field.dataset.column], options = [...(field.options ?? [])];
        const option = options.find((choice) => choice.textContent === text) ?? options.at(-1);
        field.value = text && option ? option.value : text;
    }
    document.querySelector("#row").dispatchEvent(new Event("input"));
    const lit = (selector, read) => [...document.querySelectorAll(selector)].map(read).sort((a, b) => a - b);
    return [lit("#paths tr.lit", (row) => row.sectionRowIndex), lit("#final .node.lit", (node) => +node.dataset.node),
            document.querySelector("#answer strong").textContent];
})"""
# Presses Next until the result, and lists what is cut off or too small at each step about a node.
WALK = """async () => {
    const one = (selector) => document.querySelector(selector), box = (element) => element.getBoundingClientRect();
    const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight }, faults = [];
    const within = (a, b) => a.right > a.left && a.left >= b.left - 1 && a.right <= b.right + 1
        && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
    let checked = 0;
    for (one("#next").click(); one("#result").hidden; one("#next").click(), checked++) {
        await new Promise(requestAnimationFrame);
        if (one("section:not([hidden])").id.startsWith("choice")) { checked--; continue; }
        const fault = (what) => faults.push(`${location.hash}: ${what}`), svg = one("#canvas svg:not(.unseen)");
        const lead = one("section:not([hidden]) .lead"), node = +svg.querySelector(".node.current").dataset.node;
        const pane = innerWidth < 800 ? one("#below") : one("#panel");
        if (!lead.textContent.toLowerCase().includes(`node ${node}`)) fault("the text is about another node");
        if (!within(box(lead), box(pane)) || !within(box(pane), screen)) fault("the reason is cut off");
        if (!["#back", "#next", "#canvas"].every((id) => within(box(one(id)), screen))) fault("controls are cut off");
        for (const number of Object.keys(lesson.nodes).filter((n) => +n === node || lesson.nodes[n].parent === node))
            for (const kind of +number === node ? ["node"] : ["node", "branch"])
                if (!within(box(svg.querySelector(`.${kind}[data-node="${number}"]`)), box(svg)))
                    fault(`${kind} ${number}`);
        if (16 * svg.getScreenCTM().a < 11) fault("too small");
        if (document.documentElement.scrollWidth > innerWidth) fault("the page scrolls sideways");
    }
    return [checked, faults];
}"""
SPILLS = """() => [...document.querySelectorAll("#final .node")].flatMap((node) => {
    const frame = node.querySelector(".frame").getBBox();
    return [...node.querySelectorAll(":scope > text")].map((text) => text.getBBox())
        .filter((text) => text.x < frame.x || text.x + text.width > frame.x + frame.width);
}).length"""


@pytest.fixture(scope="module")
def tab():
    """One browser and one tab serve every test."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM).new_page(locale="en-US")


@pytest.fixture
def open_page(tab, tmp_path):
    """Also checks that the page raises no error and asks for nothing but itself."""
    problems = []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "request": lambda request: "lesson.html" in request.url or problems.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def show(subject, size=PROJECTOR, address=""):
        (tmp_path / "lesson.html").write_text(pathtree.export(subject, "html"), "utf-8")
        tab.set_viewport_size(size)
        tab.goto((tmp_path / "lesson.html").as_uri() + address)
        return tab

    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not problems


def heading(page):
    return page.locator("#panel h2:visible").inner_text()


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def assert_follows_predict(page, table, rows):
    found = page.evaluate(TRY_ROWS, [["" if value is None else value_text(value) for value in row] for row in rows])
    for row, (paths, nodes, answer) in zip(rows, found, strict=True):
        assert paths == sorted(match.path for match in table.match([row])[0] if not match.fallback)
        assert nodes == sorted({0}.union(*map(table.tree.lineage, table.resting_places([row])[1].tolist())))
        label, _, probability = answer.removeprefix("Prediction: ").partition(", with probability ")
        assert label.removesuffix(" (no answer)") == value_text(table.predict([row]).tolist()[0])
        assert not probability or float(probability) == pytest.approx(table.predict_proba([row]).max(), abs=6e-4)


def rows_for(table, count):
    """On each threshold and to either side of it, with unseen and missing values."""
    rng, choices = np.random.default_rng(0), []
    for index, column in enumerate(table.columns):
        cuts = table.tree.threshold[table.tree.column == index]
        near = [0.0, *np.concatenate((cuts, np.nextafter(cuts, np.inf), np.nextafter(cuts, -np.inf))).tolist()]
        values = [*column.categories * 4, "new"] if column.is_categorical else near
        choices.append([None if rng.random() < 0.1 else values[rng.integers(len(values))] for _ in range(count)])
    return [list(row) for row in zip(*choices)]


def assert_teaches(page, explanation):
    assert page.evaluate(WALK) == [len(explanation.steps) + len(explanation.pruning), []]
    assert page.evaluate(SPILLS) == 0
    assert_follows_predict(page, explanation.table, rows_for(explanation.table, 40))


@both_sizes
def test_every_step_of_the_weather_is_in_view_and_the_form_agrees_with_predict(open_page, size):
    explanation = pathtree.explain(WEATHER)
    assert_teaches(open_page(explanation, size), explanation)


@pytest.mark.slow
@needs_shared
@both_sizes
@pytest.mark.parametrize("algorithm", ["c45", "cart"])
@pytest.mark.parametrize("name", ["weather.nominal", "iris", "vote"])
def test_the_same_on_public_data(open_page, size, name, algorithm):
    explanation = pathtree.explain(pathtree.read_data(SHARED / "data" / f"{name}.arff"), algorithm=algorithm)
    assert_teaches(open_page(explanation, size), explanation)


@pytest.mark.slow
@both_sizes
def test_the_same_at_5_and_60_leaves(open_page, size, explanation):
    assert_teaches(open_page(explanation, size), explanation)


@pytest.mark.parametrize("program", ["construct_tree", "tree_fit"])
def test_a_coursework_lesson_follows_its_table(open_page, program):
    explanation = pathtree.explain(WEATHER, algorithm=program)
    assert_follows_predict(
        open_page(explanation, address="#step=99"), explanation.table, rows_for(explanation.table, 30)
    )


def test_the_form_follows_sets_strict_cuts_and_a_column_tested_again(open_page):
    warm, low = Condition("c", "in", ("red", "pink")), Condition("x", "<", 2.5)
    paths = [
        Path((warm, low, Condition("c", "=", "red")), "a", (2, 0)),
        Path((warm, low, Condition("c", "=", "pink")), "b", (0, 1)),
        Path((warm, Condition("x", ">=", 2.5)), "b", (1, 3)),
        Path((Condition("c", "=", "blue"),), "a", (3, 0)),
    ]
    table = PathTable.from_paths(paths, [Column("x"), Column("c", "categorical", ("red", "blue", "pink"))], ["a", "b"])
    page = open_page(table)
    rows = [[x, c] for x in (None, 2.4999999999999996, 2.5) for c in (None, "red", "blue", "new", "pink")]
    assert_follows_predict(page, table, rows)
    assert texts(page, "#answer p") == ["If c in {red, pink} and x >= 2.5, then class = b (path 3)."]
    assert texts(page, "#final .branch text") == ["{red, pink}", "< 2.5", "red", "pink", ">= 2.5", "blue"]


def test_the_form_offers_the_categories_in_the_datas_order_and_answers_with_the_rule(open_page):
    page = open_page(pathtree.explain(WEATHER), address="#step=99")
    assert texts(page, ".fields span") == ["outlook", "humidity", "windy"]
    assert page.inner_text("#ignored") == "The tree ignores temperature."
    page.locator("#row").get_by_label("outlook").select_option(label="sunny")
    assert texts(page, "#answer > *")[:3] == [
        "Prediction: no, with probability 0.600",
        "With no humidity, the row is shared among 2 paths:",
        "0.600 of it: If outlook = sunny and humidity > 75, then play = no (path 5).",
    ]
    page.locator("#row").get_by_label("humidity").press_sequentially("7,5")
    assert texts(page, "#answer > *") == ["No prediction", "humidity needs a number, such as 2.5."]
    for key in ("ArrowLeft", "Backspace"):  # in a field, an arrow key is the field's
        page.keyboard.press(key)
    assert texts(page, "#answer p") == ["If outlook = sunny and humidity <= 75, then play = yes (path 4)."]
    page.locator("#row").get_by_label("outlook").select_option(label="(another value)")
    assert texts(page, "#answer p")[0].startswith("At the root, no branch takes this outlook, so it gets the commonest")


def test_a_value_between_a_threshold_and_its_short_form_gets_the_exact_rule(open_page):
    page = open_page(pathtree.explain({"x": [0.31415926, 0.9]}, ["a", "b"], "id3"), address="#step=99")
    for typed, rule in [("0.5", "If x > 0.4, then class = b"), ("0.35", "If x > 0.31415926, then class = b")]:
        page.fill("[data-column]", typed)
        assert texts(page, "#answer p") == [f"{rule} (path 2)."]


def test_odd_names_stay_text_and_dates_are_dates(open_page):
    days = np.array(["2024-01-01", "2024-03-01"], "datetime64[D]")
    X = {"<i>": np.repeat(ODD_NAMES, 2), "day": np.tile(days, len(ODD_NAMES))}
    explanation = pathtree.explain(X, [label for name in ODD_NAMES for label in (name, "late")], "id3")
    page = open_page(explanation, PHONE, "#step=999")
    rows = [[name, day] for name in ODD_NAMES for day in ("2024-01-01", "2024-01-02")]
    assert_follows_predict(page, explanation.table, rows)
    assert page.locator("i, b").count() == 0
    page.fill("[type=date]", "")
    page.locator("[type=date]").press_sequentially("02312024")
    assert texts(page, "#answer > *") == ["No prediction", "day needs a date that exists."]


def test_keys_step_wherever_the_focus_is_and_a_reload_keeps_the_step(open_page):
    page = open_page(pathtree.explain(WEATHER))
    assert not page.locator("#row").is_visible() and not page.locator("#paths").is_visible()
    presses = {
        "#panel": "PageDown",
        "#tables": "ArrowRight",
        "#stage": "PageDown",
        "#ask": "ArrowRight",
        "#fit": "PageUp",
    }
    for place, key in presses.items():
        page.press(place, key)
    page.reload()
    assert heading(page) == "Node 3: split on windy"
    assert texts(page, "#rows tr.lit td:first-child") == ["4", "5", "6", "10", "14"]
    assert texts(page, "#growth .node:not(.unseen, .waiting) .title") == ["outlook?", "yes", "windy?"]
    page.click("#rows th:has-text('temperature') button")
    assert texts(page, "#rows td:first-child")[:6] == ["6", "5", "4", "14", "10", "7"]
    page.press("#growth .node[data-node='2']", "Enter")
    assert heading(page) == "Node 2: leaf yes"


def test_the_student_chooses_before_seeing_the_answer(open_page):
    page = open_page(pathtree.explain(WEATHER, algorithm="id3"))
    page.click("#begin-asking")
    assert heading(page) == "Node 1: which column splits these rows best, by gain?"
    assert "0.247" not in page.inner_text("#panel") and not page.locator(".tested").count()
    assert page.locator("#canvas .node:visible").count() == 1 and not page.locator("#canvas .title:visible").count()
    page.click(".question button:text('windy')")
    assert (
        texts(page, ".verdict") == ["Not windy, whose gain is 0.048."] and heading(page) == "Node 1: split on outlook"
    )
    page.keyboard.press("PageDown")
    page.click(".question button:has-text('leaf')")
    assert texts(page, ".verdict.right") == ["Right."]
    for _ in range(2):  # the first press asks, and the second shows the answer
        page.keyboard.press("PageDown")
    assert heading(page) == "Node 3: split on windy" and not texts(page, ".verdict")
    page.keyboard.press("End")
    assert page.inner_text("#score") == "You chose well at 1 of 2 nodes."


def test_a_pruned_leaf_leads_to_its_pruning(open_page):
    explanation = pruned_example()
    page = open_page(explanation, address="#step=999")
    leaf = page.locator("#final .node:has(.tag)").first
    number = leaf.locator(".number").text_content()
    leaf.click()
    assert heading(page) == f"Pruning node {number}: make it a leaf"
    page.click(f"text=How node {number} was split >> visible=true")
    assert heading(page).startswith(f"Node {number}: split on")
    page.keyboard.press("ArrowLeft")
    left = [int(text) for text in texts(page, "#growth .node:not(.removed) .number")]
    assert left == sorted(filter(None, explanation.trace.nodes_behind_table())) and len(left) < len(explanation.steps)


def test_zoom_drag_and_fit(open_page):
    page = open_page(pathtree.fit(WEATHER))
    root = page.locator("#final .frame").first
    fitted = root.bounding_box()
    page.click("#zoom-in")
    zoomed = root.bounding_box()
    assert zoomed["width"] == pytest.approx(1.4 * fitted["width"], rel=0.01)
    page.mouse.move(100, 200)
    page.mouse.down()
    page.mouse.move(160, 200)
    page.mouse.up()
    assert root.bounding_box()["x"] == pytest.approx(zoomed["x"] + 60, abs=1)
    page.keyboard.press("0")
    assert root.bounding_box() == fitted


@both_sizes
def test_a_legend_of_many_classes_is_whole(open_page, size):
    names = [f"class number {code}" for code in range(30)]
    page = open_page(pathtree.fit({"x": names}, names, "id3"), size)
    page.evaluate("document.querySelector('#legend').open = true")
    last = page.locator("#legend li").last
    last.scroll_into_view_if_needed()
    assert len(texts(page, "#legend .swatch")) == 30 and last.is_visible()
    assert page.eval_on_selector("#legend", "legend => legend.scrollWidth <= legend.clientWidth")


def test_a_part_of_a_tree_and_a_tree_without_tests(open_page):
    part = pathtree.explain(WEATHER, node=3)
    assert_teaches(open_page(part, PHONE), part)
    page = open_page(pathtree.fit([[1]], ["a"]), address="?again")
    assert texts(page, "#answer > *") == ["Prediction: a", "Always class = a (path 1)."]


def test_a_run_without_a_result_still_has_a_lesson(open_page):
    page = open_page(pathtree.explain([[1, 1], [1, 1], [2, 1]], [0, 1, 1], "construct_tree", numerical_cols=[]))
    page.keyboard.press("End")
    assert "never ends" in page.locator(".lead:visible").inner_text()
