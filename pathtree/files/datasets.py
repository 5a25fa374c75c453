"""Read any data file: as a Dataset to learn from, or as rows for a table that exists."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..data.cells import Cells, training_column, values_for
from ..data.columns import Column, counts_from_zero, default_names, value_text
from ..data.dataset import Dataset, kinds_summary
from ..data.frames import Frame
from ..errors import InputError
from ..phrases import counted, listing
from ..table.table import PathTable
from .delimited import decode, read_delimited
from .disk import FilePath, naming, read_bytes, suffix_of
from .kinds import KindReader
from .sheet import Hints, Names, ReadOptions, Sheet, folded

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
    of the same names do: encoding, delimiter, header, skip, decimal, dates, merge_case, keep_case, sheet, variables.
    """
    return read_training_file(path, target, categorical, ignore, ReadOptions(**options))[0]


def read_training_file(
    path: FilePath, target: str | int | None, categorical: Names | None, ignore: Names | None, options: ReadOptions
) -> tuple[Dataset, Sheet]:
    content = read_bytes(path)
    with naming(path):
        is_name = isinstance(target, str) and not target.lstrip("x").isdecimal()
        hints = Hints(frozenset([folded(str(target))] if is_name else []))
        sheet = _read_sheet(content, suffix_of(path), options, hints, for_prediction=False)
        del content
        ignored, forced = sheet.find_all(ignore), sheet.find_all(categorical)
        features = [index for index in range(len(sheet.columns)) if index not in ignored]
        if not sheet.rows:
            raise InputError("There are no data rows. If the only row is data, give --no-header.")
        if len(features) < 2:
            raise InputError(
                f"Learning needs a target and another column, but there is only {listing(sheet.names)}. "
                "If the separator is misread, give --delimiter."
            )
        label = features[-1] if target is None else sheet.find(target)
        if target is None and label in sheet.unnamed:
            raise InputError("The last column has no name, so it may not be the target. Give --target and --ignore.")
        if label in ignored:
            raise InputError(f"{sheet.names[label]!r} cannot be both the target and ignored.")
        reader, names = KindReader(sheet, options), sheet.names
        encoded = [training_column(names[i], reader.inferred(i, i in forced)) for i in features if i != label]
        labels = training_column(names[label] if sheet.header else "class", reader.labels(label, label in forced))
        columns, values = zip(*encoded)
        return Dataset(columns, values, *labels, named=sheet.header is not None), sheet


@dataclass(frozen=True, eq=False)
class Rows:
    """A file's rows in a table's own columns, and its labels if it has them."""

    frame: Frame
    labels: Cells | None
    summary: str


def read_rows(path: FilePath, table: PathTable, options: ReadOptions, target: str | int | None = None) -> Rows:
    """Match a file's columns to a table's, and read each as the kind that the table knows."""
    content = read_bytes(path)
    with naming(path):
        return rows_of(content, suffix_of(path), table, options, target)


def rows_of(
    content: bytes, suffix: str, table: PathTable, options: ReadOptions, target: str | int | None = None
) -> Rows:
    known = [*table.columns, table.target_column]
    hints = Hints(
        frozenset(folded(column.name) for column in known),
        frozenset(folded(value_text(value)) for column in known for value in column.categories),
    )
    return _rows_for(_read_sheet(content, suffix, options, hints, for_prediction=True), table, options, target)


def _rows_for(sheet: Sheet, table: PathTable, options: ReadOptions, target: str | int | None) -> Rows:
    reader = KindReader(sheet, options)
    label = None if target is None else sheet.find(target)
    positions, label = _match_by_name(sheet, table, label) or _match_by_position(sheet, table, label, reader)
    cells = [reader.known(index, column) for index, column in zip(positions, table.columns)]
    frame = Frame(sheet.rows, len(cells), [column.name for column in table.columns], cells.__getitem__)
    labels = None if label is None else reader.known(label, table.target_column)
    described = [counted(sheet.rows, "row"), kinds_summary(table.columns)]
    described += [] if label is None else [f"target {sheet.names[label] if sheet.header else table.target!r}"]
    return Rows(frame, labels, "; ".join(filter(None, described + sheet.notes)))


def typed_row(text: str, table: PathTable) -> Frame:
    """Rows as someone types them: 90,1,10 or 90 1 10, or as in MATLAB, [90 1 10; 30 0 70]."""
    text = text.strip()
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1].replace(";", "\n")
    delimiter = "\t" if len(table.columns) == 1 else next((mark for mark in "\t;," if mark in text), " ")
    options = ReadOptions(header=False, delimiter=delimiter)
    try:
        sheet = read_delimited(text, options, Hints())
        if len(sheet.columns) != len(table.columns):
            names = listing(column.name for column in table.columns)
            raise InputError(
                f"Give a value for each of the {counted(len(table.columns), 'column')}, in order: {names}."
            )
        return _rows_for(sheet, table, options, None).frame
    except InputError as error:
        raise InputError(f"The row {text!r} does not fit. {error}") from None


def _match_by_name(sheet: Sheet, table: PathTable, label: int | None) -> tuple[list[int], int | None] | None:
    if sheet.header is None or table.open_ended and counts_from_zero(sheet.header):
        return None
    exact = {name: index for index, name in enumerate(sheet.header)}
    alike: dict[str, list[int]] = {}
    for index, name in enumerate(sheet.header):
        alike.setdefault(folded(name), []).append(index)

    def find(column: Column) -> int | None:
        found = [exact[column.name]] if column.name in exact else alike.get(folded(column.name), [])
        return found[0] if len(found) == 1 else None

    found = [find(column) for column in table.columns]
    absent = [column.name for column, index in zip(table.columns, found) if index is None]
    if absent and table.named:
        raise InputError(
            f"The model needs the column {listing(absent)}, but the file has: {listing(sheet.header)}. "
            "If its first row is data, give --no-header."
        )
    if absent:
        return None
    positions = [index for index in found if index is not None]
    return positions, find(table.target_column) if label is None else label


def _match_by_position(
    sheet: Sheet, table: PathTable, label: int | None, reader: KindReader
) -> tuple[list[int], int | None]:
    needed = len(table.columns)
    others = [index for index in range(len(sheet.columns)) if index != label]
    if len(others) == needed:
        return others, label
    made_up = {name: index for index, name in enumerate(default_names(len(sheet.columns)))}
    positions = [made_up.get(column.name, -1) for column in table.columns]
    if table.named or not table.fallback or not set(positions) <= set(others):
        positions = others[:needed]
    spare = [index for index in others if index not in positions]
    if spare and label is None and _holds_classes(reader.known(spare[-1], table.target_column), table):
        label = spare.pop()
    # Names such as x3 record where the columns stood in the training file, so what lies between them is no surprise.
    if len(positions) == needed and (not spare or table.open_ended or positions != others[:needed]):
        return positions, label
    raise InputError(
        f"The model has {counted(needed, 'column')} ({listing(column.name for column in table.columns)}), but the "
        f"file has {len(sheet.columns)}, and they cannot be matched by name. Name any column of labels with --target."
    )


def _holds_classes(cells: Cells, table: PathTable) -> bool:
    codes = values_for(table.target_column, cells)
    return 2 * int((codes == len(table.classes)).sum()) <= len(codes)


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
