"""Every promise of an exercise, checked by brute force with the plain judge."""

import csv
import io
import random
from dataclasses import replace

from ..check import plain


def rows_in(text, numeric=()):
    header, *lines = csv.reader(io.StringIO(text))
    *columns, labels = zip(*lines)
    values = {name: list(map(float, cells)) if name in numeric else cells for name, cells in zip(header, columns)}
    return plain.rows_of(values, labels)


def broken_promise(rows, rules):
    """None if all are kept."""
    tree = plain.grow(rows, rules, random.Random(0))
    nodes = list(plain.nodes(tree, rows))
    if max(len(path) for path, _, _ in nodes) not in (2, 3):
        return "depth"
    for reading in plain.readings(rules):
        for path, node, part in nodes:
            free = plain.free_columns(part, path, reading)
            splits = [split for column in free for split in plain.splits(part, column, reading)]
            if isinstance(node, plain.Fork):
                if not leads(node, part, splits):
                    return "lead"
            elif len(plain.by_class(part)) > 1 and (
                splits or len(plain.majorities(part)) > 1 or free and rules.algorithm == "id3"
            ):
                return "leaf"
    for mistake in ("unweighted", "lowest", "column-order"):
        if not plain.findings(tree, rows, replace(rules, mistake=mistake)):
            return mistake
    return None


def leads(node, rows, splits):
    tests = [test for test, _ in node.branches]
    own = [split for split in splits if split.column == tests[0][0]]
    (best,) = [split for split in own if plain.division(rows, split.tests) == plain.division(rows, tests)]
    gaps = [best.score, *(best.score - split.score for split in splits if split is not best)]
    gaps += [best.cut_score - split.cut_score for split in own if split is not best]
    return min(gaps) > 0.02 + plain.TIE


def lecturers_csv(seed, rows=120):
    """Numbers and categories, three classes, noise, missing values and repeated rows."""
    rng, lines = random.Random(seed), []
    for _ in range(rows):
        age, height, job, town = rng.randint(20, 32), rng.randint(15, 19) / 10, rng.choice("abcd"), rng.choice("pq")
        label = rng.choice(["low", "mid", "top"]) if rng.random() < 0.3 else "low" if age < 25 else "mid"
        lines.append(f"{age},{'?' if rng.random() < 0.1 else job},{height},{town},{'top' if job == 'a' else label}\n")
    return "age,job,height,town,band\n" + "".join(lines + lines[:20])
