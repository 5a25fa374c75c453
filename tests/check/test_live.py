"""Trees that the real programs print are read, are right, and predict as their makers do."""

import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import pathtree

from ..support import SHARED, WEKA, needs, needs_shared, needs_weka

WORDS = ["<0", "0<=X<2", ">=2", "new car", "radio/tv", "type 1"]


def seeded(seed, kinds, rows=150, holes=0.0):
    """Columns of words (c), whole numbers (i) and long fractions (f), and labels that partly follow them."""
    rng, columns, signal = np.random.default_rng(seed), {}, 0
    for index, kind in enumerate(kinds):
        values = rng.integers(0, 3 + index % 4 if kind == "c" else 40, rows) if kind != "f" else rng.normal(size=rows)
        signal = signal + np.sin(values * (1 + index) / values.std())
        cells = [WORDS[value] for value in values] if kind == "c" else (values - 5).tolist()
        columns[f"col {index}"] = [None if rng.random() < holes else cell for cell in cells]
    names = ["no", "yes", "18 to 25"][: 2 + seed % 2]
    ranks = (signal + rng.normal(size=rows) / 2).argsort().argsort()
    return columns, [names[rank * len(names) // rows] for rank in ranks]


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def loaded(text, folder):
    (folder / "tree.txt").write_text(text, "utf-8")
    return pathtree.load(folder / "tree.txt")


def weka(learner, flags, columns, labels, folder):
    """Weka's report, and its label for each row."""

    def kind(cells):
        is_text = any(isinstance(cell, str) for cell in cells)
        return f"{{{','.join(map(repr, WORDS))}}}" if is_text else "numeric"

    classes = sorted(set(labels))
    lines = ["@relation seeded", *(f"@attribute {name!r} {kind(cells)}" for name, cells in columns.items())]
    lines += [f"@attribute class {{{','.join(map(repr, classes))}}}", "@data"]
    lines += [",".join("?" if cell is None else repr(cell) for cell in row) for row in zip(*columns.values(), labels)]
    path = folder / "data.arff"
    path.write_text("\n".join(lines))
    command = ["java", "-cp", WEKA, f"weka.classifiers.trees.{learner}", *flags, "-t", path]
    rows = [line for line in output_of(*command, "-T", path, "-p", "0").splitlines() if line.count(":") == 2]
    return output_of(*command, "-no-cv"), [classes[int(row.split(":")[1].split()[-1]) - 1] for row in rows]


@pytest.mark.slow
@needs_weka
@pytest.mark.parametrize("seed", range(4))
def test_weka_id3(seed, tmp_path):
    columns, labels = seeded(seed, "cccc")
    text, predicted = weka("Id3", [], columns, labels, tmp_path)
    assert ": null" in text
    assert pathtree.check(text, columns, labels).findings == ()
    assert loaded(text, tmp_path).predict(columns).tolist() == predicted


@pytest.mark.slow
@needs_weka
@pytest.mark.parametrize("seed", range(12))
def test_weka_j48(seed, tmp_path):
    holes = 0.1 * (seed % 4 == 3)
    columns, labels = seeded(seed, "cifcfi", 400, holes)
    flags, settings = [
        ([], {}),
        (["-U"], {"prune": False}),
        (["-C", "0.1", "-M", "4"], {"confidence": 0.1, "min_leaf": 4}),
    ][seed % 3]
    text, predicted = weka("J48", flags, columns, labels, tmp_path)
    report = pathtree.check(text, pathtree.read_data(tmp_path / "data.arff"), algorithm="c45", **settings)
    assert report.findings == () and report.nodes > 10
    assert report.accuracy == np.mean(np.array(predicted) == labels)
    # A threshold is a value of the data, so its row may fall on the other side once it is rounded.
    table = loaded(text, tmp_path)
    cuts = {(test.column, test.value) for path in table for test in path.conditions if test.operator == "<="}
    is_clear = [
        all(
            cell is not None and (isinstance(cell, str | int) or (name, round(cell, 6)) not in cuts)
            for name, cell in zip(columns, row)
        )
        for row in zip(*columns.values())
    ]
    assert sum(is_clear) > 150
    assert table.predict(columns)[is_clear].tolist() == np.array(predicted)[is_clear].tolist()


@pytest.mark.slow
@needs(shutil.which("Rscript"), "R with rpart")
@pytest.mark.parametrize("seed", range(8))
def test_rpart(seed, tmp_path):
    columns, labels = seeded(seed, "cifcfi", 300)
    columns = {"a<=b" if name == "col 0" else name: cells for name, cells in columns.items()}
    columns["flag"] = [label == "no" and row % 3 > 0 for row, label in enumerate(labels)]
    rows = [[*columns, "class"], *zip(*columns.values(), labels)]
    (tmp_path / "data.csv").write_text(
        "".join(",".join(map(str, row)).replace("True", "TRUE").replace("False", "FALSE") + "\n" for row in rows)
    )
    control, settings = [
        ("", {"min_leaf": 7, "pruned": True}),
        (", minsplit = 2, minbucket = 1, cp = -1", {}),
        (", minsplit = 2, minbucket = 1, parms = list(split = 'information')", {"criterion": "gain", "pruned": True}),
    ][seed % 3]
    script = (
        "d <- read.csv(commandArgs(TRUE)[1], check.names = FALSE, stringsAsFactors = TRUE); "
        f"fit <- rpart::rpart(class ~ ., d, method = 'class'{control}); print(fit); "
        "cat('Predicted', as.character(predict(fit, d, type = 'class')), sep = '\\t')"
    )
    text = output_of("Rscript", "-e", script, tmp_path / "data.csv")
    report = pathtree.check(text, pathtree.read_data(tmp_path / "data.csv"), algorithm="cart", **settings)
    assert report.findings == () and report.nodes > 6
    assert loaded(text, tmp_path).predict(columns).tolist() == text.split("\t")[1:]


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 24))])
def test_scikit_learn(seed, tmp_path):
    from sklearn.tree import DecisionTreeClassifier, export_text

    columns, labels = seeded(seed, "ifff")
    X = np.column_stack(list(columns.values())) * [1, 1, 0.1, 0.01]
    theirs, ours = [
        ({}, {}),
        ({"criterion": "entropy", "max_depth": 4}, {"criterion": "gain", "max_depth": 4}),
        ({"min_samples_leaf": 3}, {"min_leaf": 3}),
    ][seed % 3]
    model = DecisionTreeClassifier(random_state=seed, **theirs).fit(X, labels)
    text = export_text(model, max_depth=99, show_weights=seed % 2 == 0, spacing=1 + seed % 4)
    assert pathtree.check(text, X, labels, "cart", **ours).findings == ()
    assert pathtree.check(loaded(text, tmp_path), X, labels, "cart", **ours).right
    precise = loaded(export_text(model, max_depth=99, decimals=9, feature_names=list(columns)), tmp_path)
    assert precise.predict(dict(zip(columns, X.T))).tolist() == model.predict(X).tolist()
    as_printed = replace(loaded(text, tmp_path), origin=None)  # so the allowance for rounding was needed
    assert not pathtree.check(as_printed, X, labels, "cart", **ours).right


SAMPLES = {"j48": {"algorithm": "c45"}, "sklearn": {"algorithm": "cart"}}
SAMPLES |= dict.fromkeys(["rpart", "fitctree"], {"algorithm": "cart", "pruned": True})


@needs_shared
@pytest.mark.parametrize("path", sorted((SHARED / "trees").glob("*.txt")), ids=lambda path: path.stem)
def test_recorded_samples(path):
    name, _, maker = path.stem.rpartition(".")
    settings = next((given for word, given in SAMPLES.items() if word in maker), {})
    report = pathtree.check(path, pathtree.read_data(SHARED / "data" / f"{name}.arff"), **settings)
    assert [finding.kind for finding in report.findings] == (["split"] if "wrong" in maker else [])
