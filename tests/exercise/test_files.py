import csv
import io
import random
import re
import shlex
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

import pathtree
from pathtree import InputError
from pathtree.exercising.exercise import write_exercises
from pathtree.exercising.making import exercises
from pathtree.files.new_folder import fill_folder

from ..check import plain
from ..support import needs
from .promises import lecturers_csv, rows_in

ODD = ["=1+1", "@SUM(A1)", "a, b: {c}", '<script>"x"</script>', "50% & $5_#", "\\input{x}", "naïve 雨", "two\nlines"]


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }


def write_random_csv(values_by_name, rows=80):
    rng = random.Random(0)
    with open("own.csv", "w", newline="", encoding="utf-8") as file:
        body = ([rng.choice(values) for values in values_by_name.values()] for _ in range(rows))
        csv.writer(file).writerows([list(values_by_name), *body])


def marks_its_own_solutions(run, outcome):
    """By the command that was printed, whose flags are returned."""
    assert outcome.status == 0, outcome.err
    _, _, questions, _, *flags = shlex.split(outcome.out.splitlines()[-1])
    marked = run("check", questions, f"{Path(questions).parent}/solutions/*.txt", *flags)
    assert marked.status == 0, marked
    return " ".join(flags)


def test_from_exercise_to_a_gradebook(run):
    outcome = run("exercise", "--count", 4, "--criterion", "gain-ratio", "-o", "week 3")
    assert outcome == (
        0,
        "Wrote 4 exercises, with 4 different trees, to week 3. Hand out questions/ and keep solutions/.\n"
        "With the answers saved as answers/01.txt and so on, this marks them:\n"
        "  pathtree check 'week 3/questions' answers/*.txt --criterion gain_ratio\n",
        "",
    )
    kinds = ["questions/0{}.csv", "questions/0{}.md", "solutions/0{}.txt", "solutions/0{}.md"]
    assert set(files_in("week 3")) == {kind.format(number) for kind in kinds for number in range(1, 5)}
    Path("answers").mkdir()
    mistakes = [None, "unweighted", "lowest", "column-order"]
    for number, mistake in enumerate(mistakes, 1):
        rows = rows_in(Path(f"week 3/questions/0{number}.csv").read_text())
        tree = plain.grow(rows, replace(plain.Rules("id3", "gain_ratio"), mistake=mistake), random.Random(0))
        Path(f"answers/0{number}.txt").write_text(plain.text(tree))
    marked = run(*shlex.split(outcome.out.splitlines()[-1])[1:], "--format", "csv")
    grades = list(csv.DictReader(io.StringIO(marked.out)))
    assert [grade["verdict"] for grade in grades] == ["right", "wrong", "wrong", "wrong"]
    assert all(mistake in grade["causes"] for mistake, grade in zip(mistakes[1:], grades[1:]))


@pytest.mark.parametrize(("format", "suffix"), [("latex", "tex"), ("html", "html")])
def test_the_same_seed_gives_the_same_files_as_python_does(run, format, suffix):
    assert run("exercise", "--count", 1, "--seed", 3, "--rows", 10, "--format", format, "-o", "a/b").status == 0
    (made,) = exercises(seed=3, rows=10)
    texts = {
        "questions/01.csv": made.csv,
        f"questions/01.{suffix}": made.sheet(format),
        "solutions/01.txt": pathtree.export(made.solution, "tree"),
        f"solutions/01.{suffix}": made.worked_solution(format),
    }
    assert files_in("a/b") == {name: text.encode() for name, text in texts.items()}


@pytest.mark.parametrize(
    ("values", "given", "printed"),
    [
        (["1", "2", "3"], [], ""),
        (["1", "2", "3"], ["--categorical", "it"], "--categorical it"),
        (["007", "07", "7"], ["--categorical", "it"], "--categorical it"),
        (["1", "2", "many"], ["--categorical", "it"], "--categorical it"),
        (["2024-01-01", "2024-02-01"], ["--categorical", "it"], "--categorical it"),
        (["01/02/2024", "03/02/2024", "01/03/2024"], ["--dates", "dmy"], ""),
        (["1,5", "2,125", "3,25"], ["--decimal", ","], ""),
        (["AA", "Aa", "aa"], ["--keep-case", "it"], "--keep-case it"),
        (["true", "false"], [], ""),
        (["p", "q", "r", "-999"], ["--missing", "-999"], ""),
        (ODD[:4], [], ""),
        (ODD[4:], ["--algorithm", "cart"], "--algorithm cart"),
    ],
)
def test_check_reads_a_question_as_the_data_of_its_solution(run, values, given, printed):
    write_random_csv({"a": "pq", "it": values, "b": "rst", "c": "uv", "class": ["yes", "no"]})
    assert marks_its_own_solutions(run, run("exercise", "own.csv", "--count", 3, "-o", "out", *given)) == printed
    assert f"pathtree check questions answers/*.txt {printed}".strip() + "\n" in Path("out/questions/01.md").read_text(
        "utf-8"
    )


def test_flags_give_odd_names_by_position_and_ask_for_a_header_that_looks_like_data(run):
    write_random_csv({"7": "123", "it's, odd": "123", "8": "12", "9": "01"})
    outcome = run("exercise", "own.csv", "--header", "--categorical", "all", "--count", 2, "-o", "out")
    assert marks_its_own_solutions(run, outcome) == "--header --categorical 7,1,8"


def test_no_cell_is_a_formula(run):
    write_random_csv({"=a": ["=1+1", "@x", "-2+3"], "b": "rst", "c": [-1, -2], "+class()": ["=y", "no"]})
    assert marks_its_own_solutions(run, run("exercise", "own.csv", "--count", 2, "-o", "out")) == ""
    header, *rows = csv.reader(Path("out/questions/01.csv").read_text().splitlines())
    assert header == ["'=a", "b", "c", "'+class()"]
    assert {row[0] for row in rows} <= {"'=1+1", "'@x", "'-2+3"} and {row[2] for row in rows} <= {"-1", "-2"}


def test_values_that_a_file_cannot_hold_are_refused():
    data = exercises()[0].data
    columns = {
        name: [column.categories[code] for code in codes]
        for name, column, codes in zip(data.names, data.columns, data.values)
    }
    columns["water"] = ["?" if value == "daily" else value for value in columns["water"]]
    with pytest.raises(InputError, match="would not read back as they are written in CSV: the values of 'water' would"):
        exercises(columns, y=data.labels)


def test_columns_target_and_missing_values(run):
    Path("own.csv").write_text(text := lecturers_csv(1))
    outcome = run(
        "exercise",
        "own.csv",
        "--target",
        "town",
        "--columns",
        "Band,job",
        "--columns",
        "age",
        "--count",
        2,
        "-o",
        "out",
    )
    assert marks_its_own_solutions(run, outcome) == ""
    assert outcome.err.endswith(f"; left out {text.count('?')} rows with a missing value\n")
    assert Path("out/questions/02.csv").read_text().startswith("age,job,band,town\n")


def test_a_refusal_writes_nothing(run):
    Path("full").mkdir()
    Path("full/.notes").write_text("mine")
    assert run("exercise", "--count", 1, "-o", "full").is_one_clear_error("full is not empty")
    assert run("exercise", "--count", 1, "-o", "weather.csv").is_one_clear_error("weather.csv is not a folder")
    assert run("exercise", "--count", 1, "-o", "").is_one_clear_error("name is empty")
    assert run("exercise", "weather.csv", "--count", 9, "-o", "out").is_one_clear_error("only 2 exercises")
    assert run("exercise", "--ignore", "soil", "--count", 1, "-o", "out").is_one_clear_error("--ignore needs DATA")
    with pytest.raises(InputError, match="Two exercises have the same name"):
        write_exercises(exercises() * 2, "out")
    with pytest.raises(InputError, match="no format 'pdf'. Choose from: markdown, latex, html"):
        write_exercises(exercises(), "out", "pdf")
    assert files_in("full") == {".notes": b"mine"} and not Path("out").exists()


@pytest.mark.parametrize("method", ["write_bytes", "rename"])
@pytest.mark.parametrize("error", [OSError(28, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize("folder", [".", "new/deeper"])
def test_a_failure_leaves_nothing(tmp_path, monkeypatch, method, error, folder):
    real = getattr(Path, method)

    def failing(path, *arguments):
        if "second" in path.parts:
            raise error
        return real(path, *arguments)

    monkeypatch.setattr(Path, method, failing)
    with pytest.raises(type(error)):
        fill_folder(tmp_path / folder, {"first/1": "a", "second/2": "b"})
    assert not list(tmp_path.iterdir())


def test_the_sheet():
    (made,) = exercises()
    text = str(made)
    assert text.startswith(
        "Exercise 01\n===========\n\nGrow the ID3 decision tree that predicts “sprouts” from these 12 rows, which are "
        "also in 01.csv. At each node, take the split with the highest information gain.\n"
    )
    table = re.findall(r"^ *\d+  (.*)", text, re.MULTILINE)
    assert [",".join(line.split()) for line in table] == made.csv.splitlines()[1:]
    assert "A column of categories gives one branch for each value" in text and "at least 0.02" in text
    assert "double quotes" not in text and "numbers" not in text
    assert "shape = long: banana\nshape = round\n    skin = rough: lime\n    skin = smooth: apple\n" in text
    assert not re.search(r"(soil|light|water|season) =", text)
    assert "<h1>Exercise 01</h1>" in made._repr_html_()
    assert repr(made).startswith("<Exercise 01: 12 rows; 4 categorical")
    assert made.check_command("-x") == "pathtree check ./-x/questions answers/*.txt"
    assert made.worked_solution().startswith("# Solution 01: ID3 by gain\n")
    assert made.worked_solution().count("**Leaf") == len(made.solution)


@pytest.mark.parametrize(
    ("columns", "algorithm", "phrases", "tested"),
    [
        ("n,m", "id3", ["numbers (n, m) gives", "whether or not you let", "The gain of"], "weight width"),
        ("n,c", "cart", ["categories (c) gives two branches", "right. The column may", "Gini"], "colour shape weight"),
        ("n,d,c", "id3", ["numbers or dates (n, d)", "double quotes"], "shape weight picked"),
    ],
)
def test_the_sheet_explains_each_kind_of_column_and_its_example_is_a_tree(run, columns, algorithm, phrases, tested):
    days = [f"2024-01-0{day}" for day in range(1, 6)]
    write_random_csv({"n": range(5), "m": range(9), "d": days, "c": ["p", "q", "r:"], "class": "yn"})
    (made,) = exercises("own.csv", columns=columns, algorithm=algorithm)
    assert [phrase for phrase in phrases if phrase not in made.sheet()] == []
    Path("example.txt").write_text(made.sheet().split("```")[1])
    assert [column.name for column in pathtree.load("example.txt").columns] == tested.split()


@pytest.mark.slow
@needs(shutil.which("pdflatex"), "LaTeX")
@pytest.mark.parametrize("given", [[], ["own.csv", "--algorithm", "cart"], ["own.csv", "--criterion", "gain_ratio"]])
def test_the_latex_compiles(run, given):
    write_random_csv({"a_%": ODD[:4], "$b^": ODD[4:], "n#": [1.5, 2, 3], "{class}": ["y&s", "~no"]})
    assert run("exercise", *given, "--count", 1, "--format", "latex", "-o", "out").status == 0
    for folder in ("out/questions", "out/solutions"):
        done = subprocess.run(["pdflatex", "-halt-on-error", "-interaction=batchmode", "01.tex"], cwd=folder)
        assert done.returncode == 0, Path(folder, "01.log").read_text(errors="replace")[-2000:]
