"""The one rule for finding a table's columns in data: by name where both have names, and otherwise by position."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from math import comb

from ..errors import InputError
from ..phrases import counted, listing
from .columns import counts_from_zero, default_names
from .reading import Reading
from .spelling import folded

_MOST_ARRANGEMENTS = 1000

# The positions of a table's columns in a file, and that of the labels if the file has them.
Arrangement = tuple[tuple[int, ...], int | None]


def match_names(wanted: Sequence[str], names: Sequence[str]) -> list[int | None]:
    """The position of each wanted name, or None. The same spelling comes first, then another letter case or spacing.

    >>> match_names(["Wind", "sky", "day"], ["SKY", "wind", "Wind"])
    [2, 0, None]
    """
    exact = {name: index for index, name in enumerate(names)}
    found = [exact.get(name) for name in wanted]
    if None not in found:
        return found
    taken = set(found)
    alike: dict[str, list[int]] = {}
    for index, name in enumerate(names):
        if index not in taken:
            alike.setdefault(folded(name), []).append(index)
    claimed: dict[int, str] = {}
    for place, name in enumerate(wanted):
        if found[place] is None and (fitting := alike.get(folded(name))):
            if len(fitting) > 1:
                raise InputError(f"The column {name!r} could be any of {listing(names[i] for i in fitting)}.")
            if claimed.setdefault(fitting[0], name) != name:
                raise InputError(f"The column {names[fitting[0]]!r} could be {claimed[fitting[0]]!r} or {name!r}.")
            found[place] = fitting[0]
    return found


def names_for_partial(wanted: Sequence[str], width: int) -> list[str]:
    """A tree that was read from text does not know the order of its columns, so only x0, x1... can meet bare data."""
    names = default_names(width)
    if None in match_names(wanted, names):
        raise InputError(f"The tree tests {listing(wanted)} by name, so the data needs a header that names them.")
    return names


def by_name(wanted: Sequence[str], names: Sequence[str] | None, named: bool, open_ended: bool) -> list[int] | None:
    """The positions of a table's columns among the data's `names`, or None where they must go by position."""
    if names is None or open_ended and counts_from_zero(names) and not counts_from_zero(wanted):
        return None
    found = match_names(wanted, names)
    if None in found and named:
        absent = [name for name, index in zip(wanted, found) if index is None]
        raise InputError(f"The data has no column {listing(absent)}. It has: {listing(names)}.")
    if None in found and set(names) == set(map(str, range(len(wanted)))):  # pandas' own labels, in any order
        return [names.index(str(label)) for label in range(len(wanted))]
    return None if None in found else [index for index in found if index is not None]


def by_position(
    wanted: Sequence[str],
    width: int,
    open_ended: bool,
    reading: Reading,
    holds_classes: Callable[[int], bool] | None = None,
    label: int | None = None,
) -> Arrangement:
    """Where a table's columns stand among `width` columns without names. It stops if that could be answered two ways.

    A file may hold labels and columns that training ignored: `holds_classes` says whether a column could be the labels,
    and `label` is the one that is known to be. Without `holds_classes`, only the table's own columns are expected.
    """
    needed = len(wanted)
    others = [index for index in range(width) if index != label]
    if len(others) == needed:
        return tuple(others), label
    has_layout = holds_classes is not None and len(reading.places) == needed and reading.width > 0
    if open_ended and len(others) > needed and not has_layout:
        is_labelled = label is None and holds_classes is not None and holds_classes(width - 1)
        return tuple(others[:needed]), width - 1 if is_labelled else label
    if holds_classes is None:
        raise InputError(f"The table has {needed} columns, but the data has {width}.")

    def fits(places: tuple[int, ...], target: int | None) -> bool:
        return target == label if label is not None else target is None or holds_classes(target)

    if has_layout and width == reading.width and fits(reading.places, reading.target_place):
        return reading.places, reading.target_place
    arrangements = [*(_with_columns_left_out(reading, width) if has_layout else _as_named(wanted, width, fits))]
    if width == needed + 1:
        arrangements.append((tuple(range(needed)), needed))
    fitting = {places: target for places, target in arrangements if fits(places, target)}
    if len(fitting) == 1:
        return fitting.popitem()
    ways = " or ".join(f"at {', '.join(map(str, places))}" for places in sorted(fitting)[:2])
    raise InputError(
        f"The model has {counted(needed, 'column')} ({listing(wanted)}) and the file has {width}, "
        + (f"so they could be {ways}, counting from 0. " if fitting else "and they cannot be matched. ")
        + "Name any column of labels with --target, and other columns with --ignore."
    )


def _with_columns_left_out(reading: Reading, width: int) -> Iterator[Arrangement]:
    """The training file's columns, less any choice of the labels and the ignored ones that leaves `width`."""
    left_out = reading.width - width
    if 0 < left_out < _MOST_ARRANGEMENTS and comb(reading.width - len(reading.places), left_out) <= _MOST_ARRANGEMENTS:
        spare = sorted(set(range(reading.width)) - set(reading.places))
        for gone in combinations(spare, left_out):
            moved = {old: new for new, old in enumerate(old for old in range(reading.width) if old not in gone)}
            yield tuple(moved[place] for place in reading.places), moved.get(reading.target_place)


def _as_named(
    wanted: Sequence[str], width: int, fits: Callable[[tuple[int, ...], int | None], bool]
) -> Iterator[Arrangement]:
    """A model that has no record of its file still shows, by names such as x1 and x3, where its columns stood."""
    places = tuple(index for index in match_names(wanted, default_names(width)) if index is not None)
    if len(places) == len(wanted) and places != tuple(range(len(wanted))):
        spare = [index for index in range(width) if index not in places]
        yield places, next((index for index in reversed(spare) if fits(places, index)), None)
