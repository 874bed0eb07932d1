"""Whom a message is for: Ana and not Ben, after "tell Ana that Ben is late"."""

import re

from agent_tools.gate.arguments import Argument, Style
from agent_tools.gate.targets import Target
from agent_tools.text import stems

_RECIPIENT = re.compile(r"\b(?:to|recipients?|receiver|contact|user|person|phone|number|email|chat)(?: ids?| name)?$")
_TELLING = "tell|ask|remind|warn|inform|notify|let"
_WRITING = "text|message|msg|e-?mail|dm|ping|whatsapp|slack|write|reply|note"
_REPORTS = (
    r"(?:that|know|about|if|whether|saying|and say|and tell|i|we|he|she|they)\b|"
    r"\w+(?:['’](?:s|ll)| (?:is|was|has|will|can|won|says|needs))\b"
)
_ADDRESSEE = r"(?!(?:me|us|him|her|them|it|this|that|to)\b)[^\s:\"“]+(?: [^\s:\"“]+){0,5}?"
# The "the" of "email the note about Q3 to Ben" opens the thing to send, and not its addressee.
_REQUEST = re.compile(
    rf"\b(?:(?P<telling>{_TELLING}) |(?:{_WRITING}) (?:to |(?!(?:the|an?) )))"
    rf"{_ADDRESSEE}(?=:| [\"“]| to (?(telling)|(?:say|ask)\b)| (?:{_REPORTS}))"
)
_END_OF_MESSAGE = re.compile(
    rf"[.;!?] |\b(?:and|then|also|plus|b?cc|copy|same)\b(?! (?:say|that|tell (?:him|her|them))\b)|"
    rf", (?:send|{_TELLING}|{_WRITING})\b"
)


def addressee_signs(argument: Argument, target: Target | None, said: str) -> dict[str, float]:
    """Where `said`, in lower case, names the recipient: as the one to tell, or only in what they are to be told."""
    if not (request := _REQUEST.search(said)):
        return {}
    message = _END_OF_MESSAGE.split(said[request.end() :])[0]
    addressed, elsewhere = stems(request[0]), stems(said[: request.end()] + said[request.end() + len(message) :])
    name = stems(target.holder.entity.text if target else argument.text)
    rivals = [stems(rival.text) for rival in target.rivals] if target else []
    is_recipient = argument.style is Style.CONTACT or _RECIPIENT.search(argument.name)
    if not is_recipient and not any(rival & addressed for rival in rivals):
        return {}
    return {
        "only_spoken_of": bool(name & stems(message)) and not name & elsewhere,
        "addressed": bool(name & addressed) and not any(rival & elsewhere for rival in rivals),
    }
