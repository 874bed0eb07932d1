import pytest

from agent_tools import Gate, InputError, Rule
from agent_tools.hosts.guard import Guard


def transfer(call):
    return False


async def slow(call):
    return True


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Rule(transfer, tools=[transfer]), "a tool's name as a string"),
        (lambda: Rule(transfer, tools=transfer), "a tool's name as a string"),
        (lambda: Gate(tiers={transfer: "always_ask"}), "a tool's name as a string"),
        (lambda: Guard(allow=[transfer]), "a tool's name as a string"),
        (lambda: Gate(tiers=["transfer"]), "each tool's name and tier"),
        (lambda: Gate(rules={"transfer": transfer}), "expected a list"),
        (lambda: Gate(rules=[slow]), "slow is async"),
        (lambda: Guard(gate=Gate), r"expected a Gate\("),
        (lambda: Guard(gate=Gate(), rules=["Never on Sunday."]), "is in English"),
    ],
)
def test_a_setting_that_could_never_work_is_refused_at_once(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_a_misspelt_tool_in_a_tier_or_a_rule_is_pointed_out_once(caplog):
    guard = Guard(gate=Gate(tiers={"tranfer": "always_ask", "other": "low"}), rules=[Rule(transfer, tools="refnd")])
    for _ in range(2):
        guard.expect_tools(["transfer", "refund"])
    assert [record.args for record in caplog.records] == [("refnd", "refund"), ("tranfer", "transfer")]
