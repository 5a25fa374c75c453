"""The lesson, in headless Chromium."""

import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import pathtree
from pathtree.data.columns import value_text

from ..generators import ODD_NAMES
from ..support import EXAMPLES, needs

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = needs(CHROMIUM, "Chromium")
WEATHER = pathtree.read_data(EXAMPLES / "weather-numeric.csv")

TRY_ROW = """(texts) => {
    for (const input of document.querySelectorAll("#row input")) input.value = texts[input.dataset.column];
    document.querySelector("#row").dispatchEvent(new Event("input"));
    const lit = (selector, read) => [...document.querySelectorAll(selector)].map(read).sort((a, b) => a - b);
    return [lit("#paths tr.lit", (row) => row.sectionRowIndex), lit("#final .node.lit", (node) => +node.dataset.node),
            document.querySelector("#answer").textContent];
}"""
FAULTS = """() => {
    const boxes = [...document.querySelectorAll("svg:not(.unseen) .node")], faults = [];
    const frames = boxes.map((box) => box.querySelector(".frame").getBoundingClientRect());
    frames.forEach((a, i) => {
        for (const b of frames.slice(0, i))
            if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom) faults.push("overlap");
        for (const text of boxes[i].querySelectorAll("text")) {
            const t = text.getBoundingClientRect();
            if (t.left < a.left || t.right > a.right || t.top < a.top || t.bottom > a.bottom) faults.push("spills");
            if (16 * text.getScreenCTM().a < 12) faults.push("too small");
        }
    });
    return [boxes.length, faults];
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def open_page(browser, tmp_path):
    """Also checks that the page raises no error and asks for nothing but itself."""
    page, problems = browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.on("pageerror", problems.append)
    page.on("request", lambda request: request.url.endswith("lesson.html") or problems.append(request.url))

    def show(subject):
        (tmp_path / "lesson.html").write_text(pathtree.export(subject, "html"), "utf-8")
        page.goto((tmp_path / "lesson.html").as_uri())
        return page

    yield show
    page.close()
    assert not problems


def assert_follows_predict(page, table, rows):
    for row in rows:
        paths, nodes, answer = page.evaluate(TRY_ROW, ["" if value is None else value_text(value) for value in row])
        assert paths == sorted(match.path for match in table.match([row])[0] if not match.fallback)
        assert nodes == sorted({0}.union(*map(table.tree.lineage, table.resting_places([row])[1].tolist())))
        assert answer.startswith(f"Prediction: {value_text(table.predict([row]).tolist()[0])}")


def rows_for(table, count):
    """On and just past each threshold, with unseen and missing values."""
    rng, choices = np.random.default_rng(0), []
    for index, column in enumerate(table.columns):
        cuts = table.tree.threshold[table.tree.column == index]
        values = (
            [*column.categories, "new"]
            if column.is_categorical
            else [0.0, *cuts.tolist(), *np.nextafter(cuts, 99).tolist()]
        )
        choices.append([None if rng.random() < 0.1 else values[rng.integers(len(values))] for _ in range(count)])
    return [list(row) for row in zip(*choices)]


def test_typed_rows_light_the_paths_that_predict_takes(open_page, explanation):
    assert_follows_predict(open_page(explanation), explanation.table, rows_for(explanation.table, 80))


@pytest.mark.parametrize("program", ["construct_tree", "tree_fit"])
def test_a_coursework_lesson_follows_its_table(open_page, program):
    explanation = pathtree.explain(WEATHER, algorithm=program)
    assert_follows_predict(open_page(explanation), explanation.table, rows_for(explanation.table, 40))


def test_both_drawings_are_legible_without_overlap(open_page, explanation):
    page = open_page(explanation)
    page.keyboard.press("End")
    assert page.evaluate(FAULTS) == [len(explanation.table.tree), []]
    page.keyboard.press("ArrowLeft")
    assert page.evaluate(FAULTS) == [len(explanation.steps), []]


def test_after_the_last_pruning_step_the_final_tree_is_left(open_page, explanation):
    page = open_page(explanation)
    page.keyboard.press("End")
    page.keyboard.press("ArrowLeft")
    left = page.eval_on_selector_all("#growth .node:not(.pruned)", "nodes => nodes.map(node => +node.dataset.node)")
    assert len(left) == sum(node is not None for node in explanation.trace.nodes_behind_table())


def test_by_keyboard_alone(open_page):
    page = open_page(pathtree.explain(WEATHER))
    arithmetic = page.locator("#arithmetic section:visible")
    assert page.locator("#growth .node:visible").count() == 4 and "0.940" in arithmetic.inner_text()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    assert page.locator("#growth .node:visible").count() == 6 and "Node 3: outlook = rainy" in arithmetic.inner_text()
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.dataset.node") == "2":
            page.keyboard.press("Enter")
            assert "Node 2: outlook = overcast" in arithmetic.inner_text()
        if page.evaluate("document.activeElement.dataset.column") == "0":
            break
    page.keyboard.type("sunny")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.type("8o")
    assert "humidity needs a number" in page.inner_text("#answer")
    page.keyboard.press("Backspace")
    assert page.inner_text("#answer") == "Prediction: yes, by path 4."


def test_clicking_a_node_of_the_final_tree_shows_its_arithmetic(open_page):
    page = open_page(pathtree.explain(WEATHER))
    page.click("#finish")
    page.locator("#final .node", has_text="humidity?").click()
    assert "Node 6: outlook = sunny" in page.locator("#arithmetic section:visible").inner_text()


def test_odd_names_and_dates_in_the_page_of_a_table(open_page):
    days = np.array(["2024-01-01", "2024-03-01"], "datetime64[D]")
    table = pathtree.fit(
        {"<b>": np.repeat(ODD_NAMES, 2), "day": np.tile(days, len(ODD_NAMES))},
        [v for name in ODD_NAMES for v in (name, "late")],
        "id3",
    )
    page = open_page(table)
    assert_follows_predict(
        page, table, [[name, day] for name in ODD_NAMES for day in ("2024-01-01", "2024-01-01 00:00:01")]
    )
    assert page.locator("b").count() == 0


def test_a_run_without_a_result_still_has_a_lesson(open_page):
    page = open_page(pathtree.explain([[1, 1], [1, 1], [2, 1]], [0, 1, 1], "construct_tree", numerical_cols=[]))
    page.keyboard.press("End")
    assert "never ends" in page.locator("#arithmetic section:visible").inner_text()
