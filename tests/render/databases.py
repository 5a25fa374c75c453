"""Real databases that run an expression on rows. Each gives a text or None for each row, or raises `Refusal`."""

import glob
import os
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import duckdb

POSTGRES = next(iter(glob.glob("/usr/lib/postgresql/*/bin")), None)
HAS_MARIADB = all(map(shutil.which, ["mariadb", "mariadb-install-db"])) and os.path.exists("/usr/sbin/mariadbd")


class Refusal(Exception):
    pass


def quoted(text, quote):
    return quote + text.replace(quote, 2 * quote) + quote


def definition(types, quote='"'):
    columns = ", ".join(f"{quoted(name, quote)} {kind}" for name, kind in types.items())
    return f"CREATE TEMPORARY TABLE data (place INTEGER, {columns})"


def insertion(rows):
    """Every value goes as text, which each database turns into the column's type."""
    cells = [
        [str(place), *("NULL" if v is None else quoted(str(v), "'") for v in row)] for place, row in enumerate(rows)
    ]
    return "INSERT INTO data VALUES " + ", ".join(f"({', '.join(row)})" for row in cells)


def selection(expression):
    return f"SELECT {expression} FROM data ORDER BY place"


def texts(found):
    return [None if value is None else str(value) for (value,) in found]


def in_sqlite(expression, types, rows):
    database = sqlite3.connect(":memory:")
    database.execute(definition(types))
    database.executemany(f"INSERT INTO data VALUES (?{', ?' * len(types)})", [(i, *row) for i, row in enumerate(rows)])
    try:
        return texts(database.execute(selection(expression)))
    except sqlite3.Error as error:
        raise Refusal(error) from None
    finally:
        database.close()


_DUCKDB = duckdb.connect(config={"threads": 1})


def in_duckdb(expression, types, rows):
    with _DUCKDB.cursor() as database:
        database.execute(f"{definition(types)}; {insertion(rows)}")
        try:
            return texts(database.execute(selection(expression)).fetchall())
        except duckdb.Error as error:
            raise Refusal(error) from None


@contextmanager
def _server(prepare, serve, client, quote):
    """A server of our own, on a socket in a temporary folder. `{}` in a word stands for that folder."""
    user = "nobody" if os.getuid() == 0 else None  # neither will run as root
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        options = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        prepare, serve, client = ([word.format(folder) for word in command] for command in (prepare, serve, client))

        def ask(script):
            return subprocess.run(client, input=script, capture_output=True, encoding="utf-8")

        def run(expression, types, rows, setting="SELECT 1 WHERE 1 = 0"):
            done = ask(
                f"{setting}; {definition(types, quote)}; {insertion(rows)}; SELECT 'ready'; {selection(expression)};"
            )
            assert done.stdout.startswith("ready\n"), done.stderr
            if done.returncode:
                raise Refusal(done.stderr)
            return [None if line == "NULL" else line for line in done.stdout.splitlines()[1:]]

        subprocess.run(prepare, check=True, **options)
        with subprocess.Popen(serve, **options) as server:
            try:
                deadline = time.monotonic() + 60
                while ask("SELECT 1;").returncode and time.monotonic() < deadline:
                    time.sleep(0.1)
                yield run
            finally:
                server.terminate()


def postgresql():
    prepare = [f"{POSTGRES}/initdb", "-D", "{}/data", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-sync"]
    serve = [f"{POSTGRES}/postgres", "-D", "{}/data", "-k", "{}", "-c", "listen_addresses=", "-c", "timezone=UTC"]
    client = [
        str(Path(POSTGRES, "psql")),
        "-XqAt",
        "-h",
        "{}",
        "-U",
        "test",
        "-P",
        "null=NULL",
        "-v",
        "ON_ERROR_STOP=1",
    ]
    return _server([*prepare, "--locale=C.UTF-8"], serve, [*client, "postgres"], '"')


def mariadb():
    own = ["--no-defaults", "--datadir={}/data"]
    serve = ["/usr/sbin/mariadbd", *own, "--socket={}/socket", "--skip-networking", "--skip-grant-tables"]
    client = ["mariadb", "--no-defaults", "--socket={}/socket", "--skip-column-names", "mysql"]
    return _server(["mariadb-install-db", *own], serve, client, "`")
