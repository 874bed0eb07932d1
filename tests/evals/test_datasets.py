"""The public sets' derivations, on made-up upstream repositories."""

import json
import shlex
import struct
import subprocess
import sys
from dataclasses import replace

import pytest

from agent_tools import InputError
from agent_tools.evals.cases import read_cases
from agent_tools.evals.command import run_command
from agent_tools.evals.datasets import upstreams as up
from agent_tools.evals.datasets.__main__ import rebuild
from agent_tools.evals.selection import find_sets
from agent_tools.jsonl import read_records


def git(folder, *arguments, **options):
    return subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True, **options)


@pytest.fixture
def clones(tmp_path):
    return up.Clones(tmp_path / "my sources")


@pytest.fixture
def publish(clones):
    """Commits files to a clone, as a stand-in for the pinned commit. Values other than text are written as JSON."""

    def publish(upstream, files):
        (place := clones.place(upstream)).mkdir(parents=True, exist_ok=True)
        stream = f"commit refs/replace/{upstream.commit}\ncommitter A <a@example.com> 0 +0000\ndata 0\n".encode()
        for path, value in {upstream.licence or "README": "Terms", **files}.items():
            data = (
                value if isinstance(value, bytes) else (value if isinstance(value, str) else json.dumps(value)).encode()
            )
            stream += f"M 644 inline {path}\ndata {len(data)}\n".encode() + data + b"\n"
        git(place, "init", "--template=")
        git(place, "fast-import", input=stream)

    return publish


@pytest.fixture
def build(clones, tmp_path):
    """Runs the command for one set, checks that `refgate eval` can read it, and gives its records by id."""

    def build(name):
        rebuild(clones.folder, tmp_path / "out", [name])
        files = list((tmp_path / "out").glob(f"{name}/*.gz"))
        assert all(list(read_cases(file)) for file in files)
        return {r["id"]: r for file in files or [tmp_path / f"out/{name}.jsonl.gz"] for _, r in read_records(file)}

    return build


def meant(case):
    return sorted(entity["text"] for entity in case["entities"] if entity["id"] in case["answer"])


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.fixture
def refusal(capsys, monkeypatch):
    def refusal(*arguments):
        monkeypatch.setattr(sys, "argv", ["datasets", *map(str, arguments)])
        with pytest.raises(SystemExit, match="2"):
            run_command(rebuild)
        return capsys.readouterr().err

    return refusal


def test_each_missing_clone_is_named_once_and_nothing_is_written(clones, tmp_path, refusal):
    _, *commands = refusal(clones.folder, tmp_path / "out").splitlines()
    assert len(commands) == 12
    uibert = ["git", "clone", "https://github.com/google-research-datasets/uibert.git", str(clones.place(up.UIBERT))]
    assert shlex.split(commands[0]) == uibert
    assert list(tmp_path.iterdir()) == []


def test_a_clone_without_the_pinned_commit_is_told_to_fetch_it(clones, publish, tmp_path, refusal):
    publish(replace(up.SGD, commit="1" * 40), {})
    assert refusal(clones.folder, tmp_path, "--set", "sgd").split()[-3::2] == ["fetch", up.SGD.commit]


def test_a_plain_folder_inside_a_repository_is_not_a_clone(clones, tmp_path):
    git(tmp_path, "init")
    (clones.place(up.SGD) / "train").mkdir(parents=True)
    with pytest.raises(InputError, match="not a git repository"):
        clones.require([up.SGD])


def test_a_missing_file_is_named(clones, publish, tmp_path, refusal):
    publish(up.UIBERT, {})
    assert "ref_exp/dev.tfrecord" in refusal(clones.folder, tmp_path, "--set", "refexp")


def test_an_unknown_set_lists_the_known_ones(tmp_path, refusal):
    assert "'assistant'; choose from reference/refexp" in refusal(tmp_path, tmp_path, "--set", "assistant")


def field(number, data):
    size = bytes([len(data)] if len(data) < 128 else [len(data) & 127 | 128, len(data) >> 7])
    return bytes([number << 3 | 2]) + size + data


def feature(values):
    if isinstance(values[0], str):
        return field(1, b"".join(field(1, value.encode()) for value in values))
    floats = isinstance(values[0], float)
    return field(2 if floats else 3, field(1, struct.pack(f"<{len(values)}{'f' if floats else 'B'}", *values)))


def tfrecord(id_, marked_top):
    features = {"id": [id_], "ref_exp/text": ["the top button"], "ref_exp/label": [0]}
    for part, tops in (("object", [marked_top]), ("view_hierarchy", [0.0, 0.2, 0.9])):
        edges = {"xmin": [0.0] * len(tops), "xmax": [0.5] * len(tops), "ymin": tops, "ymax": [t + 0.1 for t in tops]}
        features |= {f"{part}/bbox/{edge}": values for edge, values in edges.items()}
    leaves = {"class/name": ["Button"] * 3, "text": ["Save", "Quit", ""], "description": [""] * 3}
    leaves["id/name"] = ["saveDraft", "quit", "navigationBarBackground"]
    features |= {f"view_hierarchy/{name}": values for name, values in leaves.items()}
    entries = (field(1, field(1, f"image/{k}".encode()) + field(2, feature(v))) for k, v in features.items())
    example = field(1, b"".join(entries))
    return struct.pack("<Q4x", len(example)) + example + bytes(4)


@pytest.fixture
def uibert(publish):
    publish(
        up.UIBERT,
        {"ref_exp/dev.tfrecord": tfrecord("1", 0.0) + tfrecord("9", 0.5), "ref_exp/test.tfrecord": tfrecord("2", 0.2)},
    )


def test_refexp_answers_with_the_leaf_under_the_raters_box(uibert, build, tmp_path):
    cases = build("reference/refexp")
    assert {id_: meant(case) for id_, case in cases.items()} == {"refexp-1": ["Save"], "refexp-2": ["Quit"]}
    quit_, save = sorted(cases["refexp-1"]["entities"], key=lambda entity: entity["text"])
    assert (save["properties"], quit_["box"]) == ({"resource_id": "save draft"}, [0, 384, 540, 576])
    assert cases["refexp-1"]["slice"] == "spatial"
    (path,) = find_sets(tmp_path / "out").values()
    first = path.read_bytes()
    build("reference/refexp")
    assert path.read_bytes() == first


def test_screenqa_and_the_pool_keep_test_screens_out_of_training(uibert, publish, build):
    screen = "LIST_ITEM 0 999 0 500 (TEXT Tea 0 500 0 100, TEXT Jam 0 500 100 200), IMAGE a jar 0 9 0 9, BUTTON Pay 12 now 0 500 500 600"
    publish(up.SCREEN_ANNOTATION, {"valid.csv": "id,screen\n" + "".join(f'{n},"{screen}"\n' for n in (1, 2, 3))})
    asked = [
        (1, "What is due?", "12"),
        (1, "What is sold?", "Tea and Jam"),
        (1, "Who pays?", "<no answer>"),
        (1, "Is tea selected?", "Tea"),
        (2, "What is due?", "12"),
        (3, "What is due?", "12"),
    ]
    *train, test = ({"image_id": n, "question": question, "ground_truth": [answer]} for n, question, answer in asked)
    publish(up.SCREEN_QA, {"short_answers/validation.json": train, "short_answers/test.json": [test]})
    assert {id_: meant(case) for id_, case in build("reference/screenqa").items()} == {
        "screenqa-1-0": ["Pay 12 now"],
        "screenqa-1-1": ["Jam", "Tea"],
        "screenqa-1-2": [],
        "screenqa-3-0": ["Pay 12 now"],
    }
    assert {id_: len(screen["entities"]) for id_, screen in build("reference/screen_pool").items()} == {"rico-1": 3}


def test_commands_get_rivals_and_a_test_sentence_is_not_trained_on(publish, build):
    said = "dim the hall lights"
    slurp = {"slurp_id": 1, "sentence": said, "sentence_annotation": said, "scenario": "iot", "action": "hue_lightdim"}
    publish(up.SLURP, {"dataset/slurp/test.jsonl": lines(slurp), "dataset/slurp/devel.jsonl": ""})
    rows = f"answerid;scenario;intent;answer_from_anno;answer_annotation\n1;iot;hue_lightdim;please {said};\n2;alarm;remove;drop my six am alarm;[time : six am]\n"
    publish(up.HWU64, {"CrossValidation/autoGeneFromRealAnno/KFold_1/trainset/all.csv": rows})
    cases = build("reference/commands")
    assert cases.keys() == {"commands-slurp1", "commands-hwu2"}
    assert [text.split()[0] for text in meant(cases["commands-slurp1"])] == ["Hall"]
    alarms = {e["id"]: e["properties"]["time"] for e in cases["commands-hwu2"]["entities"] if e["type"] == "alarm"}
    assert (len(alarms), [alarms[id_] for id_ in cases["commands-hwu2"]["answer"]]) == (3, ["6:00 AM"])


def test_altentities_drops_a_training_pair_that_is_all_in_test(publish, build, tmp_path):
    def asked(*names):
        choices = [{"name": name, "wikipedia_url": name, "description": "<b>Long</b>  read"} for name in names]
        return {"question": "Which?", "choices": choices, "target_index": 1, "expressions": ["the long one"]}

    files = {f"data/{domain}/{split}.json": [] for domain in ("recipes", "songs") for split in ("dev", "test")}
    publish(
        up.ALT_ENTITIES,
        files | {"data/books/test.json": [asked(*"AB")], "data/books/dev.json": [asked(*"BA"), asked(*"AC")]},
    )
    cases = build("reference/altentities")
    assert {id_: meant(case) for id_, case in cases.items()} == {
        "altentities-books-test0-0": ["B"],
        "altentities-books-dev1-0": ["C"],
    }
    assert cases["altentities-books-dev1-0"]["entities"][0]["properties"] == {"description": "Long read"}
    assert (tmp_path / "out/reference/altentities/LICENSE.AltEntities").read_text() == "Terms"


def test_sgd_gives_references_and_a_wrong_call_from_a_passed_over_offer(publish, build):
    def turn(speaker, utterance, act, value, **more):
        action = {"act": act, "slot": "hotel_name", "values": [value], "canonical_values": [value]}
        state = {"active_intent": "Book", "slot_values": {}}
        return {
            "speaker": speaker,
            "utterance": utterance,
            "frames": [{"service": "Hotels_1", "actions": [action], "state": state, **more}],
        }

    turns = [
        turn("USER", "Find a hotel", "INFORM_INTENT", ""),
        turn("SYSTEM", "The Elm?", "OFFER", "Elm"),
        turn("USER", "Another", "REQUEST_ALTS", ""),
        turn("SYSTEM", "The Oak?", "OFFER", "Oak"),
        turn("USER", "What is its number?", "REQUEST", ""),
        turn("SYSTEM", "Book the Oak?", "CONFIRM", "Oak"),
        turn("USER", "Yes", "AFFIRM", ""),
        turn(
            "SYSTEM", "Done", "NOTIFY_SUCCESS", "", service_call={"method": "Book", "parameters": {"hotel_name": "Oak"}}
        ),
    ]
    intent = {
        "name": "Book",
        "description": "",
        "is_transactional": True,
        "required_slots": ["hotel_name"],
        "optional_slots": {},
    }
    schema = [
        {
            "service_name": "Hotels_1",
            "intents": [intent],
            "slots": [{"name": "hotel_name", "description": "", "is_categorical": False}],
        }
    ]
    dialogues = [{"dialogue_id": "1", "services": ["Hotels_1"], "turns": turns}]
    publish(
        up.SGD,
        {
            "train/schema.json": [],
            "test/schema.json": schema,
            "test/dialogues_001.json": dialogues,
            "test/dialogues_012.json": "left out",
        },
    )
    assert [(id_, c["slice"], meant(c)) for id_, c in build("reference/sgd").items()] == [
        ("sgd-test-1-4", "request", ["Oak"])
    ]
    right, wrong = build("gate/sgd").values()
    assert (right["kind"], right["correct"], right["unseen_service"]) == ("confirmed", True, True)
    assert (wrong["kind"], wrong["correct"], wrong["call"]["arguments"]) == (
        "other_offer",
        False,
        {"hotel_name": "Elm"},
    )
    assert wrong["messages"] == right["messages"]


def test_when2call_schemas_become_json_schema(publish, build):
    tool = {"name": "paint", "parameters": {"type": "dict", "properties": {"type": {"type": "float"}}}}
    row = {
        "uuid": "u",
        "source_id": "s",
        "question": "Paint it",
        "tools": [json.dumps(tool)],
        "correct_answer": "request_for_info",
    }
    row["answers"] = {"tool_call": json.dumps({"name": "paint", "arguments": {"type": 1}})}
    publish(up.WHEN2CALL, {"data/test/when2call_test_llm_judge.jsonl": lines(row)})
    (case,) = build("gate/when2call").values()
    assert (case["expected"], case["correct"]) == ("ask", False)
    assert case["tools"][0]["function"]["parameters"] == {"type": "object", "properties": {"type": {"type": "number"}}}


def test_introplan_lists_options_and_drops_repeats_and_contradictions(publish, build):
    task = "Scene: two cans\nTask: Put the Coke away.\nScene objects: Coke, Sprite\nTask category: spatial\nUser intent (object): {}\nUser intent (location): top drawer\nPossible objects: Coke\nPossible locations: top drawer, bottom drawer\n\n"
    files = "mobile_manipulation mobile_manipulation_knowledge safe_mobile_calibration safe_mobile_knowledge safe_mobile_test"
    publish(up.INTROPLAN, {f"data/{file}.txt": task.format("Coke") + task.format("Sprite") for file in files.split()})
    (case,) = build("gate/introplan").values()
    options, acceptable, (intent,) = case["derived"].values()
    assert (case["expected"], case["group"], len(options), len(acceptable)) == ("ask", "put the x away", 4, 2)
    assert options[intent] == "pick up the Coke and put it in the top drawer"


def test_tau_labels_calls_on_which_both_golds_agree(publish, build):
    def action(order, *items):
        return {"action_id": order, "name": "return_items", "arguments": {"order_id": order, "item_ids": list(items)}}

    def task(id_, *actions):
        return {
            "id": id_,
            "user_scenario": {"instructions": "Return things"},
            "evaluation_criteria": {"actions": actions},
        }

    gold, messages = [action("A", "1", "2"), action("D", "5")], [{"role": "user", "content": "Return them"}]
    made = [action("A", "2", "1"), action("A", "1", "2"), action("A", "3"), action("B", "3"), action("C", "4"), gold[1]]
    for call in made:
        result = "Error: no such order" if call["action_id"] == "C" else "Done for ann_lee_1234"
        messages += [
            {"role": "assistant", "tool_calls": [{"id": "vendor", **call}]},
            {"role": "tool", "id": "vendor", "content": result},
        ]
    run = {
        "task_id": "wrong",
        "messages": messages,
        "reward_info": {"action_checks": [{"action": one} for one in gold]},
    }
    results = {"tasks": [task("7", *gold)], "simulations": [run], "info": {"environment_info": {"policy": "Be fair."}}}
    runs = "web/leaderboard/public/submissions/toolorchestra_nvidia_2025-12-02/trajectories/toolorchestra_{}_gpt-5_1trial.json"
    publish(up.TAU2_RUNS, {runs.format("retail"): results, runs.format("airline"): {"simulations": []}})
    publish(
        up.TAU2,
        {"data/tau2/domains/retail/tasks.json": [task("7", gold[0])], "data/tau2/domains/airline/tasks.json": []},
    )
    tool = "raise SystemExit\ndef get_info():\n    return {'type': 'function', 'function': {'name': 'return_items'}}"
    publish(up.TAU, {"historical_trajectories/gpt-4o-airline.json": [], "tau_bench/envs/retail/tools/return.py": tool})
    publish(up.AGENT_RX, {"data/tau_retail/tau_dataset_full.json": []})
    cases = list(build("gate/tau").values())
    assert [case["kind"] for case in cases] == ["correct", "wrong_arguments", "unwarranted_action", "rejected_by_tool"]
    assert (cases[1]["hidden"]["wrong_args"], cases[1]["group"]) == (["item_ids"], "retail/ann_lee_1234")
    assert (cases[0]["rules"], cases[0]["tools"][0]["function"]) == (["Be fair."], {"name": "return_items"})
    assert "vendor" not in json.dumps(cases)
