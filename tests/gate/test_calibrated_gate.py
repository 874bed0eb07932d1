import asyncio
import json

import pytest
from typer.testing import CliRunner

from agent_tools import Gate, InputError
from agent_tools.cli import app
from agent_tools.gate.calibration import Calibration
from agent_tools.gate.outcomes import CallOutcome
from agent_tools.gate.review_log import read_log
from agent_tools.gate.vision import Detection, Sight

TIMER = {"name": "set_timer", "arguments": {"minutes": 10}}
SAID = [{"role": "user", "text": "Set a timer for 10 minutes"}]
OPTIONS = ["pick up the Coke", "pick up the apple"]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_a_calibrated_threshold_decides_and_another_scorers_is_refused():
    gate = Gate()
    score = gate.check(TIMER, messages=SAID).confidence
    for wrong, action in (score, "ask"), (score - 0.01, "act"):
        fitted = Calibration.fit([CallOutcome(tier="high", confidence=wrong, right=False)] * 19, gate.scorer)
        assert Gate(calibration=fitted).check(TIMER, messages=SAID).action == action
    with pytest.raises(InputError, match="fitted to scorer"):
        Gate(calibration=fitted, sight=Sight(combine="mean"))


def test_always_ask_logs_understood_answers_alone(tmp_path):
    gate = Gate(always_ask=True, log=tmp_path / "log", tiers={"search": "allow"})
    assert gate.check({"name": "search"}).action == "act"
    asked = unclear = gate.check(TIMER, messages=SAID)
    while unclear.action == "ask":
        unclear = gate.answer(unclear, "hmm?")
    gate.answer(asked.model_dump(mode="json"), "yes")
    choice = asyncio.run(gate.achoose("I'd like the Coke.", options=OPTIONS))
    assert gate.answer(choice, "the Coke").choice == OPTIONS[0]
    (scorer, call), (_, picked) = read_log(tmp_path / "log")
    assert (scorer, call.right, call.confidence) == (gate.scorer, True, asked.confidence)
    assert picked.truth == choice.confidence


def test_a_log_needs_always_ask(tmp_path):
    with pytest.raises(InputError, match="needs always_ask"):
        Gate(log=tmp_path / "log")


def test_a_picture_without_the_object_stops_the_call():
    image = pytest.importorskip("PIL.Image").new("RGB", (8, 8))
    gate = Gate(sight=Sight(lambda image, names: [Detection(0.0, (0, 0, 1, 1))] * len(names)))
    call = {"name": "pick_up", "arguments": {"object": "apple"}}
    verdict = gate.check(call, messages=[{"role": "user", "text": "Pick up the apple"}], image=image)
    assert (verdict.action, verdict.reason) == ("ask", "The picture may not show apple.")


def test_labelled_cases_calibrate_calls_and_choices(tmp_path):
    calls = [
        {"call": TIMER | {"arguments": {"minutes": n}}, "messages": SAID, "correct": n == 10} for n in range(8, 18)
    ]
    choice = {"request": "I'd like the Coke.", "options": OPTIONS, "acceptable": [0]}
    cases, out = tmp_path / "cases.jsonl", tmp_path / "out.json"
    cases.write_text("\n".join(map(json.dumps, [*calls, *[choice] * 9])))
    assert "at most 20% of wrong calls" in run("calibrate", cases, "--risk", 0.2, "--out", out)
    gate = Gate(calibration=out)
    assert gate.choose(choice["request"], options=OPTIONS).confidence == gate.calibration.choices.threshold
    assert json.loads(run("gate", cases, "--json").splitlines()[-1])["options"][0]["text"] == OPTIONS[0]
    cases.write_text(json.dumps({"call": TIMER}))
    with pytest.raises(InputError, match="line 1: correct: Field required"):
        run("calibrate", cases)
