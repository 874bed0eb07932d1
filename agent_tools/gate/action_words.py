"""The words that a reply may use for a tool's action, and those that ask for its reverse."""

import re

from agent_tools.text import spaced, stems, words

_SYNONYMS = (
    "message sms text tell msg",
    "message email mail",
    "call ring phone dial",
    "delete remove bin trash erase",
    "book request reserve",
    "pay transfer payment",
    "order buy place purchase",
    "move reschedule push shift",
    "navigate drive directions",
    "set start run",
    "play hear listen",
    "open show see view",
    "turn switch",
    "create schedule",
    "request submit",
    "restart reboot",
    "pair connect",
    "resume play continue listen",
    "rent hire",
    "enroll register",
    "close shut",
    "enable activate",
)
_UNDOING = {
    *"cancel delete remove stop skip decline reject unsubscribe archive block clear off end return".split(),
    *"revoke wipe erase uninstall disable deactivate deny ban void kill dismiss mute".split(),
}
_ACTIONS = _UNDOING.union(
    *map(str.split, _SYNONYMS),
    "ask check copy download edit forward hide lock pause print rename restore save share snooze update".split(),
) - {"set", "start", "run", "switch", "see"}
_OPPOSITES = {"on": "off", "off": "on", "up": "down", "down": "up", "in": "out", "out": "in"}
_OTHER_END = {"to": "from", "destination": "from", "from": "(?:to|into)", "source": "(?:to|into)"}
_ACQUIRING = set("book reserve order buy rent play enroll register select choose use navigate".split())
_WANTING = re.compile(
    r"(?i)(\bnever |n'?t |\bno longer |\bbarely )?\b(?:need|want|like|love|use|prefer|keep)(?:s|ing)?\b(?! to\b)"
)
_TAKING = (
    r"\b(?:take(?! .*(?:off|out|down))|get(?! rid)|have|in the mood|works|best|better|"
    r"(?:be|sounds) (?:great|good|nice|perfect))\b"
)
_CONTENT = re.compile(r"(?i)(?:\b(?:is|are|looks?|seems?)|'s) (?:fine|good|ok|okay|all ?right)\b")


def verbs_of(tool: str) -> frozenset[str]:
    """The words of a tool's name, with their synonyms."""
    name = spaced(tool).split()
    # To "cancel order", "buy" is no synonym.
    doing = (set(name) & _UNDOING or set(name)) | ({"turn"} if {"on", "off"} & set(name) else set())
    name += {"enable": ["turn", "on"], "disable": ["turn", "off"]}.get(name[0] if name else "", [])
    return frozenset(name).union(*(group.split() for group in _SYNONYMS if set(group.split()) & doing))


def undoes(tool: str) -> bool:
    """Whether the tool ends or takes away something."""
    return bool(verbs_of(tool) & _UNDOING)


def is_reverse(text: str, tool: str, argument: str) -> bool:
    """Whether `text` may ask for the opposite of the action: off for on, from for to, or to have what would go."""
    verbs = verbs_of(tool)
    particles = [_OPPOSITES[verb] for verb in verbs & _OPPOSITES.keys()]
    signs = [rf"\b(?:turn|switch|log|sign|check) (?:it |them |that )?{p}\b|\b{p}\W*(?:please)?\W*$" for p in particles]
    signs += [rf"\b{verb[2:]} (?:the|my|it)\b" for verb in verbs if verb.startswith("un") and verb.isalpha()]
    signs += [f"^{_OTHER_END[word]} " for word in spaced(argument).split() if word in _OTHER_END]
    if undoes(tool):
        nouns = {"send", *spaced(tool).split()} - _UNDOING - {"turn", "switch"}
        signs += [rf"^(?:please |just )?{re.escape(noun)}(?: (?:the|my|it|them|that|this)\b|\W*$)" for noun in nouns]
        signs += [_TAKING]
    return is_at_odds(text, tool) or any(re.search(sign, text.lower()) for sign in signs)


def is_at_odds(text: str, tool: str) -> bool:
    """Whether `text` wants what the tool would do away with, or does not want what it would bring."""
    return any(bool(denial) != undoes(tool) for denial in _WANTING.findall(text))


def names_another_action(text: str, tool: str, known: set[str]) -> bool:
    """Whether `text` opens with the verb of some other tool, as "block Jo" does to a call. `known` stems are none."""
    verb, *rest = words(text.lower().removeprefix("please ")) or [""]
    undoing = verb.startswith("un") and verb[2:] in _ACTIONS | verbs_of(tool)
    return bool(rest) and (verb in _ACTIONS or undoing) and verb not in verbs_of(tool) and not stems(verb) <= known


def may_spare(text: str, tool: str, argument: str) -> bool:
    """To booking a room, "Aspen is fine" takes it. To calling a vet, "Luna is fine" may say that she needs none."""
    thing = stems(spaced(argument)) - stems("id place item option")
    acquired = _ACQUIRING.intersection(spaced(tool).split()[:1]) and thing <= stems(verbs_of(tool))
    return bool(_CONTENT.search(text)) and not acquired
