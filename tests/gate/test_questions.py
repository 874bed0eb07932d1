import pytest
from gate_talk import talk

from agent_tools import Call, Entity, Gate, Option, Rule
from agent_tools.gate.questions import call_question, choice_question
from agent_tools.gate.reading_back import describe
from agent_tools.gate.verdict import Pending


@pytest.mark.parametrize(
    ("name", "arguments", "said"),
    [
        ("lights_off", {}, "run lights off"),
        ("reboot_router", {}, "reboot router"),
        ("calendar.events.patch", {}, "run calendar events patch"),
        ("smart_home.unlockDoor", {"door": "front"}, 'unlock door (smart home): door "front"'),
        ("set_alarm", {"repeat": False, "label": None, "n": 1}, "set alarm: not repeat; label none; n 1"),
        ("delete_file", {"is_permanent": True}, "delete file: permanent"),
        ("refund", {"amount_cents": 2450}, "refund: amount 24.50 (2450 cents)"),
        ("reply", {"body": "Hi,\n\nDone.", "command": "a\nb"}, 'reply: body "Hi, Done."; command "a\\nb"'),
        ("book", {"at": "2027-01-03T06:30:00"}, "book: at Sunday 3 January 2027 at 06:30"),
        ("book", {"at": "2027-01-03T06:30:15+02:00"}, "book: at Sunday 3 January 2027 at 06:30:15 UTC+02:00"),
        ("open", {"a": "2027-01-03.txt", "b": "2027-13-45"}, 'open: a "2027-01-03.txt"; b 2027-13-45'),
    ],
)
def test_a_call_is_read_back_in_plain_words(name, arguments, said):
    assert describe(Call(name=name, arguments=arguments)) == said


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"id": "f1"}, 'Q3 invoice.pdf, id "f1"'),
        ({"file_id": "f1"}, 'file Q3 invoice.pdf, id "f1"'),
        ({"fileIds": ["f1"]}, 'files Q3 invoice.pdf, id "f1"'),
        ({"file": "f1", "drive": "team/eu"}, 'file Q3 invoice.pdf, "f1"; drive "team/eu"'),
    ],
)
def test_a_record_is_read_back_by_name_beside_the_value_that_picks_it(arguments, said):
    files = [{"id": "f1", "name": "Q3 invoice.pdf", "drive": "team/eu"}, {"name": "Scans", "drive": "team/eu"}]
    call, messages = {"name": "delete_file", "arguments": arguments}, talk("delete the Q3 invoice", files)
    question = Gate(tiers={"delete_file": "always_ask"}).check(call, messages=messages).question
    assert question == f"Go ahead and delete file: {said}? (yes or no)"


def test_a_list_is_not_asked_about_by_a_name_that_says_nothing():
    events = [{"id": "e1", "title": "Yoga", "day": "Friday"}, {"id": "e2", "title": "Yoga", "day": "Monday"}]
    call = {"name": "remove", "arguments": {"event_id": "e1"}}
    assert Gate().check(call, messages=talk("remove yoga", ("agenda", events))).question.startswith("Which event:")


def test_a_choice_inside_a_list_names_the_value_and_marks_its_place():
    calls = [Call(name="order_food", arguments={"items": [{"dish": "soup", "count": n}]}) for n in (2, 1)]
    options = [Option(call=call, probability=0.5, label="1", argument=("items", 0, "count")) for call in calls]
    assert call_question(options, Pending(offered=[0, 1])).startswith(
        'Which count: 2 or 1? I will then order food: items (dish "soup", count the one you pick).'
    )


@pytest.mark.parametrize(
    ("argument", "said"),
    [
        ("from_account", "I will then transfer: from account the one you pick; amount 5."),
        ("to_account", "I will then transfer: to account the one you pick; amount 5."),
        ("account", "I will then transfer: amount 5."),
    ],
)
def test_a_choice_of_source_or_destination_says_which_it_is(argument, said):
    options = [
        Option(
            call=Call(name="transfer", arguments={argument: n, "amount": 5}),
            probability=0.5,
            label=n,
            argument=(argument,),
        )
        for n in ("checking", "savings")
    ]
    assert call_question(options, Pending(offered=[0, 1])).startswith(f"Which account: checking or savings? {said}")


@pytest.mark.parametrize(
    ("people", "said"),
    [(["u1", "u2"], 'Ana, "u1" and Ben, "u2"'), (["u2"], '"u2"'), (["u1", "u3"], 'Ana, "u1" and "u3"')],
)
def test_a_changed_value_is_not_read_back_under_the_old_ones_name(people, said):
    options = [
        Option(call=Call(name="invite", arguments={"who": who}), probability=1) for who in (["u1", "u2"], people)
    ]
    records = [(("who", n), name, Entity(id=name, type="person", text=name)) for n, name in enumerate(["Ana", "Ben"])]
    assert (
        call_question(options, Pending(offered=[1], records=records)) == f"Go ahead and invite: who {said}? (yes or no)"
    )


def test_a_planners_option_is_worded_as_part_of_the_question():
    options = [Option(text="Wash the cup.", probability=1)]
    pending = Pending(offered=[0], warnings=["It may be hot"])
    assert choice_question(options, pending) == "It may be hot. Shall I wash the cup? (yes or no)"


def test_a_rules_reason_ends_before_the_question_begins():
    gate = Gate(rules=[Rule(lambda call: "that is a lot", user_may_vouch=True)], tiers={"pay": "allow"})
    assert "that is a lot. Go ahead and pay?" in gate.check({"name": "pay"}).question
