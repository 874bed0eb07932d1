"""Whether a yes-or-no argument is set the way that the conversation last put it."""

import re

from agent_tools.gate.arguments import Argument
from agent_tools.gate.evidence import Evidence
from agent_tools.text import stem, stems

_SETTINGS = {"true": True, "yes": True, "false": False, "no": False}
_GENERIC = stems("is has add include enable enabled use allow with need want flag option set make good additional")
_OFF = r"no|not|non|never|without|[a-z]+n['’]t|dont|skip|stop|drop|disable|decline|remove|exclude|off"
_OFF_BEFORE = re.compile(rf"\b(?:{_OFF})\b(?:[ -](?!(?:but|and|with|i|mind|problem|forget)\b)[\w']+){{0,5}}[ -]$")
_OFF_AFTER = re.compile(r"(?: \w+)?(?:[*:?]+ ?| (?:is |are )?)\**(?:off|no|none|false|not|isn't|aren't|disabled)\b")
_OPPOSITES = {"privat": "public", "public": "privat", "shar": "privat", "permanent": "temporar", "silent": "loud"}
_DESTROYING = stems("delete erase purge discard wipe clear")
_SPARING = re.compile(r"\b(?:keep|keeping|leave|leaving|spare|save)(?: \w+){0,2} $")
# A parameter with such a name switches whatever the tool is about.
_BARE = ("enable", "enabled", "is enabled", "active", "is active", "on")
_TURNED = re.compile(
    r"\b(?:(enable|activate|start|resume|(?:turn|switch)(?: [\w-]+){0,4}? on)|"
    r"disable|deactivate|stop|pause|(?:turn|switch)(?: [\w-]+){0,4}? off)\b"
)
_NEGATION = re.compile(r"n['’]t\b|\b(?:not|never|dont)\b")
_WORD = re.compile(r"[a-z]+")


def switch_signs(argument: Argument, evidence: Evidence) -> dict[str, float]:
    """As for `subtitles=False` after "with subtitles". A sign counts half for part of the name."""
    setting, terms = _SETTINGS.get(argument.text.lower()), stems(argument.name)
    if setting is None or re.search(rf"\b(?:{_OFF})\b", argument.name):
        return {}
    destroys = bool(terms & _DESTROYING)
    terms -= _GENERIC
    # The tool's own words tell nothing, unless it is a setter of this very thing: `locked`, for `set_lock`.
    tool = stems(evidence.action)
    terms = terms - tool or (terms if evidence.action.startswith("set ") else set())
    turned = _TURNED.findall(evidence.latest.folded[-3000:]) if argument.name in _BARE else []
    if len(turned) == 1 and not _NEGATION.search(evidence.latest.folded):
        return {f"switch_{'agrees' if bool(turned[0]) == setting else 'clashes'}_user": 1}
    roots = [(term, True) for term in sorted(terms)] + [(_OPPOSITES[t], False) for t in sorted(terms & {*_OPPOSITES})]
    roots += [(f"un{term}", False) for term in sorted(terms)]
    for turn in reversed(evidence.recent):
        text = turn.folded[-3000:]
        is_whole = len(terms - turn.stems) * 2 < len(terms) or len(terms) == 1
        for word in reversed(list(_WORD.finditer(text))):
            for root, sense in roots:
                if stem(word[0]) == root or (len(root) > 4 and word[0].startswith(root)):
                    before = text[max(0, word.start() - 50) : word.start()]
                    is_off = bool(_OFF_BEFORE.search(before) or _OFF_AFTER.match(text, word.end()))
                    is_off |= destroys and bool(_SPARING.search(before))
                    fits = (sense != is_off) == setting
                    return {f"switch_{'agrees' if fits else 'clashes'}_{turn.role}": 1 if is_whole else 0.5}
    return {f"switch_{'on' if setting else 'off'}_unsaid": 1}
