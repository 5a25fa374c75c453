"""A difference in a few lines, however many regions it has."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..data.columns import value_text
from ..phrases import counted, first_few, printable
from ..table.paths import conjunction

if TYPE_CHECKING:
    from .difference import Difference

REGIONS_SHOWN = 5


def headline(difference: Difference) -> str:
    if difference.equivalent:
        return "identical" if difference.identical else "equivalent, though shaped differently"
    return f"different in {counted(len(difference.regions), 'region')}"


def data_line(difference: Difference, names: Sequence[str] = ("A", "B")) -> str:
    data = difference.data
    if data is None:
        return ""
    line = f"they differ on {data.differing:,} of {counted(data.rows, 'row')}"
    if data.outside:
        line += f" ({data.outside:,} with a missing or unknown value, and so in no region)"
    if data.accuracies:
        line += "; accuracy " + ", ".join(f"{name} {accuracy:.3f}" for name, accuracy in zip(names, data.accuracies))
    return line


def difference_text(difference: Difference, names: Sequence[str] = ("A", "B"), most: int = REGIONS_SHOWN) -> str:
    a, b = names
    lines = [f"{a} and {b} are {headline(difference)}.", *difference.notes]
    if parting := difference.parting:
        place = first_few([str(condition) for condition in parting.conditions], 20, " and ") or "the root"
        lines.append(f"They first part at {place}: {a} {parting.a}; {b} {parting.b}.")
    if difference.data:
        lines.append(f"On the data {data_line(difference, names)}.")
    regions = [] if difference.equivalent else difference.regions
    for number, region in enumerate(regions[:most], 1):
        rows = "" if region.rows is None else f" ({counted(region.rows, 'row')})"
        example = ", ".join(f"{name} = {value_text(value)}" for name, value in region.example.items())
        lines += ["", f"{number}. {_clipped(conjunction(region.conditions))}{rows}"]
        lines += [f"   {a}: {_answer(region.a)}; {b}: {_answer(region.b)}", f"   example: {_clipped(example)}"]
    if len(regions) > most:
        lines += ["", f"... and {counted(len(regions) - most, 'more region')}."]
    return "\n".join(map(printable, lines))


def difference_content(difference: Difference, most: int) -> dict[str, Any]:
    """The same for programs, with every example whole."""
    regions = [] if difference.equivalent else difference.regions
    return {
        "verdict": difference.verdict,
        "equivalent": difference.equivalent,
        "notes": difference.notes,
        "parting": difference.parting,
        "data": difference.data,
        "region_count": len(regions),
        "regions": regions[:most],
    }


def _answer(label: Any) -> str:
    return "no answer" if label is None else value_text(label)


def _clipped(text: str, most: int = 1500) -> str:
    return text if len(text) <= most else text[:most] + " ... (the JSON format has the rest)"
