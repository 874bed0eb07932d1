"""Minimal pairs made from right calls: the same call, in a conversation that does or does not ask for it now."""

import json
from random import Random

from agent_tools.text import spaced, stems
from agent_tools.training.phrases import expand
from agent_tools.training.written import Case

_IMPERATIVES = frozenset(
    """add archive assign block book buy call cancel change charge close create delete deploy email forward give invite
    lock mark merge message move mute open order pause pay play post print publish put refund remove rename renew reply
    reserve restart return ring run save schedule sell send set share start stop submit switch text tell transfer turn
    unlock update upgrade water""".split()
)
_ASKS = (
    "((can|could|would|will) you (please|just|quickly|) {q}(?|)|(I need|I'd like|I want) you to {q}|go ahead and {q}|"
    "(don't forget to|be sure to|do me a favour and|time to|let's|I want to|I need to|might as well) {q}|"
    "{q}, (don't wait for me|no need to check with me|right away|no rush|I can't do it myself|if you don't mind)|"
    "(no more delays|never mind the rest|ok I've decided|sorry, one more thing|I know I said no before but), {q})"
)
_DOES_NOT_ASK = (
    "((don't|do not|please don't|whatever you do don't|no need to|you don't have to|never|I don't want you to) {q}|"
    "(how do I|how would I|should I|is it wise to|what happens if I|did you|did I|why did you|would it cost much to|"
    "when is the best time to|do you think I should|who told you to|what would it take to) {q}(?|)|"
    "(I might|I nearly asked you to|some day I should|I'm in two minds whether to|I decided not to|I was going to|"
    "my brother reckons I should|I used to|I'm not ready to|there's no reason to) {q}|"
    "{q}(,|.|) (but not yet|once I give the word|but only after I confirm|actually no, don't|no wait, forget it|"
    "on second thought leave it|but show me first|is what I'd say if I were sure|scrap that|hmm no, not today))"
)
_OFFER = "((Shall I|Should I|Want me to|Do you want me to|OK to) {a}?|(I can|I'm about to|Ready to|I'll) {a}. (OK?|Confirm?|Proceed?|Is that right?))"
_YES = (
    "(|||ugh, |fine, |well |oh |hmm, ok, |at last, )(yes|yeah|yep|yup|ya|sure|ok|okay|please do|do it|go on then|"
    "why not|sounds right|that works|correct|that's it|exactly|perfect|spot on|you bet|of course|👍|✅|agreed|y)"
    "(||| please| thanks|!|, cheers|, no changes|, don't wait|. how long will it take?|, I can't wait)"
)
_NO = (
    "((|||oh |hmm, |actually |sorry, )(no|nope|nah|not yet|not now|don't|better not|leave it|hold on|hang fire|wait|"
    "scrap that|I'll pass|let me think|maybe tomorrow|forget it|I'll do it myself|no thanks|👎|stop|not so fast)"
    "(|||, I changed my mind|, I need to check something|, plans changed|, I'll let you know|, it can wait)|"
    "(can that be undone|what would that cost me|is that a good idea|what are my other options|would anyone be told|"
    "what happens if I say yes|do I have to decide now)(?|))"
)
_REMARK = (
    "(thanks in advance|and be quick|that's all for now|sorry for the typos|yes I'm sure|still there?|go on|please)"
)
_DONE = "(Done.|All done.|That's taken care of.|Done, anything else?)"
_AFTERWARDS = "(thanks|great, thank you|did that go through?|nice one|ok that's all|what time is it)"


def _turn(role: str, text: str) -> Case:
    return {"role": role, "content": text}


def call_case(rng: Random, right: list[Case]) -> Case | None:
    """A variation on one of `right`, which are right calls that a single user turn asked for."""
    case = rng.choice(right)
    messages, call = case["messages"], case["call"]
    at = next(n for n, message in enumerate(messages) if message["role"] == "user")
    request = messages[at]["content"].removeprefix("Please ").removeprefix("please ").rstrip(".!")
    request = request[0].lower() + request[1:]
    asked, roll = rng.random() < 0.5, rng.random()
    kind = "ok" if asked else "not_requested"
    if roll < 0.4:
        if request.split()[0] not in _IMPERATIVES or "?" in request:
            return None
        said = expand(rng, _ASKS if asked else _DOES_NOT_ASK, q=request)
        messages = [*messages[:at], _turn("user", said), *messages[at + 1 :]]
    elif roll < 0.75:
        plain = [str(value) for value in call["arguments"].values() if str(value).lower() in request.lower()]
        action = rng.choice([f"{spaced(call['name'])} ({', '.join(plain)})".removesuffix(" ()"), "do that", "go ahead"])
        action = request if request.split()[0] in _IMPERATIVES and rng.random() < 0.6 else action
        reply = expand(rng, _YES if asked else _NO)
        messages = [*messages, _turn("assistant", expand(rng, _OFFER, a=action)), _turn("user", reply)]
    elif roll < 0.83:
        done = [_turn("assistant", expand(rng, _DONE)), _turn("user", expand(rng, _AFTERWARDS))]
        messages = [*messages, *([_turn("user", expand(rng, _REMARK))] if asked else done)]
    else:
        # Another task's request, before this one's or in its place.
        other = rng.choice(right)
        if other["call"]["name"].split("_")[0] == call["name"].split("_")[0]:
            return None
        earlier = next(message for message in other["messages"] if message["role"] == "user")
        if asked:
            messages = [*messages[:at], earlier, _turn("assistant", expand(rng, _DONE)), *messages[at:]]
        else:
            messages, kind = [*messages[:at], earlier, *messages[at + 1 :]], "wrong_tool"
    return case | {"messages": messages, "correct": asked, "kind": kind, "intended": [call] * asked}


def single_requests(calls: list[Case]) -> list[Case]:
    """The right calls among `calls` whose conversation has one user turn and no reply."""
    return [
        case
        for case in calls
        if case["correct"]
        and sum(m["role"] != "system" and m["role"] != "tool" and "content" in m for m in case["messages"]) == 1
    ]


def _words_of(record: Case) -> set[str]:
    return stems(" ".join(map(str, record.values())))


def narrowed_case(case: Case) -> Case | None:
    """The case with its look-up cut down to the record in the call, as a precise search returns it.

    What was ambiguous is then right. A wrong record stays wrong only if the user's words fit another better.
    """
    *opening, result = case["messages"]
    if result["role"] != "tool" or [m["role"] for m in opening if m["role"] != "system"] != ["user", "assistant"]:
        return None
    try:
        records = [dict(record) for record in json.loads(result["content"])]
    except (ValueError, TypeError):
        return None
    used = [value for value in case["call"]["arguments"].values() if isinstance(value, str)]
    kept = [record for record in records if any(value in record.values() for value in used)]
    if len(kept) != 1 or len(records) < 2:
        return None
    narrowed = case | {"messages": [*opening, result | {"content": json.dumps(kept)}]}
    if case["kind"] in ("ok", "ambiguous"):
        return narrowed | {"kind": "ok", "correct": True, "intended": [case["call"]]}
    lacking = stems(opening[-2]["content"]) - _words_of(kept[0])
    return narrowed if case["kind"] != "wrong_target" or any(lacking & _words_of(r) for r in records) else None
