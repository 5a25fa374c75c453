"""Compile the hot loops: with the system's C compiler, else with Zig's from PyPI, else not at all.

The modules call each other in C, so either all of them are compiled or none is. docs/installing.md has the rest.
"""

import copy
import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import metadata
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build import build
from setuptools.command.build_ext import build_ext

DECLARATIONS = sorted(Path("pathtree").rglob("*.pxd"), key=Path.as_posix)
ONLY_INLINE_C = ("native", "entry")
DIRECTIVES = "language_level=3,infer_types=True,annotation_typing=False,cdivision=True,auto_pickle=False"
# Each operation must round as Python's does, or a tie between two splits could fall the other way.
GCC_FLAGS = ["-O3", "-g0", "-DNDEBUG", "-fwrapv", "-fno-fast-math", "-ffp-contract=off"]
MSVC_FLAGS = ["/O2", "/fp:precise"]
ZIGLANG = "ziglang>=0.13,<0.18"
ZIG_TARGETS = {"win-amd64": "x86_64-windows-gnu", "win-arm64": "aarch64-windows-gnu"}


class StepFailed(Exception):
    pass


def say(message):
    """Installers hide what a build prints, so this goes to the terminal too."""
    print(f"pathtree: {message}", file=sys.stderr, flush=True)
    if not sys.stderr.isatty():
        with suppress(OSError), open("CONOUT$" if os.name == "nt" else "/dev/tty", "w", errors="replace") as terminal:
            print(f"\npathtree: {message}", file=terminal)


def output_of(*command, env=None):
    try:
        done = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    except OSError as error:
        raise StepFailed(f"{command[0]}: {error}") from error
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip()[-2000:]
        raise StepFailed(complaint or f"{command[0]} ended with status {done.returncode}.")
    return done.stdout


def in_parallel(work, items):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))


def digest(files):
    return hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()


def stamp(source):
    """What a binary is made from, kept inside it. tests/test_build.py looks for the first word."""
    settings = [os.environ.get(name) for name in ("CC", "CFLAGS", "CPPFLAGS", "LDFLAGS", "LDSHARED", "ARCHFLAGS")]
    tools = repr([digest(["setup.py"]), sys.version, sysconfig.get_platform(), metadata.version("Cython"), settings])
    return f"{digest([source, *DECLARATIONS])} {hashlib.sha256(tools.encode()).hexdigest()}"


def translate(source, folder):
    """The C file for a Python file."""
    c_file = Path(folder, ".".join(Path(source).with_suffix(".c").parts))
    output_of(sys.executable, "-m", "cython", "-X", DIRECTIVES, "-I", ".", source, "-o", c_file)
    with c_file.open("a") as file:
        file.write(f'\nPy_EXPORTED_SYMBOL const char pathtree_stamp[] = "{stamp(source)}";\n')
    return c_file


def fetch_zig(folder):
    """Install Zig into a folder, and return its program.

    An installer gives up if it cannot meet a build requirement, even a dynamic one, so Zig cannot be one.
    """
    # Through these variables pip hides the user's packages, itself included, from the build.
    env = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONNOUSERSITE")}
    wanted = ["--quiet", "--no-deps", "--only-binary", ":all:", "--target", folder / "zig", ZIGLANG]
    if "UV" in env:  # uv names itself to the programs that it starts
        output_of(env["UV"], "pip", "install", "--python", sys.executable, *wanted, env=env)
    else:
        python = sys.executable
        try:
            output_of(python, "-m", "pip", "--version", env=env)
        except StepFailed:
            output_of(python, "-m", "venv", folder / "venv", env=env)
            python = folder / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        options = ["--no-user", "--no-compile", "--disable-pip-version-check", "--retries", "2"]
        output_of(python, "-m", "pip", "install", *options, *wanted, env=env)
    return folder / "zig" / "ziglang" / ("zig.exe" if os.name == "nt" else "zig")


def zig_arguments(c_file, binary, platform, include_folders, windows_library):
    """Left to itself, Zig would use every instruction of this processor, and the wheel would not run on others."""
    arguments = ["cc", "-shared", "-s", "-mcpu=baseline", *GCC_FLAGS, *(f"-I{folder}" for folder in include_folders)]
    arguments += [c_file, "-o", binary]
    if platform in ZIG_TARGETS:
        free_threading = ["-DPy_GIL_DISABLED"] if windows_library.stem.endswith("t") else []
        return [*arguments, "-target", ZIG_TARGETS[platform], "-DMS_WIN64", *free_threading, windows_library]
    return [*arguments, "-fPIC", *(["-Wl,-undefined,dynamic_lookup"] if platform.startswith("macosx") else [])]


def check_loading(binaries):
    if "_PYTHON_HOST_PLATFORM" not in os.environ:  # which is set where the build may be for another machine
        script = "import ctypes, sys; [ctypes.CDLL(binary) for binary in sys.argv[1:]]"
        output_of(sys.executable, "-c", script, *map(os.path.abspath, binaries))


class Build(build):
    # Even with nothing to compile, there may be old binaries to remove.
    sub_commands = [(name, None if name == "build_ext" else is_needed) for name, is_needed in build.sub_commands]


class BuildExtensions(build_ext):
    def run(self):
        self.build_base = Path(self.get_finalized_command("build").build_base)
        self.force = True  # stamps decide what is out of date, not the files' times
        folders = [self.build_lib, *self.build_base.glob("bdist.*/wheel"), *(["."] if self.inplace else [])]
        self.remove_binaries(folders)
        try:
            super().run()
        except Exception as error:
            self.remove_binaries(folders)
            self.extensions = []
            say(f"{error}\npathtree: installing uncompiled, which gives the same results some 100 times more slowly.")

    def remove_binaries(self, folders):
        """Those that this Python would import in place of a .py file."""
        for folder in folders:
            for file in list(Path(folder, "pathtree").rglob("*.*")):
                if "".join(file.suffixes) in EXTENSION_SUFFIXES:
                    file.unlink()

    def build_extensions(self):
        if sys.implementation.name != "cpython" or sys.maxsize < 2**63 - 1:
            raise StepFailed("compiling needs a 64-bit CPython.")
        if not any(Path(folder, "Python.h").exists() for folder in self.include_dirs):
            raise StepFailed("compiling needs Python's header files (on Debian and Ubuntu, the package python3-dev).")
        changed = []
        for module in self.extensions:
            self.binary(module).parent.mkdir(parents=True, exist_ok=True)
            if self.kept(module).exists() and stamp(module.sources[0]).encode() in self.kept(module).read_bytes():
                shutil.copy(self.kept(module), self.binary(module))
            else:
                changed.append(module)
        self.compile(changed)
        for module in changed:
            self.kept(module).parent.mkdir(parents=True, exist_ok=True)
            unfinished = shutil.copy(self.binary(module), self.kept(module).with_suffix(".part"))
            os.replace(unfinished, self.kept(module))

    def binary(self, module):
        return Path(self.get_ext_fullpath(module.name))

    def kept(self, module):
        """A copy of the binary, which spares the next build from compiling what has not changed."""
        return self.build_base / "compiled" / self.get_ext_filename(module.name)

    def compile(self, modules):
        Path(self.build_temp).mkdir(parents=True, exist_ok=True)
        jobs = in_parallel(lambda module: (module, translate(module.sources[0], self.build_temp)), modules)
        try:
            self.compile_with_system(jobs)
            check_loading(map(self.binary, modules))
        except Exception as error:  # which one depends on the system and on the version of setuptools
            print(error, file=sys.stderr)
            say("no C compiler works here, so fetching ziglang (about 100 MB) from PyPI. This can take a few minutes.")
            self.compile_with_zig(jobs)
            check_loading(map(self.binary, modules))

    def compile_with_system(self, jobs):
        is_msvc = self.compiler.compiler_type == "msvc"
        if is_msvc and jobs and not self.compiler.initialized:
            self.compiler.initialize()  # once, rather than in each thread

        def compile_one(job):
            module = copy.copy(job[0])
            module.sources, module.extra_compile_args = [str(job[1])], MSVC_FLAGS if is_msvc else GCC_FLAGS
            module.extra_link_args = [] if is_msvc else GCC_FLAGS  # linking with fast-math changes the whole process
            self.build_extension(module)

        in_parallel(compile_one, jobs)

    def compile_with_zig(self, jobs):
        version = sysconfig.get_config_var("py_version_nodot") + "t" * bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
        python = sysconfig.get_platform(), self.include_dirs, Path(sys.base_prefix, "libs", f"python{version}.lib")
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            zig = fetch_zig(Path(folder))
            cache = str(self.build_base.resolve() / "zig")  # not the home folder, where nobody would think to clear it
            env = os.environ | {"ZIG_GLOBAL_CACHE_DIR": cache, "ZIG_LOCAL_CACHE_DIR": cache}

            def compile_one(job):
                module, c_file = job
                binary = c_file.with_suffix(self.binary(module).suffix)  # on Windows, Zig leaves other files beside it
                output_of(zig, *zig_arguments(c_file, binary, *python), env=env)
                shutil.copy(binary, self.binary(module))

            in_parallel(compile_one, jobs)


def extensions():
    """Each module with a .pxd beside it, the longest first so that the cores finish together."""
    sources = [path.with_suffix(".py") for path in DECLARATIONS if path.stem not in ONLY_INLINE_C]
    sources.sort(key=os.path.getsize, reverse=True)
    return [Extension(".".join(path.with_suffix("").parts), [path.as_posix()]) for path in sources]


if __name__ == "__main__":
    setup(
        ext_modules=[] if os.environ.get("PATHTREE_UNCOMPILED") == "1" else extensions(),
        cmdclass={"build": Build, "build_ext": BuildExtensions},
    )
