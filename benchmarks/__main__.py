"""python -m benchmarks [SECTION ...]: time pathtree beside its peers, and print the tables of docs/performance.md."""

import sys

from . import commands, coursework, fitting, predicting, scaling, uncompiled

SECTIONS = {
    "peers": fitting.peers,
    "shapes": fitting.shapes,
    "memory": fitting.memory,
    "predict": predicting.predict,
    "coursework": coursework.coursework,
    "commands": commands.commands,
    "scaling": scaling.scaling,
    "diff": scaling.diffs,
    "uncompiled": uncompiled.uncompiled,
}

if unknown := set(sys.argv[1:]) - set(SECTIONS):
    sys.exit(f"No section {unknown.pop()!r}. Choose from: {', '.join(SECTIONS)}.")
for name in sys.argv[1:] or SECTIONS:
    SECTIONS[name]()
