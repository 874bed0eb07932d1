"""Whom a message is for: Ana and not Ben, after "tell Ana that Ben is late"."""

import re

from agent_tools.gate.arguments import Argument, Style
from agent_tools.gate.targets import Target
from agent_tools.text import stems

SENDING = stems("send message text email mail sms dm notify reply post tell remind ping")
_RECIPIENT = re.compile(r"\b(?:to|recipients?|receiver|contact|user|person|phone|number|email|chat)(?: ids?| name)?$")
_TELLING = "tell|ask|remind|warn|inform|notify|let"
_WRITING = "text|message|msg|e-?mail|dm|ping|whatsapp|slack|write|reply|note"
_SUBJECT = r"(\w+) (?:is|was|has|will|can|won|says|needs)\b"
_REPORTS = rf"(?:that|know|about|if|whether|saying|and say|and tell|i|we|he|she|they|\w+['’](?:s|ll))\b|{_SUBJECT}"
_ADDRESSEE = r"(?!(?:me|us|him|her|them|it|this|that|to)\b)[^\s:\"“]+(?: [^\s:\"“]+){0,5}?"
# The "the" of "email the note about Q3 to Ben" opens the thing to send, and not its addressee.
_REQUEST = re.compile(
    rf"\b(?:(?P<telling>{_TELLING}) |(?:{_WRITING}) (?:to |(?!(?:the|an?) )))"
    rf"{_ADDRESSEE}(?=(?(telling)(?::|\W*$)|:)| [\"“]| to (?(telling)|(?:say|ask)\b)| (?:{_REPORTS}))"
)
_END_OF_MESSAGE = re.compile(
    rf"[.;!?] |\b(?:and|then|also|plus|b?cc|copy|same)\b(?! (?:say|that|tell (?:him|her|them))\b)|"
    rf", (?:no|wait|actually|sorry|i meant?|send|{_TELLING}|{_WRITING})\b"
)


def addressee_signs(argument: Argument, target: Target | None, said: str, written: str) -> dict[str, float]:
    """Whether the recipient is the one to tell, or is only spoken of, in the request `said` or the text `written`."""
    said = said.casefold()
    request = _REQUEST.search(said)
    addressed, start = (stems(request[0]), request.end()) if request else (set(), len(said))
    message = _END_OF_MESSAGE.split(said[start:])[0]
    elsewhere = stems(said[:start] + said[start + len(message) :])
    name = stems(target.holder.entity.text if target else argument.text)
    rivals = [stems(rival.text) for rival in target.rivals] if target else []
    is_recipient = argument.style is Style.CONTACT or _RECIPIENT.search(argument.name)
    if not is_recipient and not any(rival & addressed for rival in rivals):
        return {}
    # Nobody is told "Ben is late" if they are Ben.
    subjects = stems(" ".join(word for word in re.findall(_SUBJECT, written) if word.istitle()))
    is_subject = bool(is_recipient and name & subjects & stems(said)) and not name & addressed
    return {
        "only_spoken_of": is_subject or (bool(name & stems(message)) and not name & elsewhere),
        "addressed": bool(name & addressed) and not any(rival & elsewhere - subjects for rival in rivals),
    }
