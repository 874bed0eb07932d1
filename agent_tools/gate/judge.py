"""A call and its conversation as the encoder reads them, to judge the action and each argument."""

from collections.abc import Sequence

import numpy as np

from agent_tools.gate.aliases import gloss
from agent_tools.gate.arguments import Argument, Style
from agent_tools.gate.evidence import Evidence, Said, agrees, held, value_key
from agent_tools.gate.targets import Target
from agent_tools.resolve.features import FEATURES
from agent_tools.resolve.magnitudes import EQUAL, GREATER, UNCOMPARED
from agent_tools.resolve.matching import Matcher
from agent_tools.resolve.tokens import Role, Token, Vocabulary, Window, clipped, packed
from agent_tools.text import dotless, spaced, stems, words

KINDS = ("ok", "not_requested", "wrong_tool", "wrong_target", "wrong_value", "invented", "overreach", "ambiguous")

_CONVERSATION_TOKENS = 128
_TURN_TOKENS = 64
_OTHER_TOOLS = 3
_CHOICES = 30
_FACT_CHARACTERS = 60


def _shown(argument: Argument, target: Target | None, evidence: Evidence) -> str:
    """The value as a person would know it: a record by its short facts, and a date by its name."""
    if target and argument.style is not Style.PROSE and (target.rivals or argument.style is not Style.NAME):
        facts = [argument.text] if argument.style is Style.NAME or target.holder.field == "text" else []
        facts += [value for name, value in held(target.holder.entity, False) if name != target.holder.field]
        return " , ".join(value for value in facts if 0 < len(value) <= _FACT_CHARACTERS) or argument.text
    formats = {"date": "%A %B %d", "time": "%I:%M %p"}
    if argument.style is Style.TIME and all(part.kind in formats for part in argument.parts):
        return " ".join(format(part.readings[0], formats[part.kind]) for part in argument.parts).replace(":00", "")
    return spaced(argument.text) if argument.style is Style.CHOICE else argument.text[:4000]


def _source(argument: Argument, evidence: Evidence) -> int:
    """Where else the value stands, since the encoder reads only what was spoken: 1 in the context, 2 in the schema."""
    text = argument.text
    if argument.style in (Style.FLAG, Style.EMPTY) or len(text) > _FACT_CHARACTERS:
        return 0
    in_system = any(turn.find(text) >= 0 for turn in evidence.system)
    if len(text) > 2 and (in_system or value_key(text) in evidence.holders or value_key(text) in evidence.titles):
        return 1
    return 2 * (evidence.in_schema(argument) or str(argument.schema.get("default")) == text)


def _hint(argument: Argument) -> list[str]:
    """What the description says of a flag, or of a code that it lists."""
    return (words(argument.description[:200]) if argument.style is Style.FLAG else gloss(argument))[:6]


def _marked(turn: Said, arguments: Sequence[Argument]) -> list[tuple[str, int]]:
    """The turn in pieces, each marked: a value that the call uses, one that it does not, or neither."""
    parts = [part for argument in arguments for part in argument.parts]
    values = [(said, any(agrees(part, said) for part in parts)) for said in turn.values]
    pieces, done = [], 0
    for said, used in sorted(values, key=lambda pair: (pair[0].start, not pair[1])):
        if said.start >= done and (used or said.text.lower() != "one"):
            pieces += [(turn.text[done : said.start], UNCOMPARED), (said.text, EQUAL if used else GREATER)]
            done = said.end
    return [*pieces, (turn.text[done:], UNCOMPARED)]


def read_call(
    arguments: Sequence[Argument], targets: Sequence[Target | None], evidence: Evidence, vocabulary: Vocabulary
) -> list[Window]:
    """Row 0 of the windows is the action, and the others are the arguments. No tool result's free text is shown."""
    situation = evidence.situation
    tool = situation.tool
    action = words(evidence.action)[-12:]
    about = words(tool.description[:200].split(". ")[0]) if tool else []
    names = [words(argument.name) for argument in arguments]
    values = [words(_shown(argument, target, evidence)) for argument, target in zip(arguments, targets, strict=True)]
    turns = [turn for turn in evidence.spoken if turn.turn <= evidence.latest.turn][-8:]
    heard = [word for turn in turns if turn.role == "user" or turn is evidence.prompt for word in turn.words]
    call_words = [word for found in (action, about, *names, *values) for word in found]
    others = sorted(
        (dotless(other.name) for other in situation.other_tools),
        key=lambda name: (-len(stems(name) & evidence.latest.stems), -len(stems(name) & evidence.user_stems), name),
    )
    other_words = words(" / ".join(others[:_OTHER_TOOLS]))
    choices = [
        words(" ".join(spaced(str(choice)) for choice in argument.choices[:_CHOICES] if choice != argument.value))
        for argument in arguments
    ]
    in_talk = Matcher(heard, [call_words, other_words, *filter(None, choices)], set(), vocabulary.lexicon)
    in_call = Matcher(call_words[:256], [heard], set(), vocabulary.lexicon)

    asked = clipped(vocabulary.spell([*action, ":", *about], Role.QUERY, in_talk.in_query), 26)
    asked = [vocabulary.mark("[CLS]", Role.START), *asked, vocabulary.mark("[SEP]", Role.QUERY)]
    rivals = vocabulary.spell(other_words, Role.OTHER_TOOL, in_talk.in_query)[:14]

    talk: list[Token] = []
    for turn in reversed(turns):
        if (room := _CONVERSATION_TOKENS - len(talk)) < 8:
            break
        role = Role.LATEST if turn is evidence.latest else Role.USER if turn.role == "user" else Role.ASSISTANT
        pieces = _marked(turn.dictated or turn, arguments)
        said = [
            token for text, mark in pieces for token in vocabulary.spell(words(text), role, in_call.in_query, (0, mark))
        ]
        speaker = vocabulary.mark("user" if turn.role == "user" else "assistant", role)
        talk = [speaker, *clipped(said, min(room, _TURN_TOKENS)), *talk]

    spans = []
    said_values = [said for turn in turns for view in (turn, turn.dictated) if view for said in view.values]
    for argument, target, name, value, unchosen in zip(arguments, targets, names, values, choices, strict=True):
        found = [any(agrees(part, said) for said in said_values) for part in argument.parts]
        marks = (_source(argument, evidence), UNCOMPARED if not found else EQUAL if all(found) else GREATER)
        span = vocabulary.spell([*name[-4:], *_hint(argument), ":"], Role.NAME, in_talk.in_query)[:14]
        # A loose description is enough where there is no other record that it could fit.
        span += [vocabulary.mark("only", Role.TYPE)] * bool(target and not target.rivals)
        shown = vocabulary.spell(value, Role.CALL, in_talk.in_query, marks)
        shown = clipped(shown, 40 if argument.style is Style.PROSE else 16)
        passed_over = clipped(vocabulary.spell(unchosen, Role.OTHER_TOOL, in_talk.in_query), 6)
        spans.append([vocabulary.mark("•", Role.TAG), *span, *shown, *passed_over])
    return packed(asked + rivals + talk, len(asked), spans, np.zeros((len(spans), FEATURES), np.float32))
