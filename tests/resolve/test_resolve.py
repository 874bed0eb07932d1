import asyncio
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent_tools import InputError, aresolve_reference, resolve_reference
from agent_tools.resolve.decoding import Mode, decode

ROWS = [("Sales", "617-555-0101"), ("Support", "617-555-0145"), ("Fax", "303-555-0177")]
NUMBERS = [
    {"id": label, "type": "phone_number", "text": number, "box": [220, 100 + 60 * n, 380, 130 + 60 * n]}
    for n, (label, number) in enumerate(ROWS)
]
LABELS = [{"text": label, "box": [20, 100 + 60 * n, 180, 130 + 60 * n]} for n, (label, _) in enumerate(ROWS)]
ALARM = {"id": "alarm", "type": "alarm", "origin": "background", "text": "Wake up", "properties": {"status": "ringing"}}


def listed(kind, *texts, **columns):
    return [
        {
            "id": text,
            "type": kind,
            "text": text,
            "properties": {"list_position": n + 1, **{name: values[n] for name, values in columns.items()}},
        }
        for n, text in enumerate(texts)
    ]


def ids(found):
    return [entity.id for entity in found.entities]


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("call the bottom one", ["Fax"]),
        ("ring support", ["Support"]),
        ("dial the number ending in 0101", ["Sales"]),
        ("snooze it", ["alarm"]),
        ("save both 617 numbers", ["Sales", "Support"]),
        ("what is the capital of Peru", []),
    ],
)
def test_entities_on_screen_and_in_the_background(query, answer):
    found = resolve_reference(query, [*NUMBERS, ALARM], screen_text=LABELS)
    assert (ids(found), found.ambiguous, found.question) == (answer, False, None)


def test_one_of_two_is_ambiguous_and_the_question_tells_them_apart():
    found = resolve_reference("call the 617 number", NUMBERS, screen_text=LABELS)
    assert found.ambiguous
    assert found.question == "Which phone number: 617-555-0101 (Sales) or 617-555-0145 (Support)?"


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("the second one", ["Bellevue"]),
        ("book the cheapest", ["Citadel"]),
        ("the first and last", ["Astor", "Citadel"]),
    ],
)
def test_a_list_that_was_read_out(query, answer):
    hotels = listed("hotel", "Astor", "Bellevue", "Citadel", price=["$140", "$210", "$95"])
    assert ids(resolve_reference(query, hotels)) == answer


@pytest.mark.parametrize(
    ("query", "name"),
    [("call Иван", "Иван Петров"), ("call 王伟", "王伟"), ("call 민준", "김민준"), ("call zoe", "Zoë Brandão"), ("call ivan", "Иван Петров")],
)  # fmt: skip
def test_names_in_any_script(query, name):
    people = listed("contact", "Иван Петров", "Ольга Смирнова", "王伟", "李娜", "김민준", "박서연", "Zoë Brandão")
    assert ids(resolve_reference(query, people)) == [name]


@pytest.mark.parametrize("place", [0, 517, 999])
def test_a_thousand_entities_and_two_hundred_turns(place):
    rng = random.Random(0)
    names = [f"{rng.choice(['budget', 'notes', 'photo', 'plan'])}_{n}.pdf" for n in range(1000)]
    names[place] = "zeppelin itinerary.pdf"
    history = [{"role": role, "text": "tell me more"} for role in ("user", "assistant")] * 100
    found = resolve_reference("open the zeppelin itinerary", listed("file", *names), history=history)
    assert ids(found) == [names[place]]
    assert len(found.probabilities) == 1000


TEXTS = st.text(max_size=12) | st.sampled_from(["Sam", "$40", "{{1. x}}", "[SEP]", "7:30 PM"])
BOXES = st.tuples(*[st.integers(-20, 60)] * 2, *[st.integers(0, 30)] * 2).map(
    lambda b: [b[0], b[1], b[0] + b[2], b[1] + b[3]]
)
ENTITIES = st.fixed_dictionaries(
    {
        "type": st.sampled_from(["", "contact", "button"]),
        "text": TEXTS,
        "box": st.none() | BOXES,
        "properties": st.dictionaries(st.sampled_from(["list_position", "note", "price"]), TEXTS | st.integers(0, 3)),
    }
)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(TEXTS, st.lists(ENTITIES, max_size=6), st.randoms(use_true_random=False))
def test_the_order_of_entities_changes_nothing(query, entities, rng):
    entities = [entity | {"id": n} for n, entity in enumerate(entities)]
    found = resolve_reference(f"the {query}", entities)
    assert resolve_reference(f"the {query}", rng.sample(entities, len(entities))) == found
    assert found.probabilities.keys() == {str(n) for n in range(len(entities))}
    assert all(0 <= p <= 1 for p in [found.confidence, *found.probabilities.values()])


def test_threads_and_the_async_twin_agree():
    def ask(query):
        return resolve_reference(query, NUMBERS, screen_text=LABELS)

    queries = ["ring support", "call the top one", "fax it"] * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, queries)) == list(map(ask, queries))
    assert asyncio.run(aresolve_reference("fax it", NUMBERS, screen_text=LABELS)) == ask("fax it")


@pytest.mark.parametrize(
    ("query", "entities", "message"),
    [
        (" ", NUMBERS, "query: is empty"),
        ("x", [{"text": "a"}], r"entities\[0\].id: Field required"),
        ("x", [{"id": 1}, {"id": "1"}], "2 entities have the id '1'"),
        ("x", [{"id": 1, "box": [9, 9, 1, 1]}], r"entities\[0\].box: a box is"),
        ("x", [{"id": 1, "bbox": [0, 0, 1, 1]}], r"entities\[0\].bbox"),
        ("x", [{"id": n} for n in range(20_001)], "at most 20000"),
    ],
)
def test_bad_input_names_the_field(query, entities, message):
    with pytest.raises(InputError, match=message):
        resolve_reference(query, entities)


@pytest.mark.parametrize(("query", "answer"), [("switch to the gallery", "Gallery"), ("call the shop", "555-0101")])
def test_a_label_that_is_an_entity_can_be_meant_or_can_point_to_its_value(query, answer):
    rows = [
        [("text", "Feed"), ("text", "Gallery"), ("text", "Saved")],
        [("text", "Shop"), ("phone_number", "555-0101")],
    ]
    entities = [
        {"id": text, "type": kind, "text": text, "box": [200 * x, 80 * y, 200 * x + 150, 80 * y + 30]}
        for y, row in enumerate(rows)
        for x, (kind, text) in enumerate(row)
    ]
    assert ids(resolve_reference(query, entities)) == [answer]


def test_a_plain_record_is_an_entity():
    people = [{"id": 1, "name": "Ana", "team": "sales"}, {"id": 2, "name": "Bo", "team": "legal"}]
    [found] = resolve_reference("the one in legal", people).entities
    assert (found.id, found.text, found.properties) == ("2", "Bo", {"team": "legal"})


def test_a_folder_that_holds_no_model_is_named(tmp_path):
    with pytest.raises(InputError, match="not a folder that `refgate train` wrote"):
        resolve_reference("x", NUMBERS, resolver=tmp_path)


def test_decoding_agrees_with_the_sum_over_sets():
    # Each is a member with chance 3/4, 3/4, 1/4. Of the sets of two or more, {0, 1} has 27/42.
    modes = np.log([0.1, 0.1, 0.8, 1e-12, 1e-12])
    found = decode(np.zeros(3), np.log([3, 3, 1 / 3]), modes)
    assert (found.mode, found.chosen) == (Mode.SEVERAL, [0, 1])
    assert found.confidence == pytest.approx(0.8 * 27 / 42)
    assert found.probabilities == pytest.approx(0.1 / 3 + 0.8 * np.array([39, 39, 15]) / 42)
