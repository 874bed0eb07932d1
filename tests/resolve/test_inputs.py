"""The encoder's inputs, against values worked out by hand."""

import pytest

from agent_tools import Entity, ScreenText
from agent_tools.resolve.matching import Matcher
from agent_tools.resolve.model import SHIPPED
from agent_tools.resolve.questions import labels, which
from agent_tools.resolve.surroundings import focus_features, line_features
from agent_tools.resolve.tokens import Vocabulary
from agent_tools.resolve.wanted import wanted_features
from agent_tools.text import stems, words


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary(SHIPPED)


@pytest.mark.parametrize(
    ("word", "pieces"), [("hello", ["hello"]), ("embeddings", ["em", "##bed", "##ding", "##s"]), ("a\x00", ["[UNK]"])]
)
def test_words_split_as_bert_splits_them(vocabulary, word, pieces):
    known = (SHIPPED / "vocab.txt").read_text("utf-8").split("\n")
    assert [known[n] for n in vocabulary.pieces(word)] == pieces


def test_a_match_in_one_cell_counts_for_its_whole_row(vocabulary):
    content = [words(text) for text in ("Oak", "bay B4", "Elm", "bay 4B")]
    matcher = Matcher(words("the one in bay B4"), content, set(), vocabulary.lexicon)
    leads = line_features([0, 0, 1, 1], content, matcher.senses(content)[:, 0], matcher)[:, 1]
    assert leads.tolist() == [1, 1, 0, 0]


def test_the_last_turns_single_out_an_item_by_its_facts_or_its_place():
    turns = [("user", words("how long is the last one?")), ("assistant", words("Nine minutes."))]
    found = focus_features(turns, [stems("Intro nine minutes"), stems("Outro two minutes")], [1, 2])
    assert (found[:, 1].tolist(), found[:, -1].tolist()) == ([1, 0], [0, 1])


def test_a_call_wants_the_one_phone_number():
    items = [Entity(id="a", text="415.555.0101"), Entity(id="b", text="jo@example.com"), ScreenText(text="Hours")]
    assert wanted_features(words("call them"), items)[:, -3].tolist() == [1, 0, 0]
    assert wanted_features(words("call them"), items[1:])[:, -1].tolist() == [1, 1]


def test_a_truth_value_is_shown_in_words():
    shops = [Entity(id=name, text=name, properties={"open_now": name == "Ace"}) for name in ("Ace", "Bix")]
    assert labels(shops) == ["Ace (open now)", "Bix (not open now)"]


@pytest.mark.parametrize(
    ("kind", "names", "facts", "noun"),
    [
        ("contact", ["Sam Okafor", "Sam Lindqvist"], {}, "Sam"),
        ("", ["Sam Okafor", "Sam Lindqvist"], {"phone": "555-0114"}, "Sam"),
        ("contact", ["Dr Patel", "Dr Shah"], {}, "contact"),
        ("song", ["Hello", "Hello Again"], {}, "song"),
        ("hotel", ["Grand Plaza", "Grand Palace"], {"phone": "555-0114"}, "hotel"),
        ("", ["Blue Train", "Blue Monday"], {}, "one"),
    ],
)
def test_a_question_takes_a_shared_word_for_a_name_only_among_people(kind, names, facts, noun):
    entities = [Entity(id=name, type=kind, text=name, properties=facts) for name in names]
    assert which(entities, names) == f"Which {noun}: {names[0]} or {names[1]}?"
