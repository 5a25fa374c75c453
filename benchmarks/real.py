"""python -m benchmarks.real FOLDER [FOLDER ...]: `fit` beside scikit-learn on each data file, from a Dataset."""

from __future__ import annotations

import argparse
import warnings
from functools import partial
from pathlib import Path
from statistics import fmean, geometric_mean
from typing import Any

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

import pathtree
from pathtree.learn.evaluation import stratified_folds

from .fitting import scikit_learn
from .timing import compared, heading, row, side_by_side

_SECONDS_FOR_A_FILE = 0.7


def data_sets(folders: list[Path]) -> dict[str, pathtree.Dataset]:
    paths = [path for folder in folders for path in sorted(folder.iterdir())]
    found = {path.stem: pathtree.read_data(path) for path in paths if path.suffix in (".arff", ".csv", ".xlsx")}
    return {name: data.take(np.flatnonzero(data.labels >= 0)) for name, data in found.items()}


def matrices(data: pathtree.Dataset) -> list[Any]:
    """What scikit-learn can take, ready made: categories as OneHotEncoder and as OrdinalEncoder code them."""
    one_hot, coded = [], []
    for column, values in zip(data.columns, data.values):
        coded.append(np.where(values < 0, np.nan, values) if column.is_categorical else values)
        one_hot += [values == code for code in range(len(column.categories))] if column.is_categorical else [values]
    return [np.array(columns, np.float32).T for columns in (one_hot, coded)]


def default_tree(X: Any, y: Any) -> DecisionTreeClassifier:
    return DecisionTreeClassifier(random_state=0).fit(X, y)


def tuned_tree(X: Any, y: Any) -> GridSearchCV:
    grid = {"ccp_alpha": [0, *np.geomspace(1e-4, 0.1, 9)]}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of classes with fewer rows than there are folds
        return GridSearchCV(DecisionTreeClassifier(random_state=0), grid, cv=min(10, np.bincount(y).max())).fit(X, y)


def speed(sets: dict[str, pathtree.Dataset], title: str, peer: Any, **settings: Any) -> None:
    """The peer's time is that of its quicker matrix."""
    heading(title, "data", "rows x columns", "pathtree", "scikit-learn", "ratio")
    ratios = []
    for name, data in sets.items():
        one_hot, coded = matrices(data)
        inputs = [coded] if peer is tuned_tree or one_hot.shape == coded.shape else [coded, one_hot]
        peers = [partial(peer, X, data.labels) for X in inputs]
        (ours, *theirs), _ = side_by_side(partial(pathtree.fit, data, **settings), *peers, seconds=_SECONDS_FOR_A_FILE)
        ratios.append(min(theirs) / ours)
        row(name, f"{len(data):,} x {len(data.columns)}", *compared([ours, min(theirs)]))
    print(f"\nGeometric mean {geometric_mean(ratios):.2f}x over {len(ratios)}; lowest {min(ratios):.2f}x.")


def accuracy(sets: dict[str, pathtree.Dataset]) -> None:
    ratios = "cart's paths / c45's, in the folds", "on all the rows"
    heading("Held-out accuracy, 5 folds twice", "data", "cart", "c45", "scikit-learn", *ratios)
    lines = []
    for name, data in sets.items():
        X, right, paths = matrices(data)[0], np.zeros(3), np.zeros(2)
        for folds in (stratified_folds(data.labels, 5, seed) for seed in (0, 1)):
            for train, test in ((np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(5)):
                tables = [pathtree.fit(data.take(train), algorithm=algorithm) for algorithm in ("cart", "c45")]
                answers = [table.predict_codes(data.take(test)) for table in tables]
                answers.append(default_tree(X[train], data.labels[train]).predict(X[test]))
                right += [(answer == data.labels[test]).sum() for answer in answers]
                paths += [len(table) for table in tables]
        on_all = len(pathtree.fit(data, algorithm="cart")) / len(pathtree.fit(data))
        lines.append([*(right / (2 * len(data))), paths[0] / paths[1], on_all])
        row(name, *(f"{figure:.3f}" for figure in lines[-1]))
    columns = list(zip(*lines))
    row("**mean**", *(f"**{mean:.3f}**" for mean in [*map(fmean, columns[:3]), *map(geometric_mean, columns[3:])]))


SECTIONS = {
    "c45": partial(speed, title="Default fit", peer=scikit_learn),
    "unpruned": partial(speed, title="Unpruned cart", peer=default_tree, algorithm="cart", prune=False),
    "cart": partial(speed, title="cart beside GridSearchCV", peer=tuned_tree, algorithm="cart"),
    "accuracy": accuracy,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", metavar="FOLDER", nargs="+", type=Path, help="of .arff, .csv or .xlsx files")
    parser.add_argument("--only", nargs="+", choices=list(SECTIONS), default=list(SECTIONS))
    arguments = parser.parse_args()
    found = data_sets(arguments.folders)
    for section in arguments.only:
        SECTIONS[section](found)
