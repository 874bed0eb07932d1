"""Workers that share nothing but a PostgreSQL server."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from host_story import COLLEAGUE

psycopg = pytest.importorskip("psycopg")
pytest.importorskip("langgraph.checkpoint.postgres")


@pytest.fixture
def server():
    found = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
    if not found or os.name != "posix":
        pytest.skip("PostgreSQL is not installed")
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def control(*arguments):
            command = [found, "-D", f"{folder}/data", "-s", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        control("init", "-o", "--no-sync --auth=trust --username=refgate --no-locale --encoding=UTF8")
        control("start", "-l", f"{folder}/log", "-o", f"-F -h '' -k {folder}")
        try:
            yield f"host={folder} user=refgate dbname="
        finally:
            control("stop", "-m", "immediate")


def worker(*arguments):
    command = [sys.executable, str(Path(__file__).with_name("postgres_worker.py")), *arguments]
    environment = {**os.environ, "LANGGRAPH_STRICT_MSGPACK": "true"}
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment)


def killed_after_a_line(*arguments):
    with worker(*arguments) as process:
        line = process.stdout.readline()
        process.kill()
    return line


def finished(*arguments):
    with worker(*arguments) as process:
        return process.communicate("\n")[0]


def sent(dsn):
    with psycopg.connect(dsn) as database:
        return database.execute("SELECT * FROM sent").fetchall()


def test_a_run_outlives_its_workers(server):
    first, second = server + "postgres", server + "copy"
    with psycopg.connect(first) as database:
        database.execute("CREATE TABLE sent (number text); CREATE TABLE claims (id text PRIMARY KEY)")
    assert "Lindqvist" in killed_after_a_line(first) and not sent(first)
    with psycopg.connect(server + "template1", autocommit=True) as database:
        database.execute("CREATE DATABASE copy TEMPLATE postgres")

    assert "in place of your call" in finished(first, "the work one")
    assert sent(first) == [(COLLEAGUE,)]

    # From the same pause, a worker that dies inside the tool.
    assert killed_after_a_line(second, "the work one") == "inside the tool\n"
    assert "may have run" in finished(second, "the work one")
    assert sent(second) == [(COLLEAGUE,)]
