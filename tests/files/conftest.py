import shlex
import shutil
from pathlib import Path

import pytest

import pathtree
from pathtree.cli import main

INPUTS = Path(__file__).with_name("inputs")


class Shell:
    """The command line, in a folder of its own. A command finds the files of inputs/ there."""

    def __init__(self, capsys):
        self._capsys = capsys

    def _run(self, line, status):
        words = shlex.split(line)
        for word in words:
            if (INPUTS / word).is_file():
                shutil.copy(INPUTS / word, word)
        found = main(words)
        out, self.notes = self._capsys.readouterr()
        assert found == status, self.notes
        return out

    def __call__(self, line):
        return self._run(line, 0)

    def error(self, line):
        assert self._run(line, 2) == ""
        return self.notes.splitlines()[-1].removeprefix("pathtree: error: ")

    def fit(self, line):
        """The paths of the model, which is left in m.json."""
        self(f"fit {line} --algorithm id3 -o m.json")
        return [str(path) for path in pathtree.load("m.json").paths]

    def predict(self, line):
        return self(f"predict m.json {line}").splitlines()[1:]

    def write(self, text, name="t.csv"):
        Path(name).write_text(text, "utf-8")
        return name


@pytest.fixture
def shell(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Shell(capsys)
