"""A difference in a few lines however many regions it has: as text, as HTML for a notebook, and for programs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ..data.columns import value_text
from ..phrases import counted, first_few, printable, share_text
from ..table.paths import conjunction
from .grid import Grid, html_text

if TYPE_CHECKING:
    from ..compare.difference import Difference, Region
    from ..compare.on_data import OnData

_REGIONS_IN_TEXT = 5
_REGIONS_IN_JSON = 100
_REGIONS_IN_A_NOTEBOOK = 10
_CHANGES_SHOWN = 10
_NAMES = ("A", "B")


def text_of(difference: Difference, names: Sequence[str] = _NAMES, most: int | None = None) -> str:
    data, lines = difference.data, []
    if data:
        lines.append(_data_sentence(data, names))
        if data.changes:
            lines += ["", *_changes(data, names).text().split("\n"), *_more_changes(data), ""]
    lines += _verdict_sentences(difference, names)
    shown = _regions_shown(difference, most, _REGIONS_IN_TEXT)
    for number, region in enumerate(shown, 1):
        rows = "" if region.rows is None else f" ({counted(region.rows, 'row')})"
        source = "example" if not data else "made-up example" if region.example_row is None else "example, data row"
        place = "" if region.example_row is None else f" {region.example_row + 1:,}"
        lines += ["", f"{number}. {_clipped(conjunction(region.conditions))}{rows}"]
        lines += [f"   {_answers(region, names)}", f"   {source}{place}: {_row_text(region.example)}"]
    for sentence in _closing_sentences(difference, names, len(shown)):
        lines += ["", sentence]
    return "\n".join(map(printable, lines))


def html_of(difference: Difference) -> str:
    def paragraph(text: str, tag: str = "span") -> str:
        return f"<p><{tag}>{html_text(text)}</{tag}></p>"

    data, parts = difference.data, []
    if data:
        parts.append(paragraph(_data_sentence(data, _NAMES), "strong"))
        if data.changes:
            parts += [_changes(data, _NAMES).html(), *map(paragraph, _more_changes(data))]
    verdict, *details = _verdict_sentences(difference, _NAMES)
    parts += [paragraph(verdict, "strong"), *map(paragraph, details)]
    if shown := _regions_shown(difference, None, _REGIONS_IN_A_NOTEBOOK):
        parts.append(_region_grid(shown, bool(data)).html())
    parts += map(paragraph, _closing_sentences(difference, _NAMES, len(shown)))
    # The classes stop Jupyter from reading dollar signs as mathematics.
    return '<div class="tex2jax_ignore mathjax_ignore">\n' + "\n".join(parts) + "\n</div>"


def line_of(difference: Difference) -> str:
    """For a list of many models."""
    data = difference.data
    return _headline(difference) + (f"; {_row_counts(data)}{_accuracies(data, _NAMES, '; accuracy')}" if data else "")


def content_of(difference: Difference, most: int | None) -> dict[str, Any]:
    """For JSON, with every example whole."""
    return {
        "verdict": difference.verdict,
        "equivalent": difference.equivalent,
        "covers": difference.covers,
        "notes": difference.notes,
        "parting": difference.parting,
        "data": difference.data,
        "region_count": len(difference.regions),
        "regions": difference.regions[: _REGIONS_IN_JSON if most is None else most],
    }


def _headline(difference: Difference) -> str:
    if difference.equivalent:
        return "identical" if difference.identical else "equivalent, though shaped differently"
    if not difference.regions:
        return "different only on rows with missing or unseen values"
    return f"different in {counted(len(difference.regions), 'region')}"


def _verdict_sentences(difference: Difference, names: Sequence[str]) -> Iterator[str]:
    a, b = names
    yield f"{a} and {b} are {_headline(difference)}."
    yield f"This covers {difference.covers}."
    yield from difference.notes
    if parting := difference.parting:
        place = first_few([str(condition) for condition in parting.conditions], 20, " and ") or "the root"
        yield _clipped(f"They first part at {place}: {a} {parting.a}; {b} {parting.b}.")


def _data_sentence(data: OnData, names: Sequence[str]) -> str:
    return f"From {names[0]} to {names[1]}, {_row_counts(data)}{_accuracies(data, names, '. Accuracy:')}."


def _row_counts(data: OnData) -> str:
    text = f"{data.differing:,} of {counted(data.rows, 'row')} changed"
    return f"{text}: {data.fixed:,} fixed, {data.broken:,} broken" if data.differing and data.accuracies else text


def _accuracies(data: OnData, names: Sequence[str], opening: str) -> str:
    scores = [f"{name} {share_text(accuracy)}" for name, accuracy in zip(names, data.accuracies or ())]
    return f"{opening} {', '.join(scores)}" if scores else ""


def _changes(data: OnData, names: Sequence[str]) -> Grid:
    width = 5 if data.accuracies else 3
    rows = [
        [_answer(change.a), _answer(change.b), *(f"{n or 0:,}" for n in (change.rows, change.fixed, change.broken))]
        for change in data.changes[:_CHANGES_SHOWN]
    ]
    header = [f"from ({names[0]})", f"to ({names[1]})", "rows", "fixed", "broken"]
    return Grid(header[:width], [row[:width] for row in rows], "llrrr"[:width])


def _more_changes(data: OnData) -> Iterator[str]:
    if rest := data.changes[_CHANGES_SHOWN:]:
        rows = sum(change.rows for change in rest)
        yield f"... and {counted(rows, 'row')} in {counted(len(rest), 'other change')}."


def _regions_shown(difference: Difference, chosen: int | None, by_default: int) -> Sequence[Region]:
    """Unless more are asked for, regions that hold real rows are not padded out with made-up ones."""
    return difference.regions[
        : min(by_default, difference.regions_with_rows or by_default) if chosen is None else chosen
    ]


def _region_grid(regions: Sequence[Region], has_data: bool) -> Grid:
    header = ["region", "conditions", *_NAMES, *["rows"] * has_data, "example"]
    rows = []
    for number, region in enumerate(regions, 1):
        source = "made up: " if region.example_row is None else f"data row {region.example_row + 1:,}: "
        # The columns that decide the answers are enough to know the row by, and keep the table narrow.
        example = {bounds.column: region.example[bounds.column] for bounds in region.conditions}
        cells = [str(number), _clipped(conjunction(region.conditions)), _answer(region.a), _answer(region.b)]
        rows.append([*cells, *[f"{region.rows or 0:,}"] * has_data, source * has_data + _row_text(example)])
    return Grid(header, rows, "rlll" + "r" * has_data + "l")


def _closing_sentences(difference: Difference, names: Sequence[str], shown: int) -> Iterator[str]:
    data, rest = difference.data, len(difference.regions) - shown
    if rest:
        held = max(0, difference.regions_with_rows - shown)
        ending = f", {f'{held:,}' if held else 'none'} with rows of the data" if data else ""
        yield f"... and {counted(rest, 'more region')}{ending}."
    if data and (row := data.first_outside):
        yield (
            f"In no region, for a missing or unseen value: {counted(data.outside, 'changed row')}. "
            f"The first is data row {row.row + 1:,} ({_answers(row, names)}): {_row_text(row.values)}"
        )


def _answers(answered: Any, names: Sequence[str]) -> str:
    return f"{names[0]}: {_answer(answered.a)}; {names[1]}: {_answer(answered.b)}"


def _answer(label: Any) -> str:
    return "no answer" if label is None else value_text(label)


def _row_text(values: dict[str, Any]) -> str:
    return _clipped(
        ", ".join(f"{name} = {'?' if value is None else value_text(value)}" for name, value in values.items())
    )


def _clipped(text: str, most: int = 1500) -> str:
    return text if len(text) <= most else text[:most] + " ... (the JSON format has the rest)"
