"""Where output goes, what it may replace, and how a command ends."""

import fcntl
import io
import os
import pty
import signal
import struct
import subprocess
import sys
import termios
from pathlib import Path

import numpy as np
import pytest

import pathtree
from pathtree.cli.output import progress
from pathtree.files.disk import expand_patterns

from ..support import EXAMPLES

PATHTREE = [sys.executable, "-m", "pathtree"]


def test_a_failed_write_leaves_the_old_file(run, model, monkeypatch):
    before, names = Path(model).read_bytes(), sorted(os.listdir())

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    assert run("fit", "weather.csv", "-o", model).is_one_clear_error("model.json: No space")
    assert (Path(model).read_bytes(), sorted(os.listdir())) == (before, names)


def test_a_read_only_file_or_a_folder_is_refused_before_any_work(run, model):
    before = Path(model).read_bytes()
    os.chmod(model, 0o444)
    assert run("fit", "weather.csv", "-o", model) == (2, "", "pathtree: error: model.json: This file is read-only\n")
    with pytest.raises(PermissionError):
        pathtree.save(pathtree.fit([1], [1]), model)
    assert Path(model).read_bytes() == before
    os.mkdir("folder.txt")
    assert run("show", model, "-o", "folder.txt").is_one_clear_error("folder.txt: This is a folder")


def test_a_replaced_file_keeps_its_permissions_and_its_links(run, model):
    Path("old.txt").touch(0o600)
    os.symlink("old.txt", "link.txt")
    run("show", model, "-o", "link.txt")
    assert Path("link.txt").is_symlink() and os.stat("old.txt").st_mode & 0o777 == 0o600
    assert Path("old.txt").read_text() == run("show", model).out == run("show", model, "-o", "-").out


def test_a_file_that_is_open_for_appending_keeps_its_content(run, model):
    Path("log").write_text("before\n")
    with open("log", "a") as log:
        os.symlink(f"/dev/fd/{log.fileno()}", "link")
        assert [run("show", model, "-o", name).status for name in (f"/dev/fd/{log.fileno()}", "link")] == [0, 0]
    assert Path("log").read_text() == "before\n" + run("show", model).out * 2


def test_through_a_shell_output_is_appended_and_notes_stay_out_of_it(run, model):
    Path("log").write_text("before\n")
    script = '"$@" predict model.json weather-numeric.csv -o /dev/stdout >> log 2>&-'
    subprocess.run(["sh", "-c", script, "sh", *PATHTREE], check=True)
    assert Path("log").read_text() == "before\n" + run("predict", model, "weather-numeric.csv").out


@pytest.mark.parametrize(
    ("stream", "words", "status", "message"),
    [
        ("stderr", "fit weather.csv", 0, ""),
        ("stderr", "fit absent.csv", 2, ""),
        ("stdout", "show model.json", 2, "Standard output is closed"),
        ("stdout", "show model.json -o m.txt", 0, ""),
        ("stdin", "fit -", 2, "Standard input is closed"),
    ],
)
def test_a_closed_stream(run, model, monkeypatch, stream, words, status, message):
    with monkeypatch.context() as patch:
        patch.setattr(sys, stream, None)
        outcome = run(*words.split())
    assert outcome.status == status and message in outcome.err and "pathtree:" not in outcome.out


def test_a_full_standard_error_does_not_stop_the_work(run, monkeypatch):
    with open("/dev/full", "wb", buffering=0) as full, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", io.TextIOWrapper(full, write_through=True))
        assert run("fit", "weather.csv").status == 0


def test_patterns_are_expanded_as_windows_users_expect(run):
    os.mkdir("class [1]")
    names = [f"class [1]/{name}" for name in ("01.txt", "02.txt", "what?")]
    for name in [*reversed(names), "class [1]/whats"]:
        Path(name).touch()
    assert expand_patterns(["class [1]/*.txt", "none*", names[2]]) == [*names[:2], "none*", names[2]]


def test_standard_input():
    done = subprocess.run([*PATHTREE, "fit", "-"], input=(EXAMPLES / "weather.csv").read_bytes(), capture_output=True)
    assert done.returncode == 0 and b"outlook = overcast" in done.stdout


def test_a_closed_pipe_is_quiet(tmp_path):
    pathtree.save(pathtree.fit([f"id{row}" for row in range(9000)], np.arange(9000) % 2, "id3"), tmp_path / "m.json")
    with subprocess.Popen(
        [*PATHTREE, "show", tmp_path / "m.json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_ctrl_c_is_quiet():
    def usual_handling():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*PATHTREE, "fit", "-"], preexec_fn=usual_handling, **pipes) as process:
        process.stdin.write(b"1,2\n" * 100_000)  # more than a pipe holds, so the command is surely reading
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


def test_progress_shows_on_a_terminal(run, monkeypatch):
    reader, writer = pty.openpty()
    fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    monkeypatch.setattr("pathtree.cli.output._SECONDS_BEFORE_PROGRESS", -1)
    with open(writer, "w") as terminal, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", terminal)
        run("fit", "weather.csv")
        terminal.flush()
        assert b"growing" in os.read(reader, 10_000)
    os.close(reader)


def test_without_tqdm_long_work_says_so_once(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "tqdm", None)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with progress("growing") as update:
        update(0.1)
        assert capsys.readouterr().err == ""
        monkeypatch.setattr("pathtree.cli.output._SECONDS_BEFORE_PROGRESS", -1)
        update(0.2)
        update(0.3)
    assert capsys.readouterr().err == "pathtree: growing; for a progress bar: pip install tqdm\n"
