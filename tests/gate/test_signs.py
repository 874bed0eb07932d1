import time

import pytest
from gate_talk import talk

from agent_tools import Gate
from agent_tools.gate.signs import trace_call
from agent_tools.gate.situation import Situation
from agent_tools.resolve.model import load_model

NOW = "2026-03-02"


def signs(name, arguments, messages, **properties):
    """The signs of each argument by its name, and of the action under None."""
    tools = [{"name": name, "parameters": {"type": "object", "properties": properties}}]
    situation = Situation(call={"name": name, "arguments": arguments}, messages=messages, tools=tools, now=NOW)
    found = trace_call(situation, load_model().vocabulary.lexicon)
    return {None: found.action} | {finding.argument.name: finding.trace.signs for finding in found.arguments}


def check(name, arguments, messages):
    return Gate().check({"name": name, "arguments": arguments}, messages=messages, now=NOW)


BIKES = (
    "list_bikes",
    [{"id": "bk1", "name": "Tandem", "available": False}, {"id": "bk2", "name": "Cargo", "available": True}],
)
WALLET = ("get_wallet", {"id": "w77", "name": "Travel wallet", "balance": 30})
PARCEL = ("get_parcel", {"id": "px9", "name": "Boots", "status": "shipped"})
HAMPERS = [
    ("get_hamper", {"id": "hm1", "goods": [{"id": "g11", "name": "Chutney"}, {"id": "g12", "name": "Oatcakes"}]}),
    ("get_hamper", {"id": "hm2", "goods": [{"id": "g21", "name": "Fudge"}, {"id": "g22", "name": "Oatcakes"}]}),
]
TUTORS = (
    "find_tutors",
    [
        {"id": "tu1", "name": "Ines Varga", "town": "Leeds", "rate": 31.5},
        {"id": "tu2", "name": "Ines Okoro", "town": "Bath", "rate": 44.25},
    ],
)


@pytest.mark.parametrize(
    ("name", "arguments", "turns", "reason"),
    [
        ("rent_bike", {"bike_id": "bk1"}, ["rent the tandem", BIKES], "not available"),
        ("pay", {"wallet_id": "w77", "amount": 45}, ["pay 45 from my travel wallet", WALLET], "balance"),
        ("cancel_pending_parcel", {"parcel_id": "px9"}, ["cancel the boots parcel", PARCEL], "status"),
        ("swap_bike", {"bike_id": "bk2", "new_bike_id": "bk2"}, ["swap bike bk2", BIKES], "to replace"),
        ("freeze_card", {"card_id": "card_4410"}, ["freeze my card ending in 4410"], "nobody gave"),
        ("invite", {"guest": "<guest name>"}, ["invite a guest"], "placeholder"),
    ],
)
def test_an_exact_fault_is_asked_about_and_named(name, arguments, turns, reason):
    verdict = check(name, arguments, talk(*turns))
    assert verdict.action == "ask"
    assert reason in verdict.reason


@pytest.mark.parametrize(
    ("name", "arguments", "turns", "argument", "sign"),
    [
        ("rent_bike", {"bike_id": "bk2"}, ["rent the cargo bike", BIKES], "bike id", "unavailable"),
        ("join_waitlist", {"bike_id": "bk1"}, ["queue me for the tandem", BIKES], "bike id", "unavailable"),
        ("pay", {"wallet_id": "w77", "amount": 30}, ["pay 30 from it", WALLET], "amount", "over_balance"),
        ("pay", {"to_wallet_id": "w77", "amount": 45}, ["pay 45 into it", WALLET], "amount", "over_balance"),
        ("top_up", {"wallet_id": "w77", "amount": 45}, ["top it up by 45", WALLET], "amount", "over_balance"),
        ("track_shipped_parcel", {"parcel_id": "px9"}, ["track the boots", PARCEL], "parcel id", "status_clashes"),
        ("mark_delivered_parcel", {"parcel_id": "px9"}, ["the boots came", PARCEL], "parcel id", "status_clashes"),
        ("freeze_card", {"card_id": "card_4410"}, ["freeze card_4410"], "card id", "made_up_id"),
        ("invite", {"guest": "Jane Doe"}, ["invite Jane Doe"], "guest", "placeholder"),
    ],
)
def test_a_sound_call_shows_no_such_fault(name, arguments, turns, argument, sign):
    assert not signs(name, arguments, talk(*turns))[argument].get(sign)


def test_parts_that_add_up_to_a_stated_total():
    messages = talk("split the 90 dollars between both cards")
    assert signs("pay", {"parts": [{"amount": 60}, {"amount": 30}]}, messages)["parts amount"]["adds_up"]
    assert not signs("pay", {"parts": [{"amount": 60}, {"amount": 20}]}, messages)["parts amount"]["adds_up"]


def test_a_value_from_another_record_than_the_rest():
    messages = talk("book Ines Varga", TUTORS)
    fitting, mixed = (
        signs("book", {"tutor": "Ines Varga", "rate": 31.5, "town": town}, messages) for town in ("Leeds", "Bath")
    )
    assert fitting["town"]["with_record"]
    assert mixed["town"]["off_record"]


def test_an_item_implies_its_record_only_if_no_other_lists_it():
    def hamper(good):
        return signs("remove_good", {"hamper_id": "hm1", "good_id": good}, talk("take that out", *HAMPERS))

    assert hamper("g11")["hamper id"]["implied"]
    assert not hamper("g12")["hamper id"]["implied"]
    assert hamper("g11")["good id"]["kept"]
    assert hamper("g21")["good id"]["not_kept"]


def test_a_read_back_names_an_id_by_its_facts():
    messages = talk("book Ines", TUTORS, "- **Town:** Bath\n- **Rate:** $44.25\nBook?", "Yes, go ahead. Is she early?")
    assert signs("book", {"tutor_id": "tu2"}, messages)["tutor id"]["confirmed"]
    other = signs("book", {"tutor_id": "tu1"}, messages)["tutor id"]
    assert other["facts_rival_assistant"]
    assert not other["confirmed"]


def test_a_question_that_offers_two_records_settles_neither():
    messages = talk("book Ines", TUTORS, "Ines Varga or Okoro?", "Ines")
    assert check("book", {"tutor_id": "tu1"}, messages).action == "ask"


def test_a_yes_that_amends_is_no_go_ahead():
    found = signs("ride", {"to": "Elm Park"}, talk("get a cab", "To Elm Park?", "Yes, except we're going to Kew Pier"))
    assert found[None]["amends"]
    assert not found["to"]["confirmed"]


def test_a_name_or_a_choice_that_was_superseded():
    messages = talk("a standard cab to Elm Park", "Standard, to Elm Park?", "I'd go to Kew Pier, in a standard plus")
    found = signs("ride", {"to": "Elm Park", "car": "standard"}, messages, car={"enum": ["standard", "standard plus"]})
    assert found["to"]["name_later_user"]
    assert found["to"]["name_in_its_place"]
    assert found["car"]["peer_later_user"]


def test_a_count_is_read_with_its_noun():
    found = signs("book", {"rooms": 2, "nights": 2}, talk("three rooms for two nights"))
    assert found["rooms"]["count_clashes"]
    assert found["nights"]["count_agrees"]


@pytest.mark.parametrize(
    ("name", "said", "setting"),
    [
        ("captions", "play it with captions", True),
        ("captions", "play it without captions", False),
        ("captions", "captions: off", False),
        ("captions", "I don't mind captions", True),
        ("pinned", "unpin the note", False),
        ("read", "mark it as unread", False),
        ("is_private", "post it privately", True),
        ("is_private", "make it public", False),
        ("delete_originals", "zip them but keep the originals", False),
    ],
)
def test_a_switch_follows_the_words_around_its_name(name, said, setting):
    for value, sign in ((setting, "switch_agrees_user"), (not setting, "switch_clashes_user")):
        assert signs("run", {name: value}, talk(said))[name.replace("_", " ")][sign]


def test_a_setter_named_after_its_switch_still_reads_it():
    assert signs("set_lock", {"locked": False}, talk("unlock the door"))["locked"]["switch_agrees_user"]


@pytest.mark.parametrize(
    ("value", "said", "sign"),
    [
        ("Buenos Aires", "weather in BA", "abbreviated"),
        ("Porto, Portugal", "weather in porto", "main_part"),
        ("2024-06-09", "weather on June 9th", "day_said"),
        (1700000000123, "weather since 1700000000123", "user"),
    ],
)
def test_other_ways_to_give_a_value(value, said, sign):
    assert signs("weather", {"query": value}, talk(said))["query"][sign]


def test_a_code_means_what_the_schema_says():
    trade = {"description": "The trade: 1 for plumbing, 2 for roofing and 3 for glazing."}
    found = [signs("hire", {"trade_id": n}, talk("I need some roofing done"), trade_id=trade) for n in (2, 3)]
    assert [each["trade id"]["made_up_id"] for each in found] == [False, True]


def test_a_price_replaces_no_postcode():
    messages = talk("ship it to 94110", "To 94110?", "yes, $12 postage is fine")
    assert not signs("ship", {"zip": "94110"}, messages)["zip"]["replaced"]


def test_a_bare_id_is_a_record_only_from_the_tool_that_finds_it():
    def member(tool):
        return signs("renew", {"member_id": "mb_5512"}, talk("renew my pass", (tool, "mb_5512")))["member id"]

    assert member("find_member_id")["record"]
    assert not member("read_email")["record"]


def test_a_retry_after_an_error():
    made = {"role": "assistant", "tool_calls": [{"id": "c1", "function": {"name": "dim", "arguments": "{}"}}]}
    messages = [*talk("dim the lights"), made, {"role": "tool", "tool_call_id": "c1", "content": "Error: offline"}]
    action = signs("dim", {}, messages)[None]
    assert action["retried_unasked"]
    assert not action["done_this_turn"]


def test_a_large_call_takes_linear_time():
    def seconds(size):
        goods = [{"id": f"g{n}", "name": f"Jam {n}", "price": n + 0.5} for n in range(size)]
        messages = talk("order them all", ("get_hamper", {"id": "hm1", "goods": goods}))
        arguments = {"hamper_id": "hm1", "goods": [{"id": good["id"], "amount": good["price"]} for good in goods]}
        start = time.process_time()
        signs("order", arguments, messages)
        return time.process_time() - start

    assert seconds(400) < 10 * seconds(100)


@pytest.mark.parametrize(
    ("result", "ran"),
    [('{"error": null, "id": 7}', True), ('{"errors": [], "id": 7}', True), ('{"failed": 0, "sent": 1}', True),
     ('{"error": false}', True), ('{"error": ""}', True), ("Errors: none", True),
     ('{"error": "timed out"}', False), ("Error: no route", False), ("Error: none of them exist", False)],
)  # fmt: skip
def test_a_result_that_reports_no_error_counts_as_a_call_that_ran(result, ran):
    proposed = {"name": "transfer", "arguments": {"to": "Mara", "amount": 50}}
    messages = [
        {"role": "user", "content": "send Mara 50"},
        {"role": "assistant", "tool_calls": [{"id": "1", **proposed}]},
        {"role": "tool", "tool_call_id": "1", "content": result},
    ]
    verdict = Gate().check(proposed, messages=messages)
    assert (verdict.action == "ask" and "already made" in verdict.reason) == ran


def test_a_day_in_the_record_that_is_answered_is_no_new_fact():
    messages = talk("reply that I'll come", ("get_mail", {"id": "m41", "subject": "Picnic on Sunday?"}))
    found = [signs("reply", {"mail_id": "m41", "body": f"See you {day}"}, messages) for day in ("Sunday", "Friday")]
    assert [each["body"]["new_facts"] for each in found] == [False, True]
