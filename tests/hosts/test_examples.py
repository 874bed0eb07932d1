"""The programs in examples/, with the shipped weights, and the benchmark of the hosts."""

import io
import runpy
from pathlib import Path

import pytest

from agent_tools.evals.host_bench import HOSTS, measure_hosts

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def run(monkeypatch, capsys):
    def run(name, typed):
        monkeypatch.syspath_prepend(EXAMPLES)
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("with_*.py")))
def test_the_message_goes_to_the_work_sam(name, run):
    assert run(name, "the work one\n") == "sent to 202-555-0162: Running ten minutes late\n"


def test_the_phone_assistant_acts_on_all_three_origins(run):
    printed = run("phone_assistant.py", "yes\n" * 3)
    for done in ("calling 202-555-0177", "directions to Wellway", "stopped Wake up"):
        assert f"phone: {done}" in printed


def test_the_benchmark_has_a_row_for_every_host():
    assert {row["host"]: row.get("calls") for row in measure_hosts(calls=1)} == dict.fromkeys(HOSTS, 1)
