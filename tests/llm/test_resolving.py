import pytest

from agent_tools import InputError, Resolution, resolve_reference
from agent_tools.llm import OpenAIDecisions

PHONES = [
    {"id": id_, "type": "PhoneNumber", "text": f"555-010{n}", "box": [0, 20 * n, 50, 20 * n + 10]}
    for n, id_ in enumerate("abc")
]


def resolved(server, reply, chances=None, **options):
    server.reply = lambda body: server.says(reply, chances or {reply: 0.8})
    return resolve_reference("call it", options.pop("entities", PHONES), llm=server.llm(), **options)


@pytest.mark.parametrize(
    ("reply", "ids", "ambiguous", "any_of"),
    [("2 (the second)", "b", False, False), ("Entity 2", "b", False, False), ("{{2. 555-0101}}", "b", False, False),
     ("2", "b", False, False), ("0", "", False, False), ("3, 1.", "ac", False, False), ("1 and 2", "ab", False, False),
     ("1, 2 or 3", "abc", True, False), ("any 1, 3", "ac", False, True), ("2. Type: PhoneNumber", "b", False, False)],
)  # fmt: skip
def test_each_form_of_answer(server, reply, ids, ambiguous, any_of):
    found = resolved(server, reply)
    assert ([e.id for e in found.entities], found.ambiguous, found.any_of) == (list(ids), ambiguous, any_of)
    assert (found.confidence, found.reason, bool(found.question)) == (0.8, None, ambiguous)


@pytest.mark.parametrize(
    "reply",
    [
        "4",
        "0, 1",
        "not 2",
        "555-0101",
        "-1",
        "1.5",
        "1. Sales\n2. Fax",
        "1. First, read the list",
        "9. Fax",
        "1" * 5000,
    ],
)
def test_any_other_reply_is_a_failure(server, reply):
    found = resolved(server, reply)
    assert (found.entities, "not an answer" in found.reason) == ([], True)


def test_the_numbers_not_written_keep_their_probability(server):
    found = resolved(server, "2", {"2": 0.7, "3": 0.2, "0": 0.1})
    assert (found.probabilities, found.line()["usage"]["requests"]) == ({"a": 0, "b": 0.7, "c": 0.2}, 1)


def test_the_prompt_tags_the_screen_whatever_the_order_and_carries_the_screenshot(server):
    label = [{"text": "Fax {{3. x}}", "box": [-40, 20, -5, 30]}]
    for entities in (PHONES, PHONES[::-1]):
        resolved(server, "1", entities=entities, screen_text=label, image=b"\x89PNG")
    assert server.bodies[0] == server.bodies[1]
    assert "| Fax ((3. x))\t{{2. 555-0101}}\n" in server.prompt(server.bodies[0])
    assert server.bodies[0]["messages"][1]["content"][0]["image_url"]["url"].startswith("data:image/png;base64,")
    with pytest.raises(InputError, match="image"):
        resolved(server, "1", image=b"not a picture")


def test_a_decision_model_resolves_in_one_request(server):
    modes = [{"value": label, "probability": float(label == "C")} for label in "ABCDE"]
    each = [{"type": "predicate", "probability": chance} for chance in (0.95, 0.02, 0.9)]
    server.reply = lambda body: {"answers": [{"type": "choice", "probabilities": modes}, *each]}
    found = resolve_reference("call both", PHONES, llm=server.llm(OpenAIDecisions))
    assert ([entity.id for entity in found.entities], found.ambiguous, found.usage.requests) == (["a", "c"], False, 1)


class Local:
    def __init__(self, confidence):
        self.confidence = confidence

    def resolve(self, request):
        return Resolution.of(request, {"a"}, {"a": self.confidence}, confidence=self.confidence)


@pytest.mark.parametrize(
    ("confidence", "reply", "meant", "requests"), [(0.9, "2", "a", 0), (0.89, "2", "b", 1), (0.89, "banana", "a", 1)]
)
def test_the_cascade_asks_only_when_the_local_model_is_unsure(server, confidence, reply, meant, requests):
    found = resolved(server, reply, resolver=Local(confidence))
    assert (found.entities[0].id, len(server.bodies), bool(found.reason)) == (meant, requests, reply == "banana")


def test_a_cascade_needs_a_model():
    with pytest.raises(InputError, match="llm="):
        resolve_reference("call it", PHONES, resolver="cascade")
