import itertools
import random
from collections import Counter

import pytest

import pathtree
from pathtree import InputError
from pathtree.data.dataset import as_dataset
from pathtree.exercising.making import exercises
from pathtree.learn.algorithms import algorithm_for
from pathtree.teach import exercise_search
from pathtree.teach.exercise_promises import Promises
from pathtree.teach.exercise_search import Search
from pathtree.teach.exercise_sources import MadeUpRows, OwnRows

from ..check import plain
from ..support import EXAMPLES, SHARED, needs_shared
from .promises import broken_promise, lecturers_csv, rows_in

SETTINGS = [("id3", "gain"), ("id3", "gain_ratio"), ("id3", "gini"), ("cart", "gini")]
every_setting = pytest.mark.parametrize(("algorithm", "criterion"), SETTINGS)


def assert_kept(made, algorithm, criterion, rows=12):
    for exercise in made:
        numeric = [column.name for column in exercise.data.columns if not column.is_categorical]
        found, rules = rows_in(exercise.csv, numeric), plain.Rules(algorithm, criterion)
        assert (len(found), broken_promise(found, rules)) == (rows, None), exercise.csv
        assert pathtree.check(exercise.solution, exercise.data, algorithm=algorithm, criterion=criterion).right
    assert len({tuple(sorted(exercise.csv.splitlines())) for exercise in made}) == len(made)


@every_setting
def test_made_up_exercises_keep_every_promise_and_have_different_trees(algorithm, criterion):
    made = exercises(count=15, algorithm=algorithm, criterion=criterion)
    assert_kept(made, algorithm, criterion)
    assert [exercise.name for exercise in made] == [f"{number:02}" for number in range(1, 16)]
    assert {exercise.csv.split("\n")[0] for exercise in made} == {"soil,light,water,season,sprouts"}
    assert len({frozenset(map(str, exercise.solution.paths)) for exercise in made}) == 15


@pytest.mark.slow
@every_setting
def test_200_exercises(algorithm, criterion):
    made = exercises(count=200, seed=5, algorithm=algorithm, criterion=criterion)
    assert_kept(made, algorithm, criterion)
    assert (made[0].name, made[-1].name) == ("001", "200")


@pytest.mark.parametrize("rows", [6, 40])
def test_other_numbers_of_rows_and_cart_is_never_pruned(rows):
    assert_kept(exercises(count=2, rows=rows, algorithm="cart"), "cart", "gini", rows)


@every_setting
def test_a_lecturers_rows_keep_every_promise(algorithm, criterion, tmp_path):
    (tmp_path / "own.csv").write_text(text := lecturers_csv(1))
    made = exercises(tmp_path / "own.csv", 5, algorithm=algorithm, criterion=criterion)
    assert_kept(made, algorithm, criterion)
    for exercise in made:
        assert "?" not in exercise.csv
        assert not Counter(exercise.csv.splitlines()) - Counter(text.splitlines())


@pytest.mark.slow
@needs_shared
@every_setting
@pytest.mark.parametrize("name", ["contact-lenses", "iris", "vote", "credit-g"])
def test_public_data(name, algorithm, criterion):
    made = exercises(SHARED / "data" / f"{name}.arff", 10, algorithm=algorithm, criterion=criterion)
    assert_kept(made, algorithm, criterion)


def test_random_tables_are_accepted_exactly_where_brute_force_accepts_them():
    rng, reached = random.Random(0), Counter()
    for trial in range(900):
        algorithm, criterion = SETTINGS[trial % 4]
        kinds = rng.choices(["pq", "pqr", "pqrs", [1, 2, 3], range(6)], k=rng.choice([2, 3, 3]))
        columns = {f"c{place}": rng.choices(values, k=9) for place, values in enumerate(kinds)}
        labels = rng.choices(rng.choice(["ab", "ab", "abc"]), k=9)
        broken = broken_promise(plain.rows_of(columns, labels), plain.Rules(algorithm, criterion))
        promises = Promises(as_dataset(columns, labels), algorithm_for(algorithm, criterion, prune=False))
        assert (promises.flaws(tuple(range(9))).size == 0) == (broken is None), (columns, labels, trial % 4, broken)
        reached[broken] += 1
    assert min(reached[kind] for kind in (None, "depth", "lead", "leaf", "unweighted")) >= 10, reached


@pytest.mark.parametrize(("criterion", "count"), [("gain", 2), ("gain_ratio", 13)])
def test_small_data_gives_every_exercise_that_it_holds_and_then_says_so(criterion, count):
    rows = rows_in((EXAMPLES / "weather.csv").read_text())
    rules = plain.Rules("id3", criterion)
    assert sum(not broken_promise(list(some), rules) for some in itertools.combinations(rows, 12)) == count
    assert_kept(exercises(EXAMPLES / "weather.csv", count, criterion=criterion), "id3", criterion)
    with pytest.raises(InputError) as error:
        exercises(EXAMPLES / "weather.csv", 30, criterion=criterion)
    assert str(error.value) == (
        f"The data gives only {count} exercises of 12 rows, out of 91 choices of rows. "
        f"Try --count {count}, or fewer --rows, or more data."
    )


def test_choices_that_hold_the_same_values_count_once():
    data = exercises()[0].data
    doubled = data.take([*range(12), 0])
    found = list(Search(OwnRows(doubled, 12), 12, algorithm_for("id3"), 0))
    contents = [sorted(row % 12 for row in rows) for rows in found]
    assert contents.count(list(range(12))) == 1


def test_the_seed_decides_and_a_larger_count_only_adds():
    assert exercises(count=3, seed=7) == exercises(count=5, seed=7)[:3]
    assert not {exercise.csv for exercise in exercises(count=3)} & {e.csv for e in exercises(count=3, seed=1)}


def test_a_seed_gives_the_same_search_on_every_machine(tmp_path):
    (tmp_path / "own.csv").write_text(lecturers_csv(1))
    searches = []
    for source in (MadeUpRows(12), OwnRows(pathtree.read_data(tmp_path / "own.csv"), 12)):
        search = Search(source, 12, algorithm_for("id3"), 0)
        *_, last = itertools.islice(search, 8)
        searches.append((search.tries, sum(last)))
    assert searches == [(276, 475), (335, 688)]


def test_where_climbs_cost_too_much_the_exercises_found_are_varied_and_new_trees_come_first(monkeypatch):
    monkeypatch.setattr(exercise_search, "_TRIES_FOR_CLIMBS", 0)
    monkeypatch.setattr(exercise_search, "_MORE_FOR_EACH_EXERCISE", 0)
    made = exercises(count=8)
    assert_kept(made, "id3", "gain")
    trees = [frozenset(map(str, exercise.solution.paths)) for exercise in made]
    assert 0 < len(set(trees)) == len(set(trees[: len(set(trees))])) < 8


def test_a_search_ends_where_exercises_come_too_slowly(monkeypatch):
    monkeypatch.setattr(exercise_search, "_PATIENCE", 100)
    monkeypatch.setattr(exercise_search, "_LEAST_EARNED", 5)
    search = Search(MadeUpRows(12), 12, algorithm_for("id3"), 0)
    assert (len(list(search)), search.tries) == (7, 268)


@pytest.mark.parametrize(
    ("columns", "miss", "advice"),
    [
        (
            {"a": "pq" * 20, "b": "rrss" * 10},
            "the tree is less than 2 tests deep",
            "another number of --rows, or more data",
        ),
        ({"a": "pqqp" * 10, "id": [f"n{i}" for i in range(40)]}, "", "--ignore for 'id', in which few values repeat"),
    ],
)
def test_a_hopeless_search_ends(columns, miss, advice, monkeypatch):
    monkeypatch.setattr(exercise_search, "_PATIENCE", 200)
    with pytest.raises(InputError, match=f"^The search found no exercise of 12 rows, .* miss, {miss}.*Try {advice}.$"):
        exercises({name: list(values) for name, values in columns.items()}, y=list("yn" * 20))


def flaw(columns, labels, rows, algorithm="id3"):
    data = as_dataset({name: list(values) for name, values in columns.items()}, list(labels))
    return Promises(data, algorithm_for(algorithm, prune=False)).flaws(tuple(range(rows))).example


def test_columns_with_many_values():
    names = {"name": "abcdefghijklmna", "b": "pq" * 7 + "p"}
    labels = "yyyyyyynnnnnnny"
    assert flaw(names, labels, 12) == "no value of 'name' repeats, so it would pass for an ID"
    assert (
        flaw({"name": names["name"]}, labels, 13, "cart") == "'name' has too many values to try every division of them"
    )
    assert flaw(names, labels, 15) == "the tree is less than 2 tests deep"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"count": 0}, "count must be a whole number from 1 to 2,000, not 0."),
        ({"count": 2001}, "count must be a whole number from 1 to 2,000, not 2001."),
        ({"rows": 3}, "rows must be a whole number from 4 to 100, not 3."),
        ({"seed": 1.5}, "seed must be a whole number from 0, not 1.5."),
        ({"algorithm": "c45"}, "Exercises are for 'id3' or 'cart', not 'c45'."),
        ({"columns": "a"}, "Without data the rows are made up, so there are no labels or columns to choose."),
        ({"data": "a.csv", "y": [1]}, "A file holds its own labels; leave y out. To name their column, use read_data."),
        (
            {"data": [[1], [2]], "y": [1, 2]},
            "An exercise needs from 2 to 40 columns besides the target, but there is 1.",
        ),
        (
            {"data": [[1] * 41], "y": [1]},
            "An exercise needs from 2 to 40 columns besides the target, but there are 41. Choose a few with --columns.",
        ),
        ({"data": [[1, 2]] * 11, "y": [1] * 11}, "The data has 11 rows, and an exercise needs 12. Give fewer --rows."),
        (
            {"data": [[1, 2]] * 12 + [[None, 2]], "y": [None] + [1] * 12},
            "The data has 11 rows without a missing value, and an exercise needs 12. "
            "'x0' lacks the most values, 1; leave columns out with --ignore or --columns.",
        ),
        (
            {"data": [[1, 2]] * 12, "y": [1] * 12},
            "Every row has the same 'class'. Name the classes' column with --target.",
        ),
        ({"data": [[1, 2]], "y": [1], "columns": "x0,z"}, "No column named 'z'. Choose from: 'x0', 'x1'."),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(InputError) as error:
        exercises(**settings)
    assert str(error.value) == message
