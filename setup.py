"""Compile each module that has a .pxd beside it."""

import os
from pathlib import Path

from setuptools import Extension, setup


def extensions():
    from Cython.Build import cythonize

    sources = [
        path.with_suffix(".py")
        for path in sorted(Path("pathtree").rglob("*.pxd"))
        if path.stem not in ("native", "entry")
    ]
    modules = [Extension(".".join(path.with_suffix("").parts), [str(path)]) for path in sources]
    directives = {"language_level": 3, "infer_types": True, "annotation_typing": False, "cdivision": True}
    return cythonize(modules, build_dir="build", compiler_directives=directives | {"auto_pickle": False})


setup(ext_modules=[] if os.environ.get("PATHTREE_UNCOMPILED") == "1" else extensions())
