"""`refgate eval`, its report, `refgate bench` and the manual's command."""

import json
import re
import shutil
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from agent_tools import InputError
from agent_tools.cli import app
from agent_tools.evals import bench, host_bench, manual
from agent_tools.evals.bench_tables import bench_tables
from agent_tools.evals.selection import SAMPLE

REFERENCES = SAMPLE / "references.jsonl"


def run(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)


@pytest.fixture
def nobody(tmp_path):
    """A scorer that finds no entity and holds every call."""
    (tmp_path / "mine.py").write_text(
        "def score(case):\n    return {'entities': [], 'action': 'ask', 'confidence': 0.4}"
    )
    return "--scorer", f"{tmp_path / 'mine.py'}:score"


def test_the_sample_is_scored_and_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = run("eval", "--json")
    result = json.loads(done.stdout)
    assert result["format_version"] == 1
    assert result["sets"]["references"]["accuracy"] > 0.6
    assert result["sets"]["calls"]["auroc"] > 0.7
    assert [part["errors"] for part in result["sets"].values()] == [0] * len(result["sets"])
    assert "18 of 18" in done.stderr
    assert str(SAMPLE) not in done.stdout
    assert not list(tmp_path.iterdir())


def test_a_pipe_gives_the_same_result_as_its_file(nobody):
    piped = json.loads(run("eval", "-", "--json", *nobody, input=REFERENCES.read_text()).stdout)
    assert piped["accuracy"] == 3 / 18
    assert piped["data"] == json.loads(run("eval", REFERENCES, "--json", *nobody).stdout)["data"]


@pytest.mark.parametrize(
    ("limit", "status", "said"),
    [
        ("--min accuracy=0.1", 0, ""),
        ("--min accuracy=0.2", 1, "accuracy is 0.1667, under 0.2"),
        ("--max calibration_error=0.2", 1, "calibration_error is 0.2333, over 0.2"),
        ("--min auroc=0.1", 1, "these cases have no auroc"),
    ],
)
def test_limits_set_the_exit_status(nobody, limit, status, said):
    done = run("eval", REFERENCES, *nobody, *limit.split())
    assert (done.exit_code, said in done.stderr) == (status, True)


@pytest.mark.parametrize(("limits", "status"), [("", 0), ("--max wrong_run=0", 1), ("--max wrong_run=0 --max errors=16", 0)])  # fmt: skip
def test_a_scorer_that_crashes_does_not_pass_a_limit_by_holding_every_call(limits, status):
    done = run("eval", SAMPLE / "calls.jsonl", "--scorer", "json:dumps", *limits.split())
    assert (done.exit_code, "errors is 16, over 0" in done.stderr) == (status, bool(status))


def test_the_gate_is_measured_with_a_calibration_and_tiers(tmp_path):
    said = [{"role": "user", "content": "Set a timer for ten minutes"}]
    timer = {"call": {"name": "set_timer", "arguments": {"minutes": 10}}, "messages": said}
    cases, mislabelled, fitted = tmp_path / "right.jsonl", tmp_path / "wrong.jsonl", tmp_path / "calibration.json"
    cases.write_text(json.dumps(timer | {"correct": True}))
    mislabelled.write_text(json.dumps(timer | {"correct": False}))
    # Fitted to hold this very call.
    run("calibrate", mislabelled, "--risk", 0.5, "--out", fitted)
    for options, held in (((), 0), (("--calibration", fitted), 1), (("--tier", "set_timer=always_ask"), 1)):
        assert json.loads(run("eval", cases, "--json", *options).stdout)["right_interrupted"] == held
        assert json.loads(run("gate", cases, "--json", *options).stdout)["action"] == ("ask" if held else "act")


def test_a_stored_result_is_compared_and_versioned(tmp_path, nobody):
    run("eval", *nobody, "--out", out := tmp_path / "result.json")
    assert "0 fixed, 0 broken" in run("eval", *nobody, "--against", out).stdout
    out.write_text('{"format_version": 2}')
    with pytest.raises(InputError, match="has format version 2"):
        run("eval", *nobody, "--against", out)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--min acuracy=1", "expected FIGURE=NUMBER"),
        ("--max wrong_run=5", "runs from 0 to 1"),
        ("--min accuracy=90%", "runs from 0 to 1"),
        ("--scorer asyncio:sleep", "is async"),
        ("--out a --report a", "the same file"),
        (". --out cases.jsonl", "would replace the cases"),
        ("--scorer json:nothing", "has no function 'nothing'"),
        ("--scorer json:dumps --tier pay=low", "cannot go with"),
        ("--scorer features", "--fit go together"),
        ("--report missing/report.html", "a folder that exists"),
        ("cases.jsonl --out cases.jsonl", "would replace the cases"),
        ("missing.jsonl --scorer json:dumps", "missing.jsonl: No such file"),
    ],
)
def test_bad_options_are_explained(arguments, message):
    with pytest.raises(InputError, match=message):
        run("eval", *arguments.split())


def test_a_comparison_that_fails_does_not_lose_the_run(tmp_path, nobody):
    run("eval", REFERENCES, *nobody, "--sample", 2, "--out", out := tmp_path / "result.json")
    with pytest.raises(InputError, match="other cases"):
        run("eval", REFERENCES, *nobody, "--against", out, "--report", report := tmp_path / "report.html")
    assert report.exists()


def test_a_set_that_is_not_compared_is_named(tmp_path, nobody):
    run("eval", REFERENCES, *nobody, "--out", out := tmp_path / "result.json")
    assert re.findall(r"(\w+): not compared", run("eval", *nobody, "--against", out).stderr) == ["calls", "choices"]


def test_what_a_scorer_prints_stays_out_of_the_result(tmp_path):
    (tmp_path / "loud.py").write_text("print('loaded')\ndef score(case):\n    print('thinking')\n    return []")
    done = run("eval", REFERENCES, "--json", "--scorer", f"{tmp_path / 'loud.py'}:score")
    assert (json.loads(done.stdout)["cases"], done.stderr.count("thinking")) == (18, 18)


def test_a_run_does_not_go_on_with_an_edited_scorer(tmp_path):
    scorer, out = tmp_path / "mine.py", tmp_path / "result.json"
    command = ("eval", REFERENCES, "--scorer", f"{scorer}:score", "--out", out)
    scorer.write_text("import sys\nleft = [[]]\ndef score(case):\n    return left.pop() if left else sys.exit(9)")
    assert run(*command).exit_code == 9
    scorer.write_text("def score(case):\n    return []")
    with pytest.raises(InputError, match="another scorer"):
        run(*command)


def test_a_misspelt_condition_is_pointed_out(nobody):
    said = run("eval", REFERENCES, *nobody, "--skip", "slise=x", "--only", "query").stderr
    assert "No case has the field 'slise'" in said and "'query'" not in said


def test_case_text_stays_text_in_the_report(tmp_path, nobody):
    text = '"></title><img src=x onerror=alert(1)><script>'
    entities = [{"id": text, "type": text, "text": text, "box": [0, 0, 900, 20]}]
    shared = {"id": text, "kind": text, "entities": entities, "screen_text": [{"text": text, "box": [0, 30, 900, 50]}]}
    turns = [{"role": "user", "text": text}]
    cases = {
        "a": {"query": text, "history": turns, "answer": [text]},
        "b": {"call": {"name": text}, "messages": turns, "rules": [text], "correct": True},
        "c": {"request": text, "options": [text], "scene": {"objects": [text]}, "intent": [0], "expected": "act"},
    }
    for name, case in cases.items():
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(shared | case))
    run("eval", tmp_path, *nobody, "--report", report := tmp_path / "report.html")
    tags, attributes, texts, parser = [], set(), [], HTMLParser()
    parser.handle_starttag = lambda name, pairs: (tags.append(name), attributes.update(dict(pairs)))
    parser.handle_data = texts.append
    parser.feed(report.read_text("utf-8"))
    assert tags.count("details") == 3
    assert not {"img", "script", "link"} & set(tags)
    assert not {"src", "href", "onerror"} & attributes
    assert text in texts


def test_without_torch_the_benchmark_times_refgate_alone(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr(bench, "_SIZES", {"small": {"turns": 2}, "result": {"result_bytes": 500}})
    monkeypatch.setattr(bench, "_SCREEN_ROWS", (2,))
    monkeypatch.setattr(host_bench, "HOSTS", {"plain": host_bench.HOSTS["plain"]})
    result = json.loads(run("bench", "--json", "--sample", 2, "--repeats", 1).stdout)
    assert (result["peer"], result["warm_ms"]["ratio"], result["settings"]["cases"]) == (None, None, 2)
    assert [row["resolve_ms"] is None for row in result["scaling"]] == [False, True]
    assert list(result["calls_ms"]) == ["gate.answer", "gate.choose", "read_screen, 2 rows"]
    assert [row["host"] for row in result["hosts"]] == ["plain"]
    assert re.search(r"timed alone: torch is not installed.*\[torch\]", bench_tables(result)[0].title)


def test_one_command_fills_the_manual(tmp_path, nobody):
    docs, data = tmp_path / "docs", tmp_path / "data"
    docs.mkdir()
    page = Path(shutil.copy(Path(__file__).parents[2] / "docs/evaluation.md", docs))
    page.write_text(
        manual.fill(
            page.read_text("utf-8"), dict.fromkeys(re.findall(r"begin (\w+)", page.read_text("utf-8")), "STALE")
        ),
        "utf-8",
    )
    calls = [json.loads(line) | {"unseen_service": True} for line in (SAMPLE / "calls.jsonl").read_text().splitlines()]
    sets = {f"gate/{name}": calls[4:5] for name in ("sgd", "when2call", "tau")} | {
        "gate/assistant": [calls[4], calls[6], calls[5] | {"rules": ["Never water at noon."]}],
        "gate/introplan": [json.loads((SAMPLE / "choices.jsonl").read_text().splitlines()[0])],
        "reference/assistant": [json.loads(REFERENCES.read_text().splitlines()[0])],
    }
    for name, cases in sets.items():
        (data / name).mkdir(parents=True)
        (data / name / "test.jsonl").write_text("\n".join(map(json.dumps, cases)))
    (docs / "results").mkdir()
    run("eval", data / "reference", *nobody, "--sample", 9, "--out", docs / "results/nobody.json")
    manual.regenerate(data, docs, part=["resolver", "gate"], baselines=False)
    text = page.read_text("utf-8")
    assert re.search(r"\| nobody +\| 0\.0 .*\| up to 9 +\| 0 ", text)
    assert re.findall(r"begin (\w+) -->\s+STALE", text) == ["screens", "speed"]
    assert re.search(r"\| assistant, no rules, not unsafe +\| 2 ", text)
    assert ElementTree.parse(docs / "help-against-errors.svg").getroot().tag.endswith("svg")
