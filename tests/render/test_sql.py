"""The SQL gives predict's label, NULL for a missing value, or an error: never another label."""

import sqlite3
from collections import Counter
from dataclasses import replace
from datetime import date, datetime

import numpy as np
import pytest
from hypothesis import given, settings

from pathtree import Column, Condition, InputError, Path, PathTable, export, fit
from pathtree.data.reading import Reading
from pathtree.matlab import CourseworkError
from pathtree.render.sql_columns import literal

from ..compare.random_tables import random_table, traits
from ..generators import ODD_NAMES, coursework_cases, run_case, seeds
from ..support import needs
from . import databases
from .databases import Refusal, in_duckdb, in_sqlite

DOUBLE = "DOUBLE PRECISION"
WITH_POSTGRES = [pytest.mark.slow, needs(databases.POSTGRES, "PostgreSQL")]


@pytest.fixture(scope="module", params=["sqlite", "duckdb", pytest.param("postgresql", marks=WITH_POSTGRES)])
def database(request):
    if request.param == "postgresql":
        with databases.postgresql() as run:
            yield run
    else:
        yield in_sqlite if request.param == "sqlite" else in_duckdb


def answers(database, table, kind, values):
    """For a table of one column."""
    return database(export(table, "sql"), {table.columns[0].name: kind}, [[value] for value in values])


def cut(operators, threshold, kind="numeric", name="x"):
    tests = [Condition(name, operator, threshold) for operator in operators.split()]
    return PathTable.from_paths([Path((test,), label) for test, label in zip(tests, "ab")], [Column(name, kind)], "ab")


def meets_a_missing_value(table, row):
    node, tree = 0, table.tree
    while tree.children(node):
        value = row[table.columns[tree.column[node]].name]
        if value is None:
            return True
        tests = {child: table.condition(child) for child in tree.children(node)}
        node = next((child for child, test in tests.items() if HOLDS[test.operator](value, test.value)), None)
        if node is None:
            break
    return False


HOLDS = {"=": str.__eq__, "in": lambda v, values: v in values, "<": np.less, "<=": np.less_equal}
HOLDS |= {">": np.greater, ">=": np.greater_equal}


def test_it_equals_predict_and_gives_null_only_at_a_missing_value(database):
    seen = Counter()
    thresholds = [0, 0.1, 0.7, 1 / 3, 2]

    @settings(max_examples=50 if database is in_duckdb else 120)
    @given(seeds)
    def check(seed):
        rng = np.random.default_rng(seed)
        table = random_table(rng, thresholds, deepest=4)
        numbers, texts = [*thresholds, *np.nextafter(thresholds[1:], 9).tolist(), -1, 3, None], [*"pqrs", "new", None]
        rows = [
            {name: (values := numbers if name in "uv" else texts)[rng.integers(len(values))] for name in "uvcd"}
            for _ in range(40)
        ]
        is_null = [table.fallback and meets_a_missing_value(table, row) for row in rows]
        expected = [None if null else str(label) for null, label in zip(is_null, table.predict(rows).tolist())]
        types = {"u": DOUBLE, "v": DOUBLE, "c": "TEXT", "d": "TEXT"}
        assert database(export(table, "sql"), types, [list(row.values()) for row in rows]) == expected
        seen.update(traits(table))
        seen["missing"] += any(is_null)
        seen["unseen"] += table.fallback and any(found[0].fallback for found in table.match(rows))
        seen["no answer"] += "-1" in expected

    check()
    kinds = ["set", "strict", "tested again", "dead path", "missing", "unseen", "no answer"]
    assert min(seen[kind] for kind in kinds) >= 5, seen


@settings(max_examples=30)
@given(coursework_cases)
def test_a_coursework_table_gives_minus_one_too(case):
    for run in (run_case(case, "construct_tree"), run_case(case, "tree_fit")):
        if not isinstance(run.outcome, CourseworkError):
            rows = np.vstack((case.ds, case.ds[::-1] + 1)).tolist()
            found = in_sqlite(export(run.table, "sql"), {column.name: "REAL" for column in run.table.columns}, rows)
            assert list(map(float, found)) == run.table.predict(rows).tolist()


def test_the_text_of_a_small_table():
    table = fit({"sky": ["sun", "sun", "fog"], "size": [0.1, 4, 0.1]}, list("abb"), "id3")
    number = 'CAST("size" AS DOUBLE PRECISION)'
    assert export(table, "sql").splitlines() == [
        "CASE",
        """  WHEN CAST("sky" AS VARCHAR) = 'sky' THEN NULL""",
        """  WHEN CAST("size" AS VARCHAR) = 'size' THEN NULL""",
        """  WHEN LOWER(TRIM(CAST("sky" AS VARCHAR))) NOT IN """
        "('fog', 'sun', '', '?', 'na', 'n/a', 'nan', 'null') THEN 'b'",
        """  WHEN "sky" = 'fog' THEN 'b'""",
        f"""  WHEN "sky" = 'sun' AND ({number} = 'NaN' OR {number} <> "size" AND "size" + 0 <> "size") THEN NULL""",
        """  WHEN "sky" = 'sun' AND "size" + 0 <= COALESCE(0.1, "size") THEN 'a'""",
        """  WHEN "sky" = 'sun' AND "size" + 0 > COALESCE(0.1, "size") THEN 'b'""",
        "END",
    ]


def test_sqlite_reads_every_threshold_exactly():
    values = np.random.default_rng(0).random(1500) * 10.0 ** np.repeat([-9, 0, 20], 500)
    database = sqlite3.connect(":memory:")
    for value in [*values.tolist(), *np.nextafter(values, np.inf).tolist(), 2e-9, 16777217.0, -np.inf, np.inf]:
        assert database.execute(f"SELECT {literal(value)}").fetchone() == (value,)


def test_after_sqlites_import_every_column_is_text():
    table = fit({"age": [5, 9, 10, 30]}, list("aabb"))
    values = ["5", "9", "10", "30", "9.0", "1e2", "", "?", "NA", "85%"]
    assert answers(in_sqlite, table, "TEXT", values) == [*"aabbab", None, None, None, None]
    table = fit({"code": [1, 2, 2, 2**60 + 1]}, list("abbc"), "id3", categorical="code")
    values = ["1", "1.0", "2", "7", str(2**60 + 1), str(2**60), ""]
    assert answers(in_sqlite, table, "TEXT", values) == [*"aabbcb", None]


def test_a_missing_marker_or_another_spelling_is_not_taken_for_an_unseen_category(database):
    table = fit({"sky": ["Sun", "fog", "fog", "Été"]}, list("abbc"), "id3")
    values = ["Sun", "Été", "hail", "", "?", "NA", " Sun", "SUN"]
    assert answers(database, table, "TEXT", values) == [*"acb", None, None, None, None, None]


def test_a_category_without_a_branch_falls_back_whatever_it_resembles(database):
    column = Column("x", "categorical", ("AA", "aa", "NA", "É"))
    paths = [Path((Condition("x", "=", "AA"),), "a", (1, 0)), Path((Condition("x", "=", "É"),), "b", (0, 2))]
    assert answers(database, PathTable.from_paths(paths, [column], "ab"), "TEXT", column.categories) == list("abbb")


def test_the_training_files_own_markers_are_missing(database):
    table = replace(cut("<= >", 2), reading=Reading(missing=("-999",)))
    for kind in ("INTEGER", DOUBLE):
        assert answers(database, table, kind, [-999, -998]) == [None, "a"]
    table = replace(fit(["p", "q"], list("ab"), "id3"), reading=Reading(missing=("Unknown",)))
    assert answers(database, table, "TEXT", ["Unknown", "q", "new"]) == [None, "b", "a"]


def test_nan_is_missing_and_infinity_is_a_number(database):
    values = [1.0, 3.0, float("nan"), float("inf"), float("-inf"), None]
    assert answers(database, cut("<= >", 2), DOUBLE, values) == ["a", "b", None, "b", "a", None]


@pytest.mark.parametrize("operators", ["<= >", "< >="])
def test_each_type_of_number_is_compared_as_predict_compares_it(database, operators):
    for threshold in [0.1, -0.7, 2.5, 123456.7, 1 / 3, 0.1 + 0.2, 2.0**24 + 1, 3e-9]:
        table, short = cut(operators, threshold), np.float32(threshold)
        near = {
            DOUBLE: np.array([threshold, short, np.nextafter(threshold, 9e9), np.nextafter(threshold, -9e9)]),
            "INTEGER": np.array([int(threshold) - 1, int(threshold), int(threshold) + 1]),
            "DECIMAL(18, 1)": np.round([threshold - 0.1, threshold, threshold + 0.1], 1),
        }
        if database is not in_sqlite:  # its REAL has 8 bytes
            near["REAL"] = np.array(
                [short, np.nextafter(short, np.float32(9e9)), np.nextafter(short, np.float32(-9e9))]
            )
        for kind, values in near.items():
            assert answers(database, table, kind, values.tolist()) == table.predict(values).tolist(), (threshold, kind)


@pytest.mark.parametrize(("operators", "at_the_moment"), [("<= >", "a"), ("< >=", "b")])
@pytest.mark.parametrize("moment", ["2024-01-20 00:00:00", "2024-01-20 10:30:00", "2024-01-20 00:00:10.500"])
def test_a_moment_in_any_iso_spelling(database, operators, at_the_moment, moment):
    table = cut(operators, (datetime.fromisoformat(moment) - datetime(1970, 1, 1)).total_seconds(), "date")
    with_t, zeros = moment.replace(" ", "T"), "0000" if "." in moment else ".0000000"
    same = [moment, with_t, f"{with_t}Z", f"{with_t}+00:00", moment + zeros, moment.removesuffix(":00")]
    same.append(moment.removesuffix(" 00:00:00"))
    expected = [at_the_moment] * len(same) + ["a", "b"]
    for kind in ("TEXT", "TIMESTAMP"):
        assert answers(database, table, kind, [*same, "2024-01-19T23:59:59", "2024-01-20T10:30:00.001"]) == expected
    assert answers(database, table, "DATE", ["2024-01-19", "2024-01-21", None]) == ["a", "b", None]
    others = ["20/01/2024", "", "2024-01-20 9:30", "2024-01-20T01:00:00+02:00", "1705708800"]
    assert answers(database, table, "TEXT", others) == [None] * 5


def test_truth_values_of_any_type(database):
    table = fit({"windy": [True, False, False]}, list("abb"), "id3")
    for kind, values in {
        "BOOLEAN": [True, False],
        "INTEGER": [1, 0],
        "REAL": [1, 0],
        "TEXT": ["True", "FALSE"],
    }.items():
        assert answers(database, table, kind, [*values, None]) == ["a", "b", None]
    assert answers(database, table, "TEXT", ["maybe", ""]) == ["b", None]


def test_odd_names_stay_text(database):
    table = fit(ODD_NAMES, ODD_NAMES, "id3", feature_names=['the "odd"; -- $'])
    assert answers(database, table, "TEXT", ODD_NAMES) == ODD_NAMES
    with pytest.raises(InputError, match="NUL"):
        export(fit(["a\0", "b"], [0, 1], "id3"), "sql")


NAMED_AS_A_VALUE = [
    (fit({"smoker": ["smoker", "never"]}, list("ab"), "id3"), "TEXT", ["smoker", "never"]),
    (cut("<= >", 1, name="1"), "INTEGER", [1, 2]),
]
OF_EACH_KIND = [
    cut("<= >", 1),
    cut("<= >", 0, "date"),
    fit(["p", "q"], list("ab"), "id3"),
    fit([True, False], list("ab"), "id3"),
    fit([date(2024, 1, 1), date(2024, 1, 2)], list("ab"), "id3", categorical=0),
    *(table for table, _, _ in NAMED_AS_A_VALUE),
]


@pytest.mark.parametrize(("table", "kind", "values"), NAMED_AS_A_VALUE)
def test_a_value_may_equal_its_columns_name(table, kind, values):
    assert answers(in_sqlite, table, kind, values) == answers(in_duckdb, table, kind, values) == ["a", "b"]


@pytest.mark.parametrize("table", OF_EACH_KIND)
def test_an_absent_column_gives_no_label(database, table):
    arguments = export(table, "sql"), {"other": "TEXT"}, [["p"]]
    if database is in_sqlite:
        assert database(*arguments) == [None]
    else:
        pytest.raises(Refusal, database, *arguments)


@pytest.mark.slow
@needs(databases.HAS_MARIADB, "MariaDB")
def test_mariadb_refuses_it_rather_than_read_names_as_text():
    with databases.mariadb() as database:
        assert database("'works'", {"x": "TEXT"}, [["p"]]) == ["works"]
        for table in OF_EACH_KIND:
            for setting in ("SET sql_mode = DEFAULT", "SET sql_mode = ANSI_QUOTES"):
                with pytest.raises(Refusal, match="SQL syntax"):
                    database(export(table, "sql"), {table.columns[0].name: "TEXT"}, [["p"]], setting)
