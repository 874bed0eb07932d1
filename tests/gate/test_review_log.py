import json
import os
import subprocess
import sys
from collections import Counter

import pytest
from typer.testing import CliRunner

from agent_tools import Gate, InputError
from agent_tools.cli import app
from agent_tools.gate.calibration import load_calibration
from agent_tools.gate.outcomes import CallOutcome
from agent_tools.gate.review_log import ReviewLog, read_log

WRITER = """
import sys
from concurrent.futures import ThreadPoolExecutor
from agent_tools.gate.outcomes import CallOutcome
from agent_tools.gate.review_log import ReviewLog

log = ReviewLog(sys.argv[1], sys.argv[2])
print(flush=True)
sys.stdin.read()
with ThreadPoolExecutor(4) as pool:
    list(pool.map(log.add, [CallOutcome(tier="high", confidence=0.5, right=True)] * 400))
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "log.jsonl"


def fill(path, scorer="s", wrong=19):
    log = ReviewLog(path, scorer)
    for score, right in [(0.7, False)] * wrong + [(0.9, True)] * 21:
        log.add(CallOutcome(tool="pay", tier="high", confidence=score, right=right))


def calibrate(*arguments):
    return CliRunner().invoke(app, ["calibrate", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize(("answer", "right"), [("yes", True), ("no", False), ("no, make it 45", False)])
def test_a_line_holds_the_score_and_the_answer_and_no_text(path, answer, right):
    gate = Gate(tiers={"pay": "always_ask"})
    messages = [{"role": "user", "text": "pay Zelda 40 dollars"}]
    call = {"name": "pay", "arguments": {"payee": "Zelda", "amount": 40}}
    asked = gate.check(call, messages=messages, tools=[{"name": "pay"}])
    ReviewLog(path, "s").add_call(asked, gate.answer(asked, answer), "high")
    line = {"tool": "pay", "tier": "high", "confidence": asked.confidence, "held": False, "right": right}
    assert json.loads(path.read_text()) == {"format_version": 1, "scorer": "s", **line}
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0


def test_threads_and_processes_share_a_log(path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, path, name], **pipes) for name in "ab"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    for writer in writers:
        with writer:
            assert writer.wait() == 0
    assert Counter(scorer for scorer, _ in read_log(path)) == {"a": 400, "b": 400}


def test_a_path_that_cannot_be_a_log_is_refused_at_once(path):
    with pytest.raises(InputError, match="No such file"):
        ReviewLog(path / "log.jsonl", "s")
    path.write_text('{"query": "call him"}\n')
    with pytest.raises(InputError, match="line 1: not a line of a gate's log"):
        ReviewLog(path, "s")


def test_a_write_that_fails_is_a_warning(path, caplog):
    log = ReviewLog(path, "s")
    path.unlink()
    path.mkdir()
    log.add(CallOutcome(tier="high", confidence=0.5, right=True))
    assert "an answer was not logged" in caplog.text


def test_calibrate_reads_the_latest_scorers_lines(path, tmp_path):
    fill(path, "old", 5)
    fill(path)
    result = calibrate(path, "--out", tmp_path / "out.json")
    assert "21 of 40 (52%) questions go" in result.stdout
    assert "Left out 26 lines" in result.stderr
    assert load_calibration(tmp_path / "out.json", "s").thresholds == pytest.approx({"high": 0.7})


def test_calibrate_moves_a_tool_to_another_tier(path):
    fill(path, wrong=4)
    printed = json.loads(calibrate(path, "--tier", "pay=low", "--risk", "low=0.2", "--json").stdout)
    assert {tier: bound["risk"] for tier, bound in printed["tiers"].items()} == {"low": 0.2}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--risk", "0.01"], r"log\.jsonl: too few wrong calls at the high tier: a bound of 1% needs 99"),
        (["--risk", "5%"], "--risk: expected a share"),
        (["--tier", "pai=low"], "has no call of pai"),
        (["--out", "log.jsonl"], "would replace the cases"),
        (["--out", "missing/out.json"], "a folder that exists"),
    ],
)
def test_calibrate_names_what_is_wrong(path, monkeypatch, arguments, message):
    monkeypatch.chdir(path.parent)
    fill(path)
    with pytest.raises(InputError, match=message):
        calibrate(path, *arguments)


def test_a_line_from_a_later_format_is_named(path):
    fill(path)
    with path.open("a") as file:
        file.write('{"format_version": 2, "scorer": "s"}\n')
    with pytest.raises(InputError, match="line 41: has format version 2"):
        calibrate(path)


@pytest.mark.parametrize("tier", ["High", "high ", ""])
def test_a_line_with_an_unknown_tier_is_not_silently_left_out(path, tier):
    fill(path, wrong=20)
    path.write_text(path.read_text().replace('"high"', json.dumps(tier), 1))
    with pytest.raises(InputError, match="line 1: the call has the tier"):
        calibrate(path)


def test_a_log_saved_without_its_last_line_end_goes_on(path):
    fill(path)
    path.write_text(path.read_text().rstrip())
    fill(path)
    assert len(path.read_text().splitlines()) == 80


def test_a_calibration_is_not_taken_for_a_log(path, tmp_path):
    fill(path)
    calibrate(path, "--out", out := tmp_path / "out.json")
    with pytest.raises(InputError, match="is a calibration"):
        calibrate(out)
