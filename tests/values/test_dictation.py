import pytest

from agent_tools.values import as_written


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("two zero two, triple five, zero one fourteen", "2025550114"),
        ("one eight hundred five five five oh one nine nine", "18005550199"),
        ("plus four four two oh seven nine four six oh nine five eight", "+442079460958"),
        ("five five five, twelve thirty-four", "5551234"),
        ("2 0 2 5 5 5 0 1 1 4", "2025550114"),
        ("email ana eighty-eight at example dot com", "email ana88@example.com"),
        ("email mary jane at example dot com, one word", "email maryjane@example.com, one word"),
        ("email jo at example dot com, one word", "email jo@example.com, one word"),
        ("send it to jo at example dot com, one word", "send it to jo@example.com, one word"),
        ("email jo at example.com", "email jo@example.com"),
        ("jo [at] example [dot] com", "jo@example.com"),
        ("email j o e at example dot com", "email joe@example.com"),
        ("sam ninety two at example dot com", "sam92@example.com"),
        ("sam plus news at example dot com", "sam+news@example.com"),
        ("go to sixteen hundred elm avenue", "go to 1600 elm avenue"),
    ],
)
def test_what_was_dictated_is_written_out(said: str, written: str) -> None:
    assert as_written(said) == written


@pytest.mark.parametrize(
    "text",
    [
        "buy shoes at example.com",
        "email me at example.com",
        "go to one on main street",
        "rooms 10 20 30 40",
        "call 202-555-0114",
    ],
)
def test_other_text_is_left_alone(text: str) -> None:
    assert as_written(text) == text
