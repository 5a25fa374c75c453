"""Folders with a file for each student: their own data, and their feedback."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ..errors import InputError
from ..phrases import listing
from .disk import suffix_of

# Question sheets may lie beside the data, so only these count. Plain text could be either, so it comes last.
_DATA_SUFFIXES = (".csv", ".tsv", ".tab", ".data", ".dat", ".xlsx", ".xlsm", ".arff", ".mat")


def stem_of(path: str) -> str:
    name = os.path.basename(os.path.abspath(path))
    return name if os.path.isdir(path) else os.path.splitext(name)[0]


class DataFolder:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        names = sorted(name for name in os.listdir(folder) if suffix_of(name) in (*_DATA_SUFFIXES, ".txt"))
        self.paths = [os.path.join(folder, name) for name in names]
        self._by_stem: dict[str, list[str]] = {}
        for path in self.paths:
            self._by_stem.setdefault(stem_of(path).casefold(), []).append(path)

    def without_trees(self, trees: list[str]) -> list[str]:
        """The stems of the data files that none of these trees is for."""
        answered = {stem_of(tree).casefold() for tree in trees}
        stems = dict.fromkeys(stem_of(path) for path in self.paths if suffix_of(path) in _DATA_SUFFIXES)
        return [stem for stem in stems if stem.casefold() not in answered]

    def path_for(self, tree: str) -> str:
        """The data file with the tree's stem, letter case aside."""
        stem = stem_of(tree)
        found = [path for path in self._by_stem.get(stem.casefold(), ()) if not os.path.samefile(path, tree)]
        found = [path for path in found if stem_of(path) == stem] or found
        found = [path for path in found if suffix_of(path) in _DATA_SUFFIXES] or found
        if not found:
            raise InputError(f"{self._folder} has no data file with the stem {stem!r}, such as {stem}.csv.")
        if len(found) > 1:
            raise InputError(f"{self._folder} has several data files with this stem: {listing(found)}. Keep one.")
        return found[0]


def feedback_paths(folder: str, trees: Sequence[str], inputs: Sequence[str]) -> list[str]:
    """A Markdown file for each tree, named by its stem. Where stems repeat, all are named by their paths."""
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise InputError(f"{folder} is a file, so it cannot hold the feedback.")
    names = list(map(stem_of, trees))
    places = list(map(os.path.abspath, trees))
    if len(set(map(str.casefold, names))) < len(set(places)):
        start = os.path.commonpath(places)
        names = [os.path.relpath(place, start).replace(os.sep, "-") for place in places]
    if len(set(map(str.casefold, names))) < len(set(places)):
        raise InputError("Two trees' names are too alike for each to get a feedback file. Rename one.")
    paths = [os.path.join(folder, f"{name}.md") for name in names]
    for path in set(map(os.path.realpath, paths)).intersection(map(os.path.realpath, inputs)):
        raise InputError(f"{path} is also an input, and would be lost. Choose another folder for the feedback.")
    return paths
