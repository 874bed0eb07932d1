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
