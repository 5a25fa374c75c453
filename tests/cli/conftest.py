from typing import NamedTuple

import pytest

from pathtree.cli import main

from ..support import EXAMPLES


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def is_one_clear_error(self, *phrases):
        (line,) = [line for line in self.err.splitlines() if not line.startswith("pathtree: read ")]
        return (self.status, self.out) == (2, "") and "error" in line and all(phrase in line for phrase in phrases)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """The command line, in a folder that holds the example files."""
    monkeypatch.chdir(tmp_path)
    for example in EXAMPLES.glob("*.csv"):
        (tmp_path / example.name).write_bytes(example.read_bytes())

    def command(*words):
        return Outcome(main([str(word) for word in words]), *capsys.readouterr())

    return command


@pytest.fixture
def model(run):
    assert run("fit", "weather-numeric.csv", "-o", "model.json").status == 0
    return "model.json"
