import gzip
import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from agent_tools.cli import app, main

REFERENCE = {
    "id": "r1",
    "query": "call Zoë",
    "entities": [{"id": "a", "type": "contact", "text": "Zoë"}, {"id": "b", "type": "contact", "text": "Bo"}],
}
CALL = {
    "id": "c1",
    "messages": [{"role": "user", "content": "delete report.pdf"}],
    "call": {"name": "delete_file", "arguments": {"path": "report.pdf"}},
}
LINE = json.dumps(REFERENCE, ensure_ascii=False)


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    def run(command, content, *options, name="cases.jsonl"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["refgate", command, name, *options])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (LINE, "a.jsonl"),
        (f"\ufeff\r\n{LINE}\r\n\r\n", "a.jsonl"),
        (json.dumps([REFERENCE], indent=2), "a.json"),
        (json.dumps(REFERENCE, indent=2), "a.json"),
        (gzip.compress(LINE.encode()), "a.jsonl.gz"),
    ],
)
def test_resolve_reads_files_as_people_save_them(run, content, name):
    status, out, _ = run("resolve", content, "--json", name=name)
    line = json.loads(out)
    assert (status, line["id"], line["entities"], line["ambiguous"]) == (0, "r1", ["a"], False)
    assert line["probabilities"].keys() == {"a", "b"}


def test_gate_gives_a_line_a_case_in_order_and_ignores_labels(run):
    cases = [
        CALL,
        CALL | {"id": "c2", "correct": False, "expected": "refuse"},
        CALL | {"id": "c3", "rules": ["Keep PDFs."]},
    ]
    status, out, _ = run("gate", "\n".join(map(json.dumps, cases)), "--json")
    lines = list(map(json.loads, out.splitlines()))
    assert (status, [(line["id"], line["action"]) for line in lines]) == (
        0,
        [("c1", "act"), ("c2", "act"), ("c3", "refuse")],
    )
    assert lines[0]["confidence"] == lines[1]["confidence"] == lines[0]["options"][0]["probability"]
    assert all("call" in option or "text" in option for option in lines[0]["options"])


@pytest.mark.parametrize(
    ("command", "content", "message"),
    [
        ("resolve", f"{LINE}\n{{oops", "cases.jsonl, line 2: not valid JSON"),
        ("resolve", f'{LINE}\n{{"query": "x", "entities": [{{}}]}}', "line 2: entities[0].id: Field required"),
        ("resolve", json.dumps(CALL), 'needs the field "query". This one\'s fields are: id, messages, call'),
        ("resolve", "query,answer\nx,1", "expected one JSON object a line"),
        ("resolve", json.dumps(REFERENCE, indent=2) + "\n{\n}", "line 17: a case needs"),
        ("resolve", "7", "line 1: expected a JSON object"),
        ("resolve", "", "holds no cases"),
        ("resolve", LINE.encode("utf-16"), "save it as UTF-8"),
        ("gate", json.dumps(CALL | {"call": {"arguments": {}}}), "line 1: call.name: Field required"),
    ],
)
def test_bad_input_is_one_line_that_names_the_place(run, command, content, message):
    status, _, err = run(command, content)
    assert status == 2
    assert message in err
    assert err.count("\n") == 1


def test_indented_objects_in_a_row_are_read_as_jq_writes_them(run):
    assert len(run("resolve", f"{json.dumps(REFERENCE, indent=2)}\n" * 2, "--json")[1].splitlines()) == 2


def test_gate_says_a_warning_once(run):
    assert run("gate", json.dumps({"call": CALL["call"]}))[1].count("No message from the user") == 1


def test_the_version_is_shown_and_a_request_is_told_from_a_file():
    assert CliRunner().invoke(app, ["--version"]).stdout.startswith("refgate 0.")
    assert "add --screen" in str(CliRunner().invoke(app, ["resolve", "snooze it"]).exception)


def test_help_imports_no_command():
    code = "import sys; from agent_tools.cli import app; app(['-h'], standalone_mode=False); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "Show the entities on a screen." in printed and "agent_tools.cli." not in printed


@pytest.mark.parametrize("command", [command.name for command in app.registered_commands])
def test_every_command_has_its_help(command):
    result = CliRunner().invoke(app, [command, "-h"])
    assert result.exit_code == 0 and f"{command} [OPTIONS]" in result.stdout


WATCHED = """
import sys

def watch(event, args):
    writes = event == "open" and isinstance(args[1], str) and set(args[1]) & set("wax+")
    if writes or event in ("socket.connect", "socket.getaddrinfo"):
        print("LEAK", event, args[0])

sys.addaudithook(watch)
sys.modules["torch"] = sys.modules["transformers"] = None
from agent_tools.cli import main
main()
"""


@pytest.mark.parametrize(
    ("arguments", "given", "expected"),
    [
        (["demo"], "", 'runs:    send_message(to="202-555-0162"'),
        (["resolve", "-"], LINE, "Zo"),
        (["gate", "-"], json.dumps(CALL), "c1: act"),
    ],
)
def test_nothing_is_sent_downloaded_or_written_and_torch_is_not_needed(tmp_path, arguments, given, expected):
    home = {name: str(tmp_path) for name in ("HOME", "TMPDIR", "XDG_CACHE_HOME")}
    command = [sys.executable, "-B", "-c", WATCHED, *arguments]
    done = subprocess.run(command, input=given.encode(), capture_output=True, cwd=tmp_path, env=os.environ | home)
    assert (done.returncode, done.stderr) == (0, b"")
    assert expected in done.stdout.decode()
    assert b"LEAK" not in done.stdout
    assert not list(tmp_path.iterdir())
