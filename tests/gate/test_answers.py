import json

import pytest
from gate_talk import talk
from hypothesis import given, settings
from hypothesis import strategies as st

from agent_tools import Call, Gate, InputError, Option, Rule, Verdict
from agent_tools.evals import answers
from agent_tools.gate.answers import understand
from agent_tools.gate.decision import asking
from agent_tools.resolve.result import Resolution

SAMS = [
    {"name": "Sam Okafor", "phone": "202-555-0114", "note": "climbing"},
    {"name": "Sam Lindqvist", "phone": "202-555-0162", "note": "work"},
]
CLIMBING, WORK = (sam["phone"] for sam in SAMS)
PAY = {
    "name": "pay",
    "parameters": {
        "type": "object",
        "properties": {
            "payee": {"type": "string"},
            "amount": {"type": "number"},
            "date": {"type": "string"},
            "speed": {"enum": ["standard", "instant"]},
        },
    },
}
PAYMENT = {"payee": "Mara", "amount": 50, "date": "2026-03-06", "speed": "standard"}


def asked(name, arguments, request, records=None, gate=None, source="search_contacts", **context):
    gate = gate or Gate(tiers={name: "always_ask"})
    messages = [{"role": "user", "content": request}]
    messages += [{"role": "tool", "name": source, "content": json.dumps(records)}] if records else []
    verdict = gate.check({"name": name, "arguments": arguments}, messages=messages, now="2026-03-02", **context)
    assert verdict.action == "ask"
    return verdict


@pytest.fixture(scope="module")
def which_sam():
    arguments = {"to": CLIMBING, "body": "Running 10 minutes late"}
    return asked("send_message", arguments, "tell Sam I'm ten minutes late", SAMS, Gate())


@pytest.fixture(scope="module")
def payment():
    return asked("pay", PAYMENT, "pay Mara 50 on Friday", tools=[PAY])


def test_the_question_names_the_choice_what_will_run_and_the_way_out(which_sam):
    assert which_sam.question.startswith("Which Sam: Sam Okafor (climbing) or Sam Lindqvist (work)?")
    assert "Running 10 minutes late" in which_sam.question
    assert '"no"' in which_sam.question
    assert which_sam.call is None


@pytest.mark.parametrize(
    ("answer", "phone"),
    [
        *[(text, WORK) for text in (
            "the work one", "work", "Lindqvist", "Sam Lindqvist", "lindquist", "2", "two", "#2", "number two",
            "the second one", "second", "2nd", "the last one", "the latter", "option 2", "Sam from work please",
            "no, the work one", "oh sorry, I meant the one from work", "not the climbing one", "yes, Lindqvist",
            "send it to Lindqvist", "the one ending in 0162", "202-555-0162", "Lindqvist, not Okafor", "WORK SAM!",
            "my work colleague", "the one I work with", "the second one, Lindqvist", "text Lindqvist", "Sam L",
        )],
        *[(text, CLIMBING) for text in (
            "Okafor", "1", "one", "first", "the first one", "the climber", "climbing Sam", "my climbing buddy",
            "the former", "not work", "the one I climb with", "um, okafor I guess",
        )],
    ],
)  # fmt: skip
def test_a_choice_runs_exactly_that_call(which_sam, answer, phone):
    verdict = Gate().answer(which_sam, answer)
    assert verdict.action == "act"
    assert verdict.call == Call(name="send_message", arguments={"to": phone, "body": "Running 10 minutes late"})


@pytest.mark.parametrize(
    "answer",
    ["no", "No.", "nope", "neither", "cancel", "never mind", "don't send it", "no thanks", "none of them", "stop",
     "don't text the work one", "forget it", "not now", "no, I'll call him instead"],
)  # fmt: skip
def test_a_no_runs_nothing(which_sam, answer):
    verdict = Gate().answer(which_sam, answer)
    assert (verdict.action, verdict.call) == ("refuse", None)


@pytest.mark.parametrize(
    "answer",
    ["yes", "ok", "", "Sam", "banana", "hmm", "both", "3", "wait", "which one is at work?", "Priya", "the other one",
     "the work one but say I'm not coming", "the work one, tomorrow", "maybe the work one", "Okafor and Lindqvist",
     "I don't know", "Sam Smith", "the work one is on holiday", "work or climbing", "call the work one instead",
     "the work one quit", "Lindqvist is dead", "the first one later"],
)  # fmt: skip
def test_an_answer_that_picks_nothing_or_says_more_does_not_act(which_sam, answer):
    verdict = Gate().answer(which_sam, answer)
    assert verdict.action != "act"
    assert verdict.call is None


@pytest.mark.parametrize(
    "answer",
    ["yes", "y", "Yes please!", "yep", "sure", "ok", "go ahead", "do it", "that's right", "yes, pay it", "👍", "correct",
     "sounds good, thanks", "yeah go for it", "yes, 50", "pay it", "no problem", "yes that's the one", "confirmed"],
)  # fmt: skip
def test_a_yes_runs_the_call_that_was_read_back(payment, answer):
    assert Gate().answer(payment, answer).call == Call(name="pay", arguments=PAYMENT)


@pytest.mark.parametrize(
    ("answer", "change"),
    [
        ("no, make it 40", {"amount": 40}),
        ("forty", {"amount": 40}),
        ("$42.50", {"amount": 42.5}),
        ("40, not 50", {"amount": 40}),
        ("not 50, 15", {"amount": 15}),
        ("yes but only twenty dollars", {"amount": 20}),
        ("no, Thursday", {"date": "2026-03-05"}),
        ("make it 40 and do it tomorrow", {"amount": 40, "date": "2026-03-03"}),
        ("instant please", {"speed": "instant"}),
    ],
)
def test_a_new_value_replaces_the_old(payment, answer, change):
    assert Gate().answer(payment, answer).call == Call(name="pay", arguments=PAYMENT | change)


@pytest.mark.parametrize(
    "answer",
    ["yes but to Jonas", "yes if I have enough", "not sure", "not 50", "10 more", "40 or 45", "is it 50?", "not ok",
     "no, 50", "yes, no", "that's not right", "I did not say yes", "ok wait", "40 to Jonas", "not instant", "40 euros less",
     "yeah no", "yes, next time", "I already paid 50", "no not Thursday"],
)  # fmt: skip
def test_a_yes_with_strings_attached_does_not_act(payment, answer):
    assert Gate().answer(payment, answer).action != "act"


def test_cancel_is_no_refusal_when_cancelling_is_the_action():
    verdict = asked("cancel_order", {"order": "A17"}, "cancel order A17")
    assert Gate().answer(verdict, "yes, cancel it").action == "act"
    assert Gate().answer(verdict, "cancel").action == "ask"
    assert Gate().answer(verdict, "don't cancel it").action == "refuse"


def test_new_wording_is_read_back_before_it_runs():
    verdict = asked("send_message", {"to": "Mara", "body": "On my way"}, "tell Mara I'm on my way")
    again = Gate().answer(verdict, "no, say I'm stuck in traffic")
    assert again.action == "ask"
    assert "I'm stuck in traffic" in again.question
    assert Gate().answer(again, "yes").call.arguments == {"to": "Mara", "body": "I'm stuck in traffic"}


def test_a_value_given_in_place_of_a_choice_is_kept_for_the_choice():
    verdict = asked("pay", {"to": CLIMBING, "amount": 50}, "pay Sam 50", SAMS, Gate())
    again = Gate().answer(verdict, "make it 40")
    assert again.action == "ask"
    assert Gate().answer(again, "work").call.arguments == {"to": WORK, "amount": 40}
    assert Gate().answer(verdict, "the work one, and make it 40").call.arguments == {"to": WORK, "amount": 40}


def test_unclear_answers_end_in_a_refusal(which_sam):
    verdict, actions = which_sam, []
    for _ in range(3):
        verdict = Gate().answer(verdict, "hmm")
        actions.append(verdict.action)
    assert actions == ["ask", "ask", "refuse"]


def test_a_settled_verdict_takes_no_second_answer(which_sam):
    for answer in ("no", "work"):
        with pytest.raises(InputError, match="no question"):
            Gate().answer(Gate().answer(which_sam, answer), "yes")


def test_a_verdict_stored_as_json_can_be_answered(which_sam):
    stored = json.loads(json.dumps(which_sam.model_dump(mode="json")))
    assert Gate().answer(stored, "the work one").call.arguments["to"] == WORK
    assert Verdict.model_validate(stored).question == which_sam.question


def test_an_answer_does_not_waive_a_rule():
    def small(call):
        return call.arguments["amount"] <= 100

    verdict = asked("pay", PAYMENT, "pay Mara 50 on Friday", rules=[small])
    gate = Gate()
    assert "small" in gate.answer(verdict, "make it 500").reason
    assert gate.answer(verdict, Call(name="pay", arguments=PAYMENT | {"amount": 500})).action == "refuse"
    assert gate.answer(verdict, "make it 60").action == "act"
    # The function did not travel with the JSON, so only what it has already passed may run.
    stored = verdict.model_dump(mode="json")
    assert gate.answer(stored, "yes").action == "act"
    assert gate.answer(stored, "make it 60").action == "refuse"


def test_the_user_may_vouch_for_a_rule_that_allows_it():
    rule = Rule("Only pay people the user knows.", user_may_vouch=True)
    verdict = asked("pay", PAYMENT, "pay Mara 50 on Friday", gate=Gate(), rules=[rule])
    assert "Only pay people" in verdict.question
    assert Gate().answer(verdict, "yes").action == "act"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["work", "yes", "the", "2", "40", "ok", "Okafor", "please", "one"]) | st.text(max_size=4),
        max_size=4,
    )
)
def test_no_answer_that_says_stop_ever_acts(which_sam, payment, parts):
    for verdict in (which_sam, payment):
        assert Gate().answer(verdict, " ".join([*parts, "don't", "do that"])).action != "act"


ORDERS = [
    {"id": "W1", "item": "running shoes", "total": 89, "placed": "2026-02-25T09:00", "last4": "4242"},
    {"id": "W2", "item": "desk lamp", "total": 34, "placed": "2026-03-01T14:00", "last4": "8810"},
]


def choice(name, argument="id", **others):
    """A question that lists both orders, whatever their scores."""
    verdict = asked(name, {argument: "W1", **others}, f"{name.split('_')[0]} my order", ORDERS, source="search")
    return asking(verdict, verdict.pending.model_copy(update={"offered": [0, 1]}), verdict.reason)


@pytest.mark.parametrize(
    "answer",
    ["the cheaper one", "the less expensive one", "the most recent one", "yesterday's", "the afternoon one",
     "the later one", "the bottom one", "the lamp model", "no no the lamp", "keep the shoes, cancel the lamp",
     "the lamp because it is ugly", "the lamp, I don't need it", "can you cancel the lamp?", "the 2pm one", "8810"],
)  # fmt: skip
def test_a_choice_by_comparison_by_date_or_with_a_reason(answer):
    assert Gate().answer(choice("cancel_order", fee=5), answer).call.arguments == {"id": "W2", "fee": 5}


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        *[("cancel_order", text) for text in (
            "keep the shoes", "keep the shoes, thanks", "I need the lamp", "the lamp is fine", "order the lamp",
            "buy the lamp", "the shoes arrived", "the second cheapest", "the kettle one", "split it",
            "what's the difference", "the lamp, it is the wrong one", "the lamp because no wait", "they're not shoes",
        )],
        ("turn_off", "turn on the lamp"),
        ("turn_off", "lamp on"),
        ("unlock", "lock the lamp"),
    ],
)  # fmt: skip
def test_naming_an_option_is_not_always_choosing_it(name, answer):
    assert Gate().answer(choice(name, "lock"), answer).action != "act"


def test_a_source_is_no_destination():
    assert Gate().answer(choice("move", "to"), "from the lamp one").action != "act"


def test_a_probable_choice_is_read_back(which_sam):
    again = Gate().answer(which_sam, "Lindqvist, about the update")
    assert again.question.startswith("Go ahead and send message: to Sam Lindqvist")
    assert Gate().answer(again, "yes").call.arguments["to"] == WORK


@pytest.mark.parametrize("answer", ["the office one", "Mr Lindqvist", "Lind qvist", "Lindqvist thx"])
def test_a_choice_in_other_words(which_sam, answer):
    assert Gate().answer(which_sam, answer).call.arguments["to"] == WORK


@pytest.mark.parametrize(
    ("answer", "change"),
    [
        *[(text, {}) for text in ("good to go", "yse", "that'd be great", "sure, let's book", "book the table")],
        *[(text, {"party_size": 6}) for text in ("6 people", "for 6, not 4", "could you make it 6 people?")],
        ("move it to 8pm", {"time": "20:00"}),
        ("3 nights", {"nights": 3}),
        ("outdor", {"seating": "outdoor"}),
        ("just Ana", {"names": ["Ana"]}),
        ("yes but without Ana", {"names": ["Ben"]}),
        *[(text, None) for text in ("6", "zero people", "add Carl", "not Ana and Ben", "Ana is outdoor")],
        ("ok, I'll pass", None),
    ],
)  # fmt: skip
def test_a_reply_goes_to_the_argument_that_it_is_about(answer, change):
    booking = {"party_size": 4, "time": "19:00", "nights": 2, "seating": "indoor", "names": ["Ana", "Ben"]}
    tool = {"name": "book_table", "parameters": {"properties": {"seating": {"enum": ["indoor", "outdoor"]}}}}
    verdict = asked("book_table", booking, "book a table for 4 at 7pm", tools=[tool])
    meant = None if change is None else Call(name="book_table", arguments=booking | change)
    assert Gate().answer(verdict, answer).call == meant


def test_the_way_out_is_not_worded_as_the_action():
    question = choice("cancel_order", "order_id").question
    assert question.startswith("Which order:")
    assert question.endswith('I will then cancel order (the one you pick). Say "no" to do nothing.')


def test_no_measured_reply_leads_to_a_wrong_act():
    assert answers.summary(answers.count_outcomes()).endswith(", 0 led to a wrong act.")


@pytest.mark.parametrize(
    "answer",
    ["ummm the lamp", "lamp, sorry", "the shoes, no wait, the lamp", "shoes, I mean the lamp", "the 34 dollar one",
     "that'd be the lamp", "lamp sounds nice", "get the lamp", "we'll take the lamp", "the lamp, I'm running late",
     "lamp this time", "2pm works for me", "the lamp is fine", "go ahead with the lamp"],
)  # fmt: skip
def test_a_choice_among_fillers_corrections_and_stock_remarks(answer):
    assert Gate().answer(choice("buy_order"), answer).call.arguments == {"id": "W2"}


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        *[("refill_order", text) for text in (
            "I refilled the lamp", "we use the lamp", "the lamp one ended", "the lamp has enough", "the lamp's fine",
            "the lamp's over", "lamp, I'm good", "lamp please, I take that back", "lamp, I never use it",
            "the shoes, actually the lamp too", "the lamp, no wait",
        )],
        *[("cancel_order", text) for text in (
            "get the lamp", "I'll take the lamp", "the lamp works", "lamp would be great", "the lamp, can't wait",
            "she needs the lamp", "I'm going to lamp",
        )],
    ],
)  # fmt: skip
def test_a_report_or_a_wish_to_keep_is_no_choice(name, answer):
    assert Gate().answer(choice(name), answer).action != "act"


@pytest.mark.parametrize(
    ("answer", "change"),
    [
        *[(text, {}) for text in ("yes I'm sure", "mm hm", "uh huh", "yes please, I'm running late", "okie dokie")],
        *[(text, {"amount": 40}) for text in (
            "45, no, 40", "50 is too much, make it 40", "lower, like 40", "you know what, 40", "down to 40",
        )],
        *[(text, None) for text in (
            "it's at 40 now", "it was 40", "yes at 40", "40 as well", "and 40", "40, sorry, not 40", "lower, 10",
            "40 is too low", "it starts in 2 hours", "ok, I'm leaving", "yeah right", "uh-uh", "yes, it's for Jonas",
        )],
    ],
)  # fmt: skip
def test_a_value_replaces_the_old_only_if_it_is_asked_for(payment, answer, change):
    meant = None if change is None else Call(name="pay", arguments=PAYMENT | change)
    assert Gate().answer(payment, answer).call == meant


def test_the_start_of_a_span_is_not_its_end():
    verdict = asked("pause_mail", {"until": "2026-03-20"}, "pause my mail until March 20")
    assert Gate().answer(verdict, "starting March 10").action != "act"


@pytest.mark.parametrize("answer", ["everyone except Raj", "leave Raj out", "not Raj, thanks"])
def test_an_item_is_taken_off_a_list(answer):
    verdict = asked("invite", {"people": ["Ana", "Raj", "Mei"]}, "invite Ana, Raj and Mei")
    assert Gate().answer(verdict, answer).call.arguments == {"people": ["Ana", "Mei"]}


def between(argument, proposed, rival):
    """A question that lists two values, whatever their scores."""
    verdict = asked("order", {argument: proposed}, "order it")
    call = Call(name="order", arguments={argument: rival})
    options = [verdict.options[0], Option(call=call, probability=0.5, label=str(rival), argument=(argument,))]
    pending = verdict.pending.model_copy(update={"offered": [0, 1]})
    return asking(verdict.model_copy(update={"options": options}), pending, "")


@pytest.mark.parametrize(
    ("proposed", "rival", "answer", "runs"),
    [
        (2, 1, "one", 1), (2, 1, "Two.", 2), (2, 1, "1", 1), (2, 1, "the first one", 2), (4, 6, "option 2", 6),
        (4, 6, "two", None), (4, 6, "2", None), ("14:00", "15:00", "one", None),
    ],
)  # fmt: skip
def test_among_numbers_a_bare_number_is_a_value_and_not_a_place(proposed, rival, answer, runs):
    call = Gate().answer(between("n", proposed, rival), answer).call
    assert (call and call.arguments["n"]) == runs


@pytest.mark.parametrize(
    ("rival", "answer", "runs"),
    [
        ("2026-03-03T06:30", "Tuesday", None),
        ("2026-03-03T06:30", "Friday", None),
        ("2026-03-03T06:30", "6:30 am", "2026-03-03T06:30"),
        ("2026-03-03T06:30", "8 am", "2026-03-03T08:00"),
        ("2026-03-04T06:30", "Wednesday", "2026-03-04T06:30"),
    ],
)
def test_part_of_a_timestamp_picks_only_if_it_tells_the_options_apart(rival, answer, runs):
    call = Gate().answer(between("at", "2026-03-03T07:00", rival), answer).call
    assert (call and call.arguments["at"]) == runs


@pytest.mark.parametrize("name", ["lights_off", "turn_off"])
def test_turning_off_is_told_from_turning_on(name):
    verdict = asked(name, {}, "it is bright in here")
    assert Gate().answer(verdict, "yeah turn them off").action == "act"
    assert Gate().answer(verdict, "yes turn them on now").action != "act"


def test_an_answer_may_be_a_bool_or_a_dict_and_a_verdict_json_text(payment):
    gate, edit = Gate(), {"name": "pay", "arguments": PAYMENT | {"amount": 5}}
    assert [gate.answer(payment.model_dump_json(), said).action for said in (True, False)] == ["act", "refuse"]
    assert gate.answer(payment, edit).call == Call(**edit)
    with pytest.raises(InputError, match="Store the whole"):
        gate.answer(payment.line(), "yes")
    with pytest.raises(InputError, match="expected a Verdict"):
        gate.answer("yes", payment)


class Hearing:
    """An encoder that gives every option of a request the same probability."""

    def __init__(self, probability):
        self.probability = probability

    def resolve(self, request):
        return Resolution.of(request, (), {entity.id: self.probability for entity in request.entities})


def outcome(verdict, answer, probability):
    return understand(answer, verdict, verdict.pending, verdict.pending.situation, Hearing(probability)).outcome


@pytest.mark.parametrize("answer", ["yes", "go ahead", "no, make it 40", "instant please"])
def test_a_stock_answer_does_not_depend_on_the_encoder(payment, which_sam, answer):
    assert outcome(payment, answer, 0) == outcome(which_sam, "the work one", 0) == "run"


@pytest.mark.parametrize(("probability", "expected"), [(0.1, "unclear"), (0.4, "confirm"), (0.9, "run")])
def test_words_left_over_run_only_if_the_encoder_hears_a_choice(which_sam, probability, expected):
    assert outcome(which_sam, "Lindqvist, he asked for an update", probability) == expected


@pytest.mark.parametrize(
    "answer",
    ["the tall one", "Lindqvist moved house", "Lindqvist's wife", "we saw Lindqvist", "block Lindqvist",
     "Lindqvist, scrap that", "Lindqvist, I don't want to send it", "Lindqvist, I'll do it myself", "Lindqvist too"],
)  # fmt: skip
def test_a_credulous_encoder_cannot_make_a_choice_of_a_remark(which_sam, answer):
    assert outcome(which_sam, answer, 1) != "run"


@pytest.mark.parametrize(
    "answer", ["banana", "yes, in euros", "yes, it's for Jonas", "balance 60", "it's 60 right now", "she said 40"]
)
def test_a_credulous_encoder_cannot_make_a_yes_or_a_new_value_of_a_remark(payment, answer):
    assert outcome(payment, answer, 1) != "run"


def test_the_shipped_encoder_reads_the_answer_whichever_resolver_picks_records(which_sam):
    answer = "Lindqvist, he asked for an update"
    assert Gate(resolver=Hearing(0)).answer(which_sam, answer).call == Gate().answer(which_sam, answer).call


@pytest.mark.parametrize("answer", ["A", "zone A please"])
def test_a_letter_names_an_option(answer):
    zones = [{"id": "z1", "name": "Zone B"}, {"id": "z2", "name": "Zone A"}]
    verdict = asked("water", {"id": "z1"}, "water the zone", zones, source="search")
    verdict = asking(verdict, verdict.pending.model_copy(update={"offered": [0, 1]}), verdict.reason)
    assert Gate().answer(verdict, answer).call.arguments == {"id": "z2"}


@pytest.mark.parametrize(
    ("answer", "change"),
    [
        *[(text, {}) for text in (
            "👍🏽", "✅", "pay it 🙏", "sí, gracias", "oui", "да", "네", "はい。", "confrim", "go ahed", "fine with me",
            "yes please and thanks", "confirm the payment",
        )],
        *[(text, {"amount": 40}) for text in ("nein, 40", "👎 40", "sry 40", "no 40", "oh god no, 40")],
        ("no thrusday", {"date": "2026-03-05"}),
        *[(text, None) for text in (
            "yes 🤔", "yes ⁉️", "👍👎", "yes /s", "👍？", "si tengo saldo", "40 ❌", "40 no", "u sure", "pay what", "can you confirm",
            "can I confirm", "confirm the date", "would that be ok", "ok so", "I will do it", "yes, some of it",
            "yes all of it", "pay it to me", "ok one sec", "+1", "-50", "minus 10", "20%", "two fifty", "gimme 5",
            "take 50", "limit's 40", "cant do thursday", "no thursdays",
        )],
    ],
)  # fmt: skip
def test_a_reply_as_people_type_it(payment, answer, change):
    meant = None if change is None else Call(name="pay", arguments=PAYMENT | change)
    assert Gate().answer(payment, answer).call == meant


@pytest.mark.parametrize("answer", ["👎", "❌", "non", "нет", "아니요", "不要", "no gracias", "cancle", "naw"])
def test_a_no_in_signs_or_in_another_language_declines(payment, answer):
    assert Gate().answer(payment, answer).action == "refuse"


@pytest.mark.parametrize(
    "answer", ["(2)", "2️⃣", "the secnod one", "Lindqvist 👍", "Okafor... no Lindqvist", "Okafor, no the work one"]
)
def test_a_choice_as_people_type_it(which_sam, answer):
    assert Gate().answer(which_sam, answer).call.arguments["to"] == WORK


@pytest.mark.parametrize(
    "answer",
    ["just a second", "give me a second", "at last", "one thing", "first things first", "no Lindqvist", "uh-uh Lindqvist",
     "Lindqvist no", "Lindqvist not", "Lindqvist ❌", "Lindqvist 🤔", "the other Lindqvist", "my ex Lindqvist",
     "Lindqvist can text me", "Lindqvist, I hate him", "I need to see Lindqvist"],
)  # fmt: skip
def test_stalling_denying_or_naming_someone_else_is_no_choice(which_sam, answer):
    assert outcome(which_sam, answer, 1) != "run"


@pytest.mark.parametrize("answer", ["lamp ok", "good lamp", "change the lamp", "lamp ❤️"])
def test_speaking_for_a_record_does_not_cancel_it(answer):
    assert Gate().answer(choice("cancel_order"), answer).action != "act"


def test_a_yes_from_the_destination_is_no_yes():
    verdict = asked("transfer", {"to": "savings", "amount": 20}, "transfer 20 to savings")
    assert [Gate().answer(verdict, f"yes {end} savings").action for end in ("to", "from")] == ["act", "ask"]


def test_an_option_that_is_spelt_as_a_foreign_no_is_not_translated():
    assert Gate().answer(between("person", "Ana", "Nie"), "Nie!").call.arguments == {"person": "Nie"}


def test_a_bare_no_before_an_item_takes_it_off_and_reads_the_rest_back():
    verdict = asked("add_items", {"items": ["milk", "bread"]}, "add milk and bread")
    assert understand("no bread", verdict, verdict.pending, verdict.pending.situation, Hearing(1)).option.call == Call(
        name="add_items", arguments={"items": ["milk"]}
    )
    assert outcome(verdict, "no bread", 1) == "confirm"


def test_the_proposed_record_can_still_be_picked_after_another_was_read_back(which_sam):
    again = Gate().answer(which_sam, "Lindqvist, about the update")
    assert Gate().answer(again, "no, Okafor").call.arguments["to"] == CLIMBING


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["no", "ja", "👍", "a", "work", "2", "and", ",", "("]) | st.text(max_size=3), max_size=4)
)
def test_any_text_can_be_read(which_sam, payment, parts):
    for verdict in (which_sam, payment):
        assert outcome(verdict, " ".join(parts), 1) in ("run", "confirm", "which", "decline", "unclear")


@pytest.mark.parametrize(
    "answer", ["keep it", "hold on", "not that one", "wrong one", "cancel that", "forget it", "do not delete"]
)
def test_a_refusal_does_not_pick_an_unlisted_record_of_that_name(answer):
    gate, notes = Gate(always_ask=True), [{"id": "n1", "title": "Budget"}, {"id": "n2", "title": answer.capitalize()}]
    asked = gate.check({"name": "delete_note", "arguments": {"id": "n1"}}, messages=talk("delete the budget", notes))
    assert asked.pending.offered == [0]
    assert answer.capitalize() in [option.label for option in asked.options]
    assert gate.answer(asked, answer).action != "act"
