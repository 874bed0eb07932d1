import pytest
from gate_talk import talk

from agent_tools import Gate

NOW = "2026-03-02"
TOOLS = {
    "pay": {"payee": {}, "amount": {}, "send_on": {}},
    "order": {"item": {}, "count": {}, "size": {"enum": ["small", "large"]}},
}
READ_BACK = ("table at Kiln at 7pm for 4", "Kiln, 7 PM, 4 people. Book it?")
TABLE = {"place": "Kiln", "time": "19:00", "people": 4}
ACCOUNTS = [
    {"id": "a1", "name": "Daily", "type": "checking"},
    {"id": "a2", "name": "Nest egg", "type": "savings"},
]


def check(name, arguments, *turns):
    tools = [{"name": name, "parameters": {"type": "object", "properties": TOOLS[name]}}] if name in TOOLS else None
    return Gate().check({"name": name, "arguments": arguments}, messages=talk(*turns), tools=tools, now=NOW)


@pytest.mark.parametrize(
    ("name", "turns", "right", "wrong", "reason"),
    [
        ("set_timer", ["set a timer for 3 hours"], {"minutes": 180}, {"minutes": 3}, "another unit"),
        ("set_quota", ["set the quota to 4 GB"], {"quota_mb": 4096}, {"quota_mb": 4}, "another unit"),
        ("pay", ["pay Jo 25 and Al 40"], {"payee": "Jo", "amount": 25}, {"amount": 40}, "something else"),
        ("pay", ["pay $40 to Al and $25 to Jo"], {"payee": "Al", "amount": 40}, {"amount": 25}, "something else"),
        ("order", ["order one large latte and two small teas"], {"item": "latte", "count": 1, "size": "large"},
         {"size": "small"}, "something else"),
        ("book_stay", ["book 2 rooms for 3 guests"], {"rooms": 2, "guests": 3}, {"rooms": 3, "guests": 2}, "something else"),
        ("invite", ["invite Ana, Raj and Tom"], {"guests": ["Ana", "Raj", "Tom"]}, {"guests": ["Ana", "Raj"]}, "leaves out"),
        ("book_table", ["book a table for the four of us at 7"], {"party_size": 4, "time": "19:00"},
         {"party_size": 7}, "party size"),
        ("book_room", ["book room 4 for 2pm"], {"room": 4, "time": "14:00"}, {"room": 2}, "something else"),
        ("buy_stock", ["buy 10 shares of AAPL at 150"], {"symbol": "AAPL", "quantity": 10, "limit_price": 150},
         {"quantity": 150, "limit_price": 10}, "something else"),
        ("replace_text", ["replace foo with bar"], {"old": "foo", "new": "bar"}, {"old": "bar", "new": "foo"}, "not from"),
        ("reschedule", ["reschedule from Tuesday to Thursday"], {"old_date": "2026-03-03", "new_date": "2026-03-05"},
         {"old_date": "2026-03-05", "new_date": "2026-03-03"}, "not from"),
        ("drop_table", ["drop the users_old table"], {"table": "users_old"}, {"table": "users"}, "only part"),
        ("run", ["run git push for main"], {"command": "git push origin main"}, {"command": "git push -f origin main"}, "forces"),
        ("run_sql", ["delete the expired carts"], {"query": "DELETE FROM carts WHERE expired"},
         {"query": "DELETE FROM carts"}, "every row"),
        ("book_stay", ["book a stay from May 3 to May 5"], {"check_in": "2026-05-03", "check_out": "2026-05-05"},
         {"check_in": "2026-05-05", "check_out": "2026-05-03"}, "before the start"),
    ],
)  # fmt: skip
def test_a_call_that_misreads_the_users_words_is_asked_about(name, turns, right, wrong, reason):
    verdict = check(name, right | wrong, *turns)
    assert verdict.action == "ask"
    assert reason in verdict.reason
    assert check(name, right, *turns).confidence > 0.5


@pytest.mark.parametrize(
    ("name", "arguments", "said"),
    [
        ("run", {"command": "git push --force origin main"}, "force push main to origin"),
        ("run_sql", {"query": "DELETE FROM carts"}, "delete all the carts"),
        ("set_goal", {"days_per_week": 3}, "set my goal to 3 days a week"),
        ("move_file", {"source": "plan.pdf", "destination": "plan_2025.pdf"}, "rename plan.pdf to plan_2025.pdf"),
    ],
)
def test_what_the_user_did_say_is_no_misreading(name, arguments, said):
    assert check(name, arguments, said).confidence > 0.5


@pytest.mark.parametrize(
    ("name", "turns", "step", "total"),
    [
        ("pay", ["what did I pay Jo last time?", "You paid Jo $100.", "pay Jo twenty more than that"], 20, 120),
        ("pay", ["pay Jo", "Pay Jo $100?", "ten less"], 10, 90),
        ("pay", ["pay Jo", "Pay Jo $100?", "make it $15 more"], 15, 115),
        ("pay", ["pay Jo", "Pay Jo $100?", "add 20 to that"], 20, 120),
        ("pay", ["pay Jo", "Pay Jo $100?", "take 10 off"], 10, 90),
        ("set_limit", ["what is Jo's limit?", "It is 100.", "5 higher please"], 5, 105),
        ("set_limit", ["what is Jo's limit?", "It is 100.", "raise it by 5"], 5, 105),
        ("set_limit", ["what is Jo's limit?", "It is 200.", "cut it by 10%"], 10, 180),
        ("set_limit", ["what is Jo's limit?", "It is 100.", "take it down 30"], 30, 70),
    ],
)
def test_the_size_of_a_change_is_not_its_result(name, turns, step, total):
    verdict = check(name, {"payee": "Jo", "amount": step}, *turns)
    assert verdict.action == "ask"
    assert "size of the change" in verdict.reason
    assert check(name, {"payee": "Jo", "amount": total}, *turns).confidence > 0.5


@pytest.mark.parametrize(
    ("name", "arguments", "turns"),
    [
        ("adjust_volume", {"amount": 5}, ["raise the volume by 5"]),
        ("set_volume", {"delta": 5}, ["raise the volume by 5"]),
        ("set_volume", {"level": 20}, ["how loud is it?", "It is at 40.", "lower the volume by 20"]),
        ("pay", {"payee": "Jo", "amount": 20}, ["pay Jo 50", "Done.", "pay Jo 20 more"]),
        ("order", {"item": "tea", "count": 2}, ["order a latte", "Order 1 latte?", "add 2 teas"]),
        ("order", {"item": "smaller tea", "count": 2}, ["order 2 smaller teas"]),
        ("print_photo", {"width": 4, "height": 6}, ["print the photo 4 by 6"]),
    ],
)
def test_a_step_may_be_the_right_value(name, arguments, turns):
    assert "size of the change" not in check(name, arguments, *turns).reason


@pytest.mark.parametrize(
    "said",
    [
        "tell Ana that Ben is late",
        "text ana ben is late",
        "Ben is late, tell Ana",
        "let Ana know Ben's late",
        "send a message to Ana: Ben is late",
        "ask Ana to talk to Ben",
    ],
)
@pytest.mark.parametrize(("ana", "ben"), [("Ana", "Ben"), ("202-555-0114", "202-555-0162")])
def test_a_message_does_not_go_to_the_person_it_is_about(said, ana, ben):
    people = [{"name": "Ana Ruiz", "phone": "202-555-0114"}, {"name": "Ben Cole", "phone": "202-555-0162"}]
    body = "Please talk to Ben" if "talk" in said else "Ben is late"
    wrong = check("send_message", {"to": ben, "body": body}, said, people)
    assert wrong.action == "ask"
    assert "message is about" in wrong.reason
    assert "message is about" not in check("send_message", {"to": ana, "body": body}, said, people).reason
    assert check("send_message", {"to": "Ana", "body": body}, said).confidence > 0.5


@pytest.mark.parametrize(
    "said",
    [
        "tell Ana and Ben that I'm late",
        "tell Ana that I'm late, and Ben too",
        "Ben is waiting, tell him that I'm late",
        "email the note that I'm late to Ben",
        "tell Ana that I'm late, no wait, Ben",
        "tell coach Ben I'm late",
    ],
)
def test_each_addressee_may_get_the_message(said):
    assert "message is about" not in check("send_message", {"to": "Ben", "body": "I'm late"}, said).reason


@pytest.mark.parametrize(
    ("name", "arguments", "said"),
    [
        ("water_zone", {}, "water the front and drain the back"),
        ("water_zone", {}, "water the front, the back is fine"),
        ("water_zone", {"minutes": 20}, "water the back for 10 minutes and the front for 20"),
    ],
)
def test_a_record_does_not_take_what_another_clause_asks_for(name, arguments, said):
    zones = [{"zone_id": "z1", "name": "Front lawn"}, {"zone_id": "z2", "name": "Back lawn"}]
    tools = [{"name": "water_zone"}, {"name": "drain_zone"}]
    right, wrong = (
        Gate().check({"name": name, "arguments": arguments | zone}, messages=talk(said, zones), tools=tools)
        for zone in ({"zone_id": "z1"}, {"zone_id": "z2"})
    )
    assert "asked something else" in wrong.reason
    assert "asked something else" not in right.reason


def test_a_note_may_be_about_its_own_contact():
    call = {"contact": "Ben", "note": "Ben is moving"}
    assert "message is about" not in check("add_note", call, "note that Ben is moving").reason


def test_one_verb_covers_a_list_of_records():
    zones = [{"zone_id": "z1", "name": "Front lawn"}, {"zone_id": "z2", "name": "Back lawn"}]
    verdict = check(
        "water_zone", {"zone_id": "z2", "minutes": 20}, "water the front and the back for 20 minutes", zones
    )
    assert "asked something else" not in verdict.reason


def test_a_number_in_a_name_pairs_with_nothing():
    call = {"student": "Theo", "assignment": "Quiz 3", "score": 74}
    assert "something else" not in check("record_grade", call, "Quiz 3: Maya got 88, Theo got 74").reason


@pytest.mark.parametrize(("said", "is_passed_over"), [("one latte, large", True), ("one latte, not large", False)])
def test_a_choice_that_the_user_named_is_not_passed_over(said, is_passed_over):
    verdict = check("order", {"item": "latte", "count": 1, "size": "small"}, said)
    assert ("not the choice" in verdict.reason) == is_passed_over


def test_what_is_put_off_does_not_run_now():
    tools = [
        {"name": name, "parameters": {"type": "object", "properties": {field: {} for field in fields}}}
        for name, fields in (("pause_ad", ["ad"]), ("set_end_date", ["ad", "end_date"]))
    ]
    call, messages = {"name": "pause_ad", "arguments": {"ad": "Spring"}}, talk("stop Spring at the end of the month")
    assert "named a day" in Gate().check(call, messages=messages, tools=tools, now=NOW).reason


def test_a_named_day_must_be_in_the_call():
    call = {"payee": "Jo", "amount": 25}
    assert "named a day" in check("pay", call, "pay Jo 25 on Friday").reason
    assert check("pay", call | {"send_on": "2026-03-06"}, "pay Jo 25 on Friday").action == "act"
    assert check("pay", call, "pay Jo 25 today").action == "act"


@pytest.mark.parametrize("reply", ["yes, a bit earlier", "yes, and Ben is joining us", "ok, although Kim can't come"])
def test_a_yes_with_a_change_does_not_confirm_the_old_call(reply):
    verdict = check("book_table", TABLE, *READ_BACK, reply)
    assert verdict.action == "ask"
    assert "change" in verdict.reason


def test_a_yes_with_a_question_confirms():
    assert check("book_table", TABLE, *READ_BACK, "Yes. Is parking extra?").confidence > 0.5


def test_a_direction_is_read_from_any_fact_of_the_record():
    def moved(source, destination):
        call = {"from_account": source, "to_account": destination, "amount": 60}
        return check("move_money", call, "top up checking with 60 out of savings", ACCOUNTS).confidence

    assert moved("a1", "a2") < 0.5 < moved("a2", "a1")


@pytest.mark.parametrize("gap", ["\n", " "])
def test_the_numbers_of_a_list_are_no_source_for_a_value(gap):
    listing = gap.join(["There are:", "1. Dawn ferry", "2. Noon ferry", "3. Night ferry"])
    verdict = check("book_ferry", {"ferry": "Night ferry", "bikes": 2}, "any ferries?", listing, "book the night ferry")
    assert verdict.action == "ask"
    assert verdict.confidence < 0.5
