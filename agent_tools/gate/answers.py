"""What a user's answer to the gate's question comes to."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from agent_tools.gate.arguments import Argument, Style, arguments_of, replaced
from agent_tools.gate.choices import FILLERS, pick_option
from agent_tools.gate.evidence import Said, agrees
from agent_tools.gate.questions import offered_options, proposed_as_option
from agent_tools.gate.replies import read_reply
from agent_tools.gate.situation import Situation
from agent_tools.gate.trace import is_denied
from agent_tools.gate.verdict import Option, Path, Pending, Verdict
from agent_tools.resolve.result import Resolver
from agent_tools.text import spaced, stems
from agent_tools.values import Mention, substitute

_LONGEST_ANSWER = 500
_RELATIVE = re.compile(
    r"\b(?:more|less|fewer|extra|another|add|plus|minus|by|earlier|later|before|after|half of|twice|double|under|over)\b|%"
)
_NEW_WORDING = re.compile(
    r"\b(?:say|write|make it|change it to|call it|name it|it should be|use)\b[:,]?\s+[\"“']?(.+?)[\"”']?\s*(?:instead)?\.?$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Understood:
    """`run` an option, `confirm` it first, ask `which` again with `changes` made, `decline`, or it was `unclear`."""

    outcome: Literal["run", "confirm", "which", "decline", "unclear"]
    option: Option | None = None
    changes: dict[Path, Any] | None = None


def _new_values(said: Said, arguments: list[Argument], doubts: list[Path]) -> tuple[dict[Path, Any], str]:
    """The arguments that the reply gives a value for, and the reply with those values taken out."""
    changes: dict[Path, Any] = {}
    spans: dict[tuple[int, int], list[Mention]] = {}
    for mention in sorted(said.values, key=lambda m: (m.start, -m.end)):
        if mention.text.lower() != "one" or re.search(
            r"(?:make (?:it|that)|just|only) $", said.folded[: mention.start]
        ):
            span = next((span for span in spans if span[0] <= mention.start < span[1]), (mention.start, mention.end))
            spans.setdefault(span, []).append(mention)
    rest = said.text
    for (start, end), readings in spans.items():
        fits = [
            (
                argument,
                value,
                argument.parts[0].kind == mention.kind or (argument.style is Style.TIME and mention.kind != "number"),
            )
            for argument in arguments
            for mention in readings
            if argument.parts
            and argument.style is not Style.CODE
            and (value := substitute(changes.get(argument.path, argument.value), mention)) is not None
        ]
        fits = [fit for fit in fits if fit[2]] or fits
        fits = [fit for fit in fits if stems(fit[0].name) & said.stems] or fits
        if len({fit[0].path for fit in fits}) > 1:
            fits = [fit for fit in fits if any(agrees(part, readings[0]) for part in fit[0].parts)] or [
                fit for fit in fits if fit[0].path == doubts[0]
            ]
        if fits:
            if not is_denied(said, start):
                if fits[0][0].path in changes and len(fits[0][0].parts) < 2:
                    return {}, said.text
                changes[fits[0][0].path] = fits[0][1]
            rest = rest[:start] + " " * (end - start) + rest[end:]
    for argument in arguments:
        named = [
            choice
            for choice in argument.choices
            if isinstance(choice, str) and (start := said.find(spaced(choice))) >= 0 and not is_denied(said, start)
        ]
        if len(named) == 1 and argument.style is Style.CHOICE:
            changes[argument.path] = named[0]
            rest = re.sub(re.escape(spaced(named[0])), " ", rest, flags=re.IGNORECASE)
    return changes, rest


def _candidates(verdict: Verdict, pending: Pending) -> tuple[list[Option], int]:
    """The options that a reply can pick, with those that the question listed first, and how many it listed."""
    offered = offered_options(verdict.options, pending)
    path = offered[0].argument or next((option.argument for option in verdict.options if option.entity), None)
    if pending.offered == [0]:
        offered = [proposed_as_option(verdict.options, pending, path)]
    # Only records: a value that was not listed counts as a new value. No one picks from text that they were not shown.
    others = (o for n, o in enumerate(verdict.options) if n not in pending.offered and o.argument == path)
    return [*offered, *(o for o in others if o.entity and not pending.warnings)], len(offered)


def understand(text: str, verdict: Verdict, pending: Pending, situation: Situation, resolver: Resolver) -> Understood:
    """Read the answer. Only an answer with nothing left over leads to a call."""
    if len(text) > _LONGEST_ANSWER:
        return Understood("unclear")
    options, listed = _candidates(verdict, pending)
    call = options[0].call
    assert call
    now, tool = situation.current_time(), situation.tool
    arguments = arguments_of(call, tool, now)
    verbs = frozenset(spaced(call.name).split())
    about = stems(f"{' '.join(verbs)} {tool.description[:100] if tool else ''} {' '.join(a.name for a in arguments)}")
    about |= stems("send do go text tell call") | stems(
        " ".join(a.text[:200] for a in arguments if a.path != options[0].argument)
    )
    reply = read_reply(text, verbs)
    if reply.stop and not reply.hesitant and not reply.yes:
        return Understood("decline")
    if reply.hesitant or reply.stop or (reply.yes and reply.no):
        return Understood("decline" if reply.no and not reply.yes else "unclear")
    fallback = Understood("decline" if reply.no else "unclear")
    if reply.yes and listed == 1 and stems(reply.rest) <= about:
        return Understood("run", options[0])
    if not reply.rest:
        return fallback

    changes, rest = _new_values(Said("user", 0, text, now), arguments, pending.doubts or [()])
    path = options[0].argument
    is_place = listed > 1 and re.fullmatch(
        r"\W*(?:(?:the|number|option) )?#?(?:[1-5]|two|three|first|second|third|fourth|[1-5](?:st|nd|rd|th))(?: one| option)?\W*",
        " ".join(reply.rest),
    )
    same = [o for o in options if o.call and changes and replaced(call, changes).key == o.call.key]
    if is_place and not (same and not options[0].entity):
        changes, rest = {}, text
    choosing = " ".join(read_reply(rest, verbs).rest)
    left = stems(choosing) - FILLERS - about
    if changes and not _RELATIVE.search(rest.lower()):
        if not left and (listed == 1 or path in changes):
            return Understood("run", Option(call=replaced(call, changes), probability=1))
        if not left:
            return Understood("which", changes=changes)
        chosen = pick_option(
            re.sub(r"\b(?:but|and)\b", "", choosing), options, listed, verdict.question or "", about, resolver
        )
        if chosen is not None and (picked := options[chosen].call):
            return Understood("run", Option(call=replaced(picked, changes), probability=1))

    plain = re.sub(r"^\W*(?:no+|nope|nah|yes|yeah|yep|ok|okay|sure)\b\W*", "", text, flags=re.IGNORECASE)
    if (
        set(reply.rest) <= {"the", "other", "one", "i", "meant", "mean"}
        and "other" in reply.rest
        and listed == 1
        and len(options) > 1
    ):
        return Understood("confirm", options[1])
    chosen = (
        pick_option(plain, options, listed, verdict.question or "", about, resolver) if path or listed > 1 else None
    )
    if chosen is not None and not (listed == 1 and chosen == 0 and reply.no):
        return Understood("run", options[chosen])
    texts = [argument for argument in arguments if argument.style is Style.PROSE]
    if listed == 1 and len(texts) == 1 and (wording := _NEW_WORDING.search(text)):
        return Understood("confirm", Option(call=replaced(call, {texts[0].path: wording[1]}), probability=1))
    return fallback
