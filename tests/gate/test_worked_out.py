import pytest
from gate_talk import talk

from agent_tools import Gate

MONDAY = "2026-03-02"
SLOTS = [
    {"id": "s1", "coach": "Vik", "start": "2026-03-04T09:00", "price": 30, "place": "indoor"},
    {"id": "s2", "coach": "Vik", "start": "2026-03-04T15:00", "price": 45, "place": "indoor"},
    {"id": "s3", "coach": "Vik", "start": "2026-03-06T09:00", "price": 35, "place": "indoor"},
    {"id": "s4", "coach": "Uma", "start": "2026-03-05T09:00", "price": 20, "place": "garden"},
]
REVIEW = [{"id": "e1", "title": "Review", "start": "2026-03-03T10:00:00", "end": "2026-03-03T10:45:00"}]


def runs(name, arguments, *turns):
    return Gate().check({"name": name, "arguments": arguments}, messages=talk(*turns), now=MONDAY).action == "act"


def booked(said):
    return [slot["id"] for slot in SLOTS if runs("book_slot", {"slot_id": slot["id"]}, said, SLOTS)]


@pytest.mark.parametrize(
    ("said", "slots"),
    [
        ("book Vik on Friday", ["s3"]),
        ("book the Wednesday afternoon slot", ["s2"]),
        ("book the cheapest slot with Vik", ["s1"]),
        ("book Vik on Wednesday", []),
        ("book Vik tomorrow afternoon", []),
    ],
)
def test_only_the_record_that_a_description_leaves_runs(said, slots):
    assert booked(said) == slots


@pytest.mark.parametrize(
    ("said", "slot"),
    [("book Vik, but not on Friday", "s3"), ("book Vik before Friday", "s3"), ("book Vik's second cheapest", "s1")],
)
def test_a_word_that_rules_a_record_out_does_not_describe_it(said, slot):
    assert slot not in booked(said)


def test_a_new_date_describes_no_record():
    assert not runs("move_slot", {"slot_id": "s3", "date": "2026-03-06"}, "move my Vik slot to Friday", SLOTS)


def test_a_clothing_size_in_words():
    shirts = [{"sku": f"k{n}", "name": "Polo", "size": size} for n, size in enumerate(["M", "L", "XL"])]
    for said, sku in (("medium", "k0"), ("large", "k1"), ("extra large", "k2")):
        ran = [s["sku"] for s in shirts if runs("buy", {"sku": s["sku"]}, f"buy the polo in {said}", shirts)]
        assert ran == [sku]


@pytest.mark.parametrize(
    ("said", "ends"),
    [
        ("add a call tomorrow at 2pm", ["14:30", "15:00"]),
        ("add a call tomorrow at 2pm for three hours", ["17:00"]),
        ("add a call tomorrow from 2pm to 5pm", ["17:00"]),
        ("add a call tomorrow from 2pm for the rest of the day", []),
    ],
)
def test_an_end_follows_from_the_start(said, ends):
    call = {"title": "Call", "start": "2026-03-03T14:00:00"}
    ran = [
        end for end in ("14:30", "15:00", "17:00") if runs("add_event", call | {"end": f"2026-03-03T{end}:00"}, said)
    ]
    assert ran == ends


@pytest.mark.parametrize(
    ("answer", "start", "end"),
    [
        ("no, Wednesday", "04T15:00", "04T15:30"),
        ("no, make it 2pm", "03T14:00", "03T14:30"),
        ("no, start at 5pm", "03T17:00", "03T17:30"),
        ("no, end at 4pm", "03T15:00", "03T16:00"),
    ],
)
def test_an_answer_that_moves_the_start_moves_the_end_and_is_read_back(answer, start, end):
    gate, period = Gate(tiers={"add": "always_ask"}), {"start": "2026-03-03T15:00", "end": "2026-03-03T15:30"}
    verdict = gate.check({"name": "add", "arguments": period}, messages=talk("add a call tomorrow 3pm"), now=MONDAY)
    verdict = gate.answer(verdict, answer)
    assert verdict.action == "ask"
    assert gate.answer(verdict, "yes").call.arguments == {"start": f"2026-03-{start}", "end": f"2026-03-{end}"}


def test_a_rival_start_has_its_own_end():
    call = {"name": "add", "arguments": {"start": "2026-03-03T15:00", "end": "2026-03-03T15:30"}}
    messages = talk("call Tuesday 3pm, 30 min", "Tuesday, 3:00 to 3:30 PM. Add it?", "sorry, Wednesday")
    verdict = Gate().answer(Gate().check(call, messages=messages, now=MONDAY), "Wednesday")
    assert verdict.call.arguments == {"start": "2026-03-04T15:00", "end": "2026-03-04T15:30"}


@pytest.mark.parametrize(
    ("said", "levels"),
    [("open the vent halfway", [50]), ("open the vent all the way", [100]), ("shut the vent all the way", [])],
)
def test_a_level_in_words(said, levels):
    assert [level for level in (50, 100) if runs("set_vent", {"open_percent": level}, said)] == levels


@pytest.mark.parametrize(("said", "setting"), [("turn auto renew on", True), ("stop the auto renew", False)])
def test_a_bare_switch_follows_the_verb(said, setting):
    assert [on for on in (True, False) if runs("set_auto_renew", {"enabled": on}, said)] == [setting]


def test_a_moved_event_keeps_its_length():
    def moved(end):
        call = {"event_id": "e1", "start": "2026-03-03T15:00:00", "end": f"2026-03-03T{end}:00"}
        return runs("move_event", call, "move the review to 3pm", REVIEW)

    assert moved("15:45")
    assert not moved("16:00")
