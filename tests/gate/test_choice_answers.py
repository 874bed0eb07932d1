import pytest

from agent_tools import Gate, Option
from agent_tools.gate.picking import decide_choice
from agent_tools.gate.rules import World

SODAS = COKE, PEPSI = "pick up the Coke", "pick up the Pepsi"
FILES = "delete the budget", "archive the roadmap"
ORDERS = "cancel the order", "ship the order"
EGGS = "buy 2 eggs", "buy 1 egg"
JUICES = "bring the orange juice", "bring the apple juice"


def asked(texts):
    """A question that lists all of `texts`."""
    options = [Option(text=text, probability=0.9 / len(texts)) for text in texts]
    options.append(Option(text="none", probability=0.1, not_listed=True))
    return decide_choice(options, [World() for _ in texts], 0.25, (), "", "Every choice is asked about.")


@pytest.mark.parametrize(
    ("texts", "answer", "choice"),
    [
        *[(SODAS, text, COKE) for text in ("Coke 👍", "(1)", "pepsi no wait coke", "bring me the coke", "coke, I'm thirsty")],
        (FILES, "archive it", FILES[1]),
        (ORDERS, "Cancel the order.", ORDERS[0]),
        (EGGS, "option 1", EGGS[0]),
        (EGGS, "1 egg", EGGS[1]),
        (JUICES, "apple", JUICES[1]),
        ((COKE,), "sí", COKE),
    ],
)  # fmt: skip
def test_an_answer_picks_an_option(texts, answer, choice):
    verdict = Gate().answer(asked(texts), answer)
    assert (verdict.action, verdict.choice) == ("act", choice)


@pytest.mark.parametrize(
    ("texts", "answer"),
    [
        *[(SODAS, text) for text in ("no coke", "coke ❌", "diet coke", "put down the coke", "just a second", "the red can")],
        *[(FILES, text) for text in ("I need the budget", "the budget is fine", "bring me the budget", "delete the roadmap")],
        (ORDERS, "cancel"),
        (ORDERS, "cancel that"),
        (EGGS, "1"),
        (JUICES, "an apple"),
        (("turn on the lamp", "turn off the lamp"), "it's off"),
    ],
)  # fmt: skip
def test_an_answer_that_may_mean_something_else_does_not_act(texts, answer):
    verdict = Gate().answer(asked(texts), answer)
    assert verdict.action != "act"
    assert verdict.choice is None


def test_a_likely_option_is_read_back_and_can_be_taken_or_changed():
    again = Gate().answer(asked(SODAS), "diet coke")
    assert again.question == "Shall I pick up the Coke? (yes or no)"
    assert [Gate().answer(again, text).choice for text in ("yes", "no, the Pepsi", "no")] == [COKE, PEPSI, None]


def test_the_shipped_encoder_reads_the_answer_whichever_resolver_is_set():
    class Offline:
        def resolve(self, request):
            raise ConnectionError("no route")

    assert Gate(resolver=Offline()).answer(asked(SODAS), "coke, I'm thirsty").choice == COKE
