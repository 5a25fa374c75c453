"""Read any data file: as a Dataset to learn from, or as rows for a table that exists."""

from __future__ import annotations

import os
import shlex
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from ..data.cells import Cells, training_column, values_for
from ..data.columns import default_names, value_text
from ..data.dataset import Dataset, kinds_summary
from ..data.frames import Frame
from ..data.matching import Arrangement, by_name, by_position, match_names, names_for_partial
from ..data.reading import Reading
from ..data.spelling import folded
from ..errors import InputError
from ..phrases import counted, first_few, listing
from ..table.table import PathTable
from .delimited import decode, read_delimited
from .disk import STANDARD_INPUT, FilePath, name_of, naming, read_bytes, suffix_of
from .kinds import KindReader, Spellings, Stray
from .sheet import Hints, Names, ReadOptions, Sheet, listed

_FEWEST_ROWS_FOR_AN_ID, _FEWEST_ROWS_TO_DOUBT_A_TARGET = 10, 20
_MAT_OPENINGS = (b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT", b"# Created by Octave", b"Octave-1-", b"\x89HDF")
_OTHER_FORMATS = {".xls": "an old Excel file", ".ods": "an OpenDocument file", ".json": "JSON", ".parquet": "Parquet"}


def read_data(
    path: FilePath,
    target: str | int | None = None,
    categorical: Names | None = None,
    ignore: Names | None = None,
    **options: Any,
) -> Dataset:
    """Read delimited text ("-" for standard input), .xlsx, ARFF or .mat. The target defaults to the last column.

    Columns are given by name, or by position from 0. `options` settle what a file leaves ambiguous, as the flags
    of the same names do: encoding, delimiter, header, skip, decimal, dates, missing, merge_case, keep_case, sheet,
    variables. Whatever is skipped gets a warning.
    """
    file = read_training_file(path, target, ReadOptions(categorical, ignore, **options))
    if file.sheet.cautions:
        warnings.warn(f"{name_of(path)}: {'; '.join(file.sheet.cautions)}.", stacklevel=2)
    return file.data


@dataclass(frozen=True, eq=False)
class TrainingFile:
    """`ids` are the positions in `sheet` of the columns that were left out unasked."""

    data: Dataset
    sheet: Sheet
    ids: list[int]
    summary: str


def read_training_file(
    path: FilePath,
    target: str | int | None,
    options: ReadOptions,
    count_from_one: bool = False,
    content: bytes | None = None,
) -> TrainingFile:
    """With `count_from_one`, columns without names start at x1, as in the coursework. `content` replaces the file's."""
    with naming(path):
        is_name = isinstance(target, str) and not target.lstrip("x").isdecimal()
        as_text = ",".join(map(str, [-1 if target is None else target, *listed(options.categorical)])).split(",")
        hints = Hints(frozenset([folded(str(target))] if is_name else []), as_text=frozenset(map(folded, as_text)))
        sheet = _read_sheet(
            read_bytes(path) if content is None else content, suffix_of(path), options, hints, for_prediction=False
        )
        label, features = _roles(sheet, target, options.ignore, count_from_one and sheet.header is None)
        reader, forced = KindReader(sheet, options, Reading()), sheet.find_all(options.categorical)
        cells = _inferred(reader, sheet, sorted([*features, label]), forced, label)
        ids = [index for index in features if index not in forced and _is_id(cells[index])]
        ids = ids if len(ids) < len(features) else []
        features = [index for index in features if index not in ids]
        if ids:
            names = listing(sheet.names[index] for index in ids)
            sheet.cautions.append(f"left out {names}, in which no value repeats (--categorical keeps such a column)")
        columns, values = zip(*(training_column(sheet.names[index], cells[index]) for index in features))
        classes, labels = training_column(sheet.names[label] if sheet.header else "class", cells[label])
        count = np.count_nonzero(np.bincount(labels + 1)[1:])
        if target is None and not sheet.is_labelled and _FEWEST_ROWS_TO_DOUBT_A_TARGET <= sheet.rows < 2 * count:
            raise InputError(
                f"The last column, {sheet.names[label]!r}, has {count:,} values in {sheet.rows:,} rows, so it is "
                "hardly a column of classes. Name the column of labels with --target."
            )
        keep_case = tuple(features.index(i) for i in sorted(sheet.find_all(options.keep_case)) if i in features)
        reading = replace(reader.reading(), keep_case=keep_case, width=len(sheet.columns), places=tuple(features))
        reading = replace(reading, per_cent=tuple(p for p, index in enumerate(features) if index in reader.per_cent))
        name = "" if path == STANDARD_INPUT else os.path.basename(path)
        data = Dataset(columns, values, classes, labels, bool(sheet.header), replace(reading, target_place=label), name)
        summary = [data.summary(_described(sheet, label)), *sheet.cautions, *sheet.notes]
        return TrainingFile(data, sheet, ids, "; ".join(summary))


def _roles(sheet: Sheet, target: str | int | None, ignore: Names | None, from_one: bool) -> tuple[int, list[int]]:
    """The position of the target, and those of the features."""
    if from_one:
        sheet.names = default_names(len(sheet.columns), first=1)
    label = None if target is None else sheet.find(target)
    if from_one and label is not None:
        sheet.names = [*sheet.names[:label], "class", *sheet.names[label:-1]]
    kept = sorted(set(range(len(sheet.columns))) - sheet.find_all(ignore))
    if not sheet.rows:
        raise InputError("There are no data rows. If the only row is data, give --no-header.")
    if len(kept) < 2:
        raise InputError(
            f"Learning needs a target and another column, but there is only {listing(sheet.names[i] for i in kept)}. "
            "If the separator is misread, give --delimiter."
        )
    if label is None and kept[-1] in sheet.unnamed:
        raise InputError("The last column has no name, so it may not be the target. Give --target and --ignore.")
    if label is not None and label not in kept:
        raise InputError(f"{sheet.names[label]!r} cannot be both the target and ignored.")
    label = kept[-1] if label is None else label
    return label, [index for index in kept if index != label]


def _inferred(reader: KindReader, sheet: Sheet, indexes: list[int], forced: set[int], label: int) -> dict[int, Cells]:
    """The columns' cells, or one error for all the columns that the same flag would settle."""
    cells, errors = {}, {}
    for index in indexes:
        try:
            cells[index] = reader.inferred(index, index in forced, is_target=index == label)
        except (Stray, Spellings) as error:
            errors[index] = error
    if not errors:
        return cells
    advice = errors[min(errors)].advice
    alike = {index: str(error) for index, error in errors.items() if error.advice == advice}
    # A name that a shell or a list of names would misread is given by its position.
    names = ",".join(name if "," not in (name := sheet.names[i]) and name[0] != "-" else str(i) for i in alike)
    raise InputError(f"{first_few([*alike.values()], 5, ' ')} {advice.format(shlex.quote(names))}")


def _is_id(cells: Cells) -> bool:
    """Text that never repeats. A learner would give each row a leaf of its own."""
    rows = len(cells.values)
    if cells.declared or not _FEWEST_ROWS_FOR_AN_ID <= rows <= len(cells.distinct) + 1:
        return False
    return isinstance(cells.distinct[0], str) and len(set(cells.values.tolist())) == rows


def _described(sheet: Sheet, label: int) -> str:
    if sheet.header or sheet.is_labelled:
        return repr(sheet.names[label] if sheet.header else "class")
    place = "the last column" if label == len(sheet.names) - 1 else f"column {label} from 0"
    return f"{sheet.names[label]!r}, {place}"


@dataclass(frozen=True, eq=False)
class Rows:
    """A file's rows in a table's own columns, and its labels if it has them."""

    frame: Frame
    labels: Cells | None
    summary: str


def read_for(table: PathTable, path: FilePath, **options: Any) -> Frame:
    """A file's rows for `table.predict`, read as the predict command reads them. `options` are `read_data`'s."""
    target = options.pop("target", None)
    return read_rows(path, table, ReadOptions(**options), target).frame


def read_rows(path: FilePath, table: PathTable, options: ReadOptions, target: str | int | None = None) -> Rows:
    """Match a file's columns to a table's, and read each as the kind that the table knows."""
    content = read_bytes(path)
    with naming(path):
        return rows_of(content, suffix_of(path), table, options, target)


def rows_of(
    content: bytes, suffix: str, table: PathTable, options: ReadOptions, target: str | int | None = None
) -> Rows:
    known = [*table.columns, table.target_column]
    names = frozenset(folded(column.name) for column in known)
    values = frozenset(folded(value_text(value)) for column in known for value in column.categories)
    as_text = frozenset(folded(column.name) for column in known if column.is_categorical)
    hints = Hints(names, values, not table.named, as_text if table.named else as_text | {"-1"})
    sheet = _read_sheet(content, suffix, options, hints, for_prediction=True)
    reader = KindReader(sheet, options, table.reading or Reading())
    positions, label = _arrangement(sheet, table, reader, None if target is None else sheet.find(target), options)
    frame = _frame(sheet, table, reader, positions)
    labels = None if label is None else reader.known(label, table.target_column)
    described = [counted(sheet.rows, "row"), kinds_summary(table.columns)]
    described += [] if label is None else [f"target {_described(sheet, label)}"]
    return Rows(frame, labels, "; ".join(filter(None, described + sheet.cautions + sheet.notes)))


def _frame(sheet: Sheet, table: PathTable, reader: KindReader, positions: Sequence[int]) -> Frame:
    cells = [reader.known(positions[place], column, place) for place, column in enumerate(table.columns)]
    learnt_as_per_cent = set((table.reading or Reading()).per_cent)
    for place in learnt_as_per_cent ^ {place for place, index in enumerate(positions) if index in reader.per_cent}:
        _refuse_other_scale(table, place, cells[place], place in learnt_as_per_cent)
    return Frame(sheet.rows, len(cells), [column.name for column in table.columns], cells.__getitem__)


def _refuse_other_scale(table: PathTable, place: int, cells: Cells, learnt_as_per_cent: bool) -> None:
    """One side wrote per cents and the other did not. 0.85 is 85%, but 85 was hardly meant as 8500%."""
    thresholds = np.abs(table.tree.threshold[table.tree.column == place])
    if cells.kind != "numeric" or not len(thresholds):
        return
    name, largest = table.columns[place].name, np.nanmax(np.abs(cells.values), initial=0)
    if learnt_as_per_cent and thresholds.max() <= 1 and largest >= 2:
        raise InputError(
            f"The model learnt {name!r} from per cents, so {largest:g} would be {100 * largest:g}%. "
            f"Write {largest:g}% or {largest / 100:g}."
        )
    if not learnt_as_per_cent and thresholds.min() >= 2 and largest <= 1:
        raise InputError(
            f"The model learnt {name!r} from plain numbers such as {thresholds[0]:g}, but {100 * largest:g}% is "
            f"{largest:g}. Remove the per cent signs, or fit the model again with them."
        )


def typed_row(text: str, table: PathTable) -> Frame:
    """Rows as someone types them: 90,1,10 or 90 1 10, or as in MATLAB, [90 1 10; 30 0 70]."""
    text = text.strip()
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1].replace(";", "\n")
    delimiter = "\t" if len(table.columns) == 1 else next((mark for mark in "\t;," if mark in text), " ")
    options, reading = ReadOptions(header=False, delimiter=delimiter), table.reading or Reading()
    try:
        sheet = read_delimited(text, options, Hints())
        sheet.marks = set() if "," in text or reading.decimal == "," else {"."}
        if len(sheet.columns) != len(table.columns):
            names = listing(column.name for column in table.columns)
            raise InputError(
                f"Give a value for each of the {counted(len(table.columns), 'column')}, in order: {names}."
            )
        return _frame(sheet, table, KindReader(sheet, options, reading), range(len(table.columns)))
    except InputError as error:
        raise InputError(f"The row {text!r} does not fit. {error}") from None


def _arrangement(
    sheet: Sheet, table: PathTable, reader: KindReader, label: int | None, options: ReadOptions
) -> Arrangement:
    wanted, width, reading = [column.name for column in table.columns], len(sheet.columns), table.reading or Reading()
    header = None if sheet.header == [str(index) for index in range(width)] and not table.named else sheet.header
    names = names_for_partial(wanted, width) if table.partial and table.named and not header else header
    if sheet.is_labelled and label is None:
        label = width - 1
    elif header and label is None:
        label = match_names([*wanted, table.target], header)[-1]
    try:
        if (found := by_name(wanted, names, table.named, table.open_ended)) is not None:
            return tuple(found), label
    except InputError as error:
        raise InputError(f"{error} If its first row is data, give --no-header.") from None
    ignored = sheet.find_all(options.ignore) - {label}
    if width == reading.width and not header and ignored.isdisjoint([*reading.places, reading.target_place]):
        ignored = set()  # the model remembers them
    kept = [index for index in range(width) if index not in ignored]
    is_doubtful = header and label is None and len(kept) != len(wanted) and not (table.open_ended and not reading.width)
    if is_doubtful:  # an ID before the columns would look just like labels after them
        raise InputError(
            f"The model's {counted(len(wanted), 'column')} had no names, and the file has {listing(sheet.names)}. "
            "Name any column of labels with --target, and other columns with --ignore."
        )
    if sheet.ends_in_delimiter and not header and width < reading.width and reading.target_place < width:
        raise InputError("Every row ends in an empty cell. Write ? there if it is a missing value, or else remove it.")

    @cache
    def holds_classes(place: int) -> bool:
        try:
            codes = values_for(table.target_column, reader.known(kept[place], table.target_column))
        except InputError:
            return False
        return bool((codes == len(table.classes)).sum() <= (codes < len(table.classes)).sum())

    given = None if label is None else kept.index(label)
    places, given = by_position(wanted, len(kept), table.open_ended, reading, holds_classes, given)
    return tuple(kept[place] for place in places), None if given is None else kept[given]


def _read_sheet(content: bytes, suffix: str, options: ReadOptions, hints: Hints, for_prediction: bool) -> Sheet:
    """The readers of other formats are imported where they are needed, so that CSV starts quickly."""
    if suffix in _OTHER_FORMATS:
        raise InputError(f"This is {_OTHER_FORMATS[suffix]}, which is not read as data. Use CSV, .xlsx, ARFF or .mat.")
    if suffix == ".mat" or content.startswith(_MAT_OPENINGS):
        from .mat_data import read_mat_data
        from .mat_file import Workspace

        return read_mat_data(Workspace(content), options.variables, for_prediction)
    if suffix in (".xlsx", ".xlsm") or content.startswith(b"PK\x03\x04"):
        from .xlsx import read_xlsx

        return read_xlsx(content, options, hints)
    text = decode(content, options.encoding)
    opening = next((line for line in map(str.strip, text[:100_000].split("\n")) if line and line[0] != "%"), "")
    if suffix == ".arff" or opening.lower().startswith("@relation"):
        from .arff_reader import read_arff

        return read_arff(text)
    if opening.startswith(("<!", "<?xml", "<html", '{"')) or opening == "{":
        raise InputError("This is JSON or a web page, not a table of data. Use CSV, .xlsx, ARFF or .mat.")
    return read_delimited(text, options, hints)
