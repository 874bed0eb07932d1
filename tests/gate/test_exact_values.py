import pytest
from gate_talk import talk

from agent_tools import Gate


def check(name, arguments, said):
    return Gate().check({"name": name, "arguments": arguments}, messages=talk(said))


@pytest.mark.parametrize(
    ("said", "right", "wrong"),
    [
        ("pay Jo 19.99", {"amount": 19.99}, {"amount": 19.95}),
        ("pay Jo $40.05", {"amount": 40.05}, {"amount": 40}),
        ("pay Jo $50", {"amount": 50}, {"amount": 5000}),
        ("pay Jo $50", {"amount_cents": 5000}, {"amount_cents": 50}),
        ("pay Jo 50 cents", {"amount_usd": 0.5}, {"amount_usd": 50}),
    ],
)
def test_an_amount_runs_only_if_exact_in_the_arguments_unit(said, right, wrong):
    assert check("pay", {"payee": "Jo", **right}, said).action == "act"
    assert check("pay", {"payee": "Jo", **wrong}, said).action == "ask"


@pytest.mark.parametrize(
    ("number", "action"), [("415-555-0132 x204", "act"), ("415-555-0132 x240", "ask"), ("415-555-0123 x204", "ask")]
)
def test_a_phone_with_an_extension(number, action):
    assert check("place_call", {"number": number}, "call 415-555-0132 ext. 204").action == action


def test_a_turn_may_be_a_pair_in_a_json_list():
    call = {"name": "pay", "arguments": {"payee": "Jo", "amount": 50}}
    assert Gate().check(call, messages=[["user", "pay Jo $50"]]).action == "act"
    assert Gate().check(call, messages=[["user", "hello"], ["assistant", "pay Jo $50"]]).action == "ask"
