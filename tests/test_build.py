"""The binaries match their sources, setup.py never leaves a mix or a stale one, and slow runs say what to do."""

import hashlib
import importlib
import os
import shutil
import subprocess
import sys
import warnings
import zipfile
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import pytest

import pathtree
from pathtree import speed
from pathtree.cli import main

from .support import ROOT, needs

PACKAGE = Path(pathtree.__file__).parent
DECLARATIONS = sorted(PACKAGE.rglob("*.pxd"), key=Path.as_posix)
SOURCES = [path.with_suffix(".py") for path in DECLARATIONS if path.stem not in ("native", "entry")]
CAN_BUILD = find_spec("Cython") and find_spec("setuptools") and shutil.which("cc")
needs_build_tools = needs(
    CAN_BUILD and int(version("setuptools").split(".")[0]) > 70, "Cython, setuptools 71 and a C compiler"
)
REBUILD = "Rebuild with: pip install -e ."


def imported_file(source):
    return Path(importlib.import_module(".".join(source.relative_to(PACKAGE.parent).with_suffix("").parts)).__file__)


def is_built_from(binary, files):
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest().encode() in binary.read_bytes()


def test_every_module_with_declarations_is_compiled_or_none_is():
    binaries = {file for file in PACKAGE.rglob("*.*") if "".join(file.suffixes) in EXTENSION_SUFFIXES}
    assert len(SOURCES) > 5
    assert binaries == (set(map(imported_file, SOURCES)) if speed.COMPILED else set()), REBUILD


def test_no_binary_hides_an_edited_source():
    compiled = SOURCES if speed.COMPILED else []
    stale = [source.name for source in compiled if not is_built_from(imported_file(source), [source, *DECLARATIONS])]
    assert not stale, f"{', '.join(stale)} or a .pxd changed after compiling, so the tests ran old code. {REBUILD}"


def test_version_names_the_build(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    build = "uncompiled" if imported_file(SOURCES[0]) == SOURCES[0] else "compiled"
    assert capsys.readouterr().out == f"pathtree {pathtree.__version__} ({build})\n"


def warnings_after(steps, monkeypatch, compiled=False):
    monkeypatch.setattr(speed, "COMPILED", compiled)
    monkeypatch.setattr(speed, "_steps_so_far", 0)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for count in steps:
            speed.count_steps(count)
    return [str(warning.message) for warning in caught]


@pytest.mark.parametrize(
    ("steps", "compiled", "count"),
    [([4_000_000], False, 0), ([4_000_000, 1], False, 1), ([10**9] * 3, False, 1), ([10**9], True, 0)],
)
def test_long_uncompiled_work_warns_once(steps, compiled, count, monkeypatch):
    assert len(warnings_after(steps, monkeypatch, compiled)) == count


def test_the_advice_suits_a_clone_or_an_installed_copy(tmp_path, monkeypatch):
    start = (
        "This copy of pathtree is uncompiled, and so some 100 times slower. To compile it, go online, unset "
        "PATHTREE_UNCOMPILED if it is set, and run this"
    )
    monkeypatch.setattr(speed, "__file__", str(ROOT / "pathtree" / "speed.py"))
    assert warnings_after([10**9], monkeypatch) == [f'{start}: pip install -v -e "{ROOT}"']
    monkeypatch.setattr(speed, "__file__", str(tmp_path / "pathtree" / "speed.py"))
    assert warnings_after([10**9], monkeypatch) == [
        f"{start} with the clone's folder or git URL: pip install -v --force-reinstall --no-cache-dir --no-deps SOURCE"
    ]


class Project:
    """The real setup.py, over two modules that are quick to compile. Zig is out of its reach."""

    def __init__(self, folder):
        self.folder, self.package = folder, folder / "pathtree"
        self.package.mkdir()
        shutil.copy(ROOT / "setup.py", folder)
        (folder / "setup.cfg").write_text("[metadata]\nname = pathtree\nversion = 1\n[options]\npackages = pathtree\n")
        (self.package / "__init__.py").touch()
        for name in ("first", "second"):
            (self.package / f"{name}.py").write_text("def f(a, b, c):\n    return a * b + c\n")
            (self.package / f"{name}.pxd").write_text("cpdef double f(double a, double b, double c)\n")

    def python(self, script, **variables):
        env = {name: value for name, value in os.environ.items() if name not in ("PATHTREE_UNCOMPILED", "UV")}
        env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(self.package), **variables}
        options = {"capture_output": True, "text": True, "start_new_session": True}  # which has no terminal
        done = subprocess.run([sys.executable, "-c", script], cwd=self.folder, env=env, **options)
        assert done.returncode == 0, done.stderr
        self.said = done.stderr
        return done.stdout.splitlines()[-1]

    def build(self, kind, **variables):
        """The wheel's name, and the modules that an install of it would have compiled."""
        wheel = self.python(f"from setuptools import build_meta; print(build_meta.build_{kind}('dist'))", **variables)
        with zipfile.ZipFile(self.folder / "dist" / wheel) as archive:
            files = list(map(Path, archive.namelist()) if kind == "wheel" else self.package.iterdir())
        assert ".c" not in {file.suffix for file in files}
        return wheel, sorted(file.name.split(".")[0] for file in files if file.suffix in (".so", ".pyd"))


@pytest.mark.slow
@needs_build_tools
@pytest.mark.parametrize("kind", ["wheel", "editable"])
def test_a_build_is_whole_or_uncompiled(kind, tmp_path):
    project, both = Project(tmp_path), ["first", "second"]
    assert project.build(kind)[1] == both
    assert "ziglang" not in project.said

    wheel, compiled = project.build(kind, PATHTREE_UNCOMPILED="1")
    assert (wheel.endswith("py3-none-any.whl"), compiled) == (True, [])

    assert project.build(kind)[1] == both
    assert project.build(kind, CC="false")[1] == []
    assert "fetching ziglang" in project.said and "installing uncompiled" in project.said

    assert project.build(kind)[1] == both
    (project.package / "second.pxd").write_text("cpdef no_such_type f(a)\n")
    assert project.build(kind)[1] == []
    assert "no_such_type" in project.said and "ziglang" not in project.said


@pytest.mark.slow
@needs_build_tools
def test_a_rebuild_compiles_what_changed_with_exact_arithmetic(tmp_path):
    project, careless = Project(tmp_path), {"CFLAGS": "-ffast-math -ffp-contract=fast"}
    project.build("editable", **careless)
    source, binary = project.package / "first.py", project.package / f"first{EXTENSION_SUFFIXES[0]}"
    files = [source, *sorted(project.package.glob("*.pxd"))]
    assert is_built_from(binary, files)
    source.write_text("def f(a, b, c):\n    return a + b - b\n")
    assert not is_built_from(binary, files)

    kept = tmp_path / "build" / "compiled" / "pathtree" / f"second{EXTENSION_SUFFIXES[0]}"
    os.utime(kept, (0, 0))
    project.build("editable", **careless)
    assert is_built_from(binary, files)
    assert kept.stat().st_mtime == 0
    script = "from pathtree.first import f; print(f(0.75, 2.0**52, 0), float('1e-308') / 10)"
    assert project.python(script) == "1.0 1e-309"
