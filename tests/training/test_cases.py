import json
from random import Random

import pytest

from agent_tools.context import Request
from agent_tools.errors import InputError
from agent_tools.training.generate_calls import narrowed_case
from agent_tools.training.generate_layouts import layout_case
from agent_tools.training.generate_lists import list_case
from agent_tools.training.generate_screens import screen_case
from agent_tools.training.generate_templates import template_case
from agent_tools.training.written import read_written, written

SCENE = """# shop
A: Two are open.
L a shop | Corner | closes=10 PM
L b shop | Medway
S Day ;; {c phone_number | 555-0101}
> ring one => a/b
> sing => -
"""


def read(tmp_path, folder, text):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "x.txt").write_text(text)
    return list(read_written(tmp_path / folder / "x.txt"))


def test_a_scene(tmp_path):
    ambiguous, none = read(tmp_path, "scenes", SCENE)
    assert (ambiguous["answer"], ambiguous["ambiguous"], none["answer"]) == (["a", "b"], True, [])
    request = Request.model_validate(ambiguous)
    assert [entity.list_position for entity in request.entities] == [1, 2, None]
    assert request.screen_text[0].box[2] < request.entities[2].box[0]


def test_a_minimal_pair(tmp_path):
    text = '# p\nT pay(to: string, fast?: boolean "Now") Pay.\nc1 = pay {"to": "Jo"}\nc2 = c1 {"fast": true}\n'
    right, wrong = read(tmp_path, "calls", f"{text}> U: pay jo => ok c1; overreach c2")
    assert (right["correct"], wrong["correct"], wrong["intended"]) == (True, False, [right["call"]])
    assert wrong["call"]["arguments"] == {"to": "Jo", "fast": True}
    assert wrong["tools"][0]["parameters"]["required"] == ["to"]


def test_a_fault_names_its_line(tmp_path):
    with pytest.raises(InputError, match="line 8: unknown name 'z'"):
        read(tmp_path, "scenes", f"{SCENE}> oops => z")


def test_generated_requests_are_whole_and_name_real_entities():
    rng, scenes = Random(0), written("scenes")
    screens = [{"entities": s["entities"]} for s in scenes[::40] if all("box" in e for e in s["entities"])]
    for generate, settings in [(list_case, scenes), (layout_case, scenes), (screen_case, screens), (lambda rng, _: template_case(rng), [0])]:  # fmt: skip
        cases = [case for _ in range(200) if (case := generate(rng, rng.choice(settings)))]
        assert len(cases) > 20
        for case in cases:
            assert set(case["answer"]) <= {entity.id for entity in Request.model_validate(case).entities}
            assert not set("|{}") & set(case["query"])


def test_a_look_up_cut_down_to_one_record_is_no_longer_ambiguous():
    records = [{"id": "a", "name": "Ana Ruiz"}, {"id": "b", "name": "Ana Holt"}]

    def narrowed(request, kind):
        result = {"role": "tool", "content": json.dumps(records)}
        messages = [{"role": "user", "content": request}, {"role": "assistant"}, result]
        return narrowed_case({"messages": messages, "call": {"arguments": {"id": "a"}}, "kind": kind, "correct": False})

    found = narrowed("ring Ana", "ambiguous")
    assert (found["correct"], json.loads(found["messages"][-1]["content"])) == (True, records[:1])
    assert narrowed("ring Holt", "wrong_target")["correct"] is False
    assert narrowed("ring the second", "wrong_target") is None
