"""The shape of a reply: its fillers, corrections and remarks, and whether it asks for something or reports it."""

import re
from itertools import dropwhile

from agent_tools.gate.replies import FILLERS, read_reply
from agent_tools.text import STOP_WORDS, stems, words


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_REQUEST = _any(r"\b(?:(?:can|could) (?:you|we|i(?= get| have))|how about) (?!confirm)([^?]+)\?*$")
_ASIDE = _any(
    r"\b(?:u+h+m*(?![ -](?:huh|uh))(?<!uh[ -]uh)|u+m+|(?<!m[ -])hm+|erm+|ooh+)\b",
    r"\b(?:you know(?: what)?|honestly|tbh|(?:just )?to be (?:safe|sure|honest)|(?:un)?fortunately|sadly)\b",
    r"\b(?:(?:sorry,? )?(?:i )?should(?: have|'ve) said|my (?:bad|mistake)|on second thoughts?|more like(?: it)?)\b",
    r"\b(?:thanks|thank you) (?:a (?:lot|bunch|million)|(?:so|very) much|for (?:checking|asking))\b",
    r"\b(?:(?:very|so) much|for me|right away|(?<=\w, )please and thanks?(?: you)?)\b",
    r"\b(?:oh )?(?:god|hell|heck)(?= ye| no\b)\b",
    r"\b(?:that|it)(?:'d| would| will|'ll) be(?= (?!fine|ok|good|great|nice|lovely|perfect))",
    r"^(?:oh |no )?wait(?=, (?!no\b)\w)",
    r"\b(?:(?<=, )sorry|duh|finally|i (?:suppose|reckon|think)|after all|this time|for now)(?=[.! ]*$)",
    r"\bif (?:possible|you (?:could|can|would|don'?t mind))(?=[.! ]*$)",
)
_RETRACTING = r"no,? wait|wait,? no|no(?=,| the | sorry)|(?<=[.…] )no|sorry|actually|i meant?|scratch that"
_CORRECTION = _any(rf"(.+?)(?:[,.…]+| [-–—]+)? (?:(?:{_RETRACTING})\b[,. ]+)+(.+)")
_FAULTING = r"[^,]*\b(?:too \w+|(?:not|isn'?t) enough)|a (?:bit|little) \w+er|\w+er(?=, (?:like|say|make it) )"
_COMPLAINT = _any(rf"({_FAULTING})[,.;!] (.+)")
_CLAUSE_END = _any(
    r",? (?:because|since|cause|cuz|in case) ",
    r"(?<!\b[dm]r)[,.;!]+ | [-–—]+ ",
    r" (?=(?:i|we)'?(?:m|re|ve)\b)",
    r"^(?:yes|yeah|yep|yup)\b(?= (?:i|we|s?he|they|it)\b)",
)
_RELATIVE_CLAUSE = _any(r"\b(?:ones?(?: that| who| which)?|who|which|what) (?!is |was |has ).*")
_WISH = "want|need|would|will|should|mean|prefer|like|feel|think|guess|choose|pick|confirm|approve|agree"
_PRAISE = "fine|good|ok|better|right|correct|great|perfect|best|the one"
_STATEMENT = _any(
    # A person and any verb but one of wishing: "we sold it", "she's away".
    r"(?<!\bcan )\b(?:i|we|s?he|they|^you)(?: just| really| only)? "
    rf"(?!just|really|only|{_WISH}|(?<=i )(?:said|asked|was t))",
    r"\b(?:s?he|they)'(?:s|re)\b|\b(?:i|we)'(?:m|re|ve) (?!after|sure|thinking|talking|going with|in the mood)",
    # A thing and anything but praise: "Jo is the owner", "the lamp was broken".
    rf"(?<!\bit)(?<!that)(?<!ever) (?:is|are|has) (?!{_PRAISE}|(?<!has )(?:enough|plenty)$|who|what)",
    r"\w(?<!\bit) (?:was|were) (?!think|talk|for |the |my )",
    # What someone else is to do: "Jo can call me".
    r"(?:^have \w+|\w(?<!you) (?:can|will|should)) \w+ (?:me|us)\b",
    # The value that something has: "it's at 60", "it was 130", "it reads 9".
    r"\b(?:was|were) \d|\bit(?:'?s| is) (?:at|on|off|set|still|been)\b|(?:'s| is) .*\b(?:now|currently|moment)$",
    r"\b(?!(?:it|that|let)')\w+'s \W?\d",
    r"\w (?:starts|begins|ends|uses|costs|takes|says|reads)\b",
)
_PAST = _any(r"^(?!(?:the|my) \w+$|i |we )\w.*? (\w+ed|paid|sent|said|made)(?: (?:me|us|it|so|one)\b|$)")
_CLAUSAL = _any(
    r"\b(?:i|we|s?he|they|you|is|are|was|has|have|did|can|will)\b|'",
    r"\w (?:it|me|us|them)$|\w (?:\w+ed|made|sent|paid)\b",
)
_QUALIFIER = _any(
    r"\b(?:and|or|also|as well|plus|extra|more|double|twice|every)\b|\btoo\W*$",
    r"\b(?:but|except|apart|without|though|only|half|(?:second|third) \w+est)\b|\b(?:up|down|higher|lower),? \d",
    r"\b(?:after|before|when|until)\b|\bfirst\W*$",
    r"\b(?:old|new|ex|previous|different)\b(?! one)",
    r"\b(?:hate|dislike|loathe|can't stand|sucks|awful|terrible|horrible)\b",
    r"\b(?:myself|kidding|joking|lied|wrong|neither|leave it|take that back)\b|\b(?:\w+n't|i'?m (?:good|fine))\W*$",
)
_WISHED = _any(r"(?:i|we)(?:'d| would)? (?:still |just )?(?:need|want|like|have) to (\w+)")
_NO = "(?:no+|nope|nah|n?uh[ -]uh)"
_BARE_NO = _any(rf"(?:{_NO} )+(?!(?:{_NO}|the|my|i|it|not|wait)\b)(.+)")
_SUBJECT = _any(
    r"(?:i|it|s?he|they|we|that|there|nobody|everyone|something)(?:m|s|re|ve)?\b",
    r"(?:the|my|our|his|her) \w+(?:'s)? \w|too \w",
)
_LIMITING = _any(
    r"\b(?:but|or|also|some|any)\b|^(?:(?!th)\w+ )?(?:one|a)(?: of \w+)?$",
    r"\b(?:(?:\w+ to|and|from) (?:me|us)|(?:from|for) (?:him|her|them))\b|^(?:tell|text|call|email|message) me$",
    r"^(?:can|could|would|may)\b|^(?:ill|(?:i|we) (?:will|can))$",
)
_IN_FAVOUR = _any(
    r"^(?:change|try|put|set|switch|make) (?:the|my)\b",
    r"^(?:good|great|perfect) \w|\w(?<!\bis) (?:ok|okay|good|fine|great|perfect)\W*$",
)
_LUKEWARM = _any(r"(?:\b(?:ok\w*|k|fine|right|all ?right\w*|sure|cool|great|good|mhm|uh huh|thanks)\b\W*)+")
_APPROVING = (
    r"(?:(?:would |will )?(?:works?|suits?|do)|(?:sounds|looks|(?:would|will) be|is|'s) "
    rf"(?:{_PRAISE}|okay|enough|plenty|nice|lovely|fun|easier))"
)
_PREPOSITION = "(?:with|in|at|on|to|for|from|by|as|via)"


def without_asides(text: str) -> str:
    """The reply without fillers, and with "could you ...?" as the request that it is."""
    return " ".join(_ASIDE.sub("", _REQUEST.sub(r"\1", text.replace("’", "'"))).split()).strip(",… ").lstrip(". ")


def split_correction(text: str) -> tuple[str, str] | None:
    """What was said before and after a "no wait" or an "I mean"."""
    return (parts[1], parts[2]) if (parts := _CORRECTION.fullmatch(text)) else None


def split_complaint(text: str) -> tuple[str, str] | None:
    """What is wrong with a value, and what follows: "375 is too low", "make it 400"."""
    return (parts[1], parts[2]) if (parts := _COMPLAINT.fullmatch(text)) else None


def split_remarks(text: str) -> list[tuple[str, str]]:
    """The first few ways to part the reply into an answer and a remark after it, the longest answer first."""
    ends = list(_CLAUSE_END.finditer(text))[:3]
    return [(text[: end.start() or end.end()], text[end.end() :].strip()) for end in reversed(ends)]


def is_phrase(text: str) -> bool:
    """Whether the text has no clause in it, and so can be no remark: "40", "the work one"."""
    return not _CLAUSAL.search(text.lower())


def is_statement(text: str, labels: str) -> bool:
    """Whether the text tells how things are or were, and has no verb of wishing. A word in `labels` is no verb."""
    said = _RELATIVE_CLAUSE.sub("one", whole := text.lower().strip(".! "))
    past = _PAST.search(said if re.search(r"^(?:the|that) one\b|\b(?:i|we|you)\b", whole) else whole)
    return bool(_STATEMENT.search(said) or (past and not stems(past[1]) <= stems(labels)))


def is_qualified(text: str, labels: str) -> bool:
    """Whether a word that is not in `labels` may limit, put off, add to or take back what the text asks for."""
    return any(not {*words(found)} <= {*words(labels)} for found in _QUALIFIER.findall(text))


def wished_verb(text: str) -> str:
    """The "see" of "I need to see the list", or nothing."""
    return found[1].lower() if (found := _WISHED.match(text)) else ""


def says_no_late(text: str, labels: str) -> bool:
    """Whether a no that is not in `labels` follows the thing named, as in "40, no"."""
    befores = (text[: found.start()] for found in re.finditer(rf"\b{_NO}\b", text, re.IGNORECASE))
    return "no" not in words(labels) and any(stems(read_reply(before).rest) - FILLERS for before in befores)


def after_bare_no(text: str) -> str:
    """The "bread" of "no bread", which may mean "not bread" as well as "no, bread". Else nothing."""
    return found[1] if (found := _BARE_NO.fullmatch(text)) else ""


def is_clause(remark: str) -> bool:
    """Whether each part of the remark has a subject of its own. "In blue" and "scrap that" carry on the answer."""
    parts = [part for part in re.split(r"[,;.!] ", remark) if read_reply(part) != read_reply("")]
    return all(_SUBJECT.match(part) or (read_reply(part).yes and not read_reply(part).rest) for part in parts)


def adds_detail(rest: list[str]) -> bool:
    """Whether the words beside a yes may specify something: "in blue", "the phone", "all 3"."""
    return bool(
        re.search(rf"\b(?:{_PREPOSITION}|(?<!thats )the|an?) \w|\d|\b(?:two|three|four|five)\b", " ".join(rest))
    )


def limits_a_yes(text: str, rest: list[str]) -> bool:
    """Whether the small words beside a yes limit it, leave it unfinished, or make a question or an offer of it."""
    unfinished = rest[-1:] in (["and"], ["so"]) and words(text)[-1] == rest[-1]
    return bool(unfinished or _LIMITING.search(" ".join(rest)))


def speaks_for(text: str) -> bool:
    """Whether the text praises the thing that it names, or has a use for it: "budget ok", "try the budget"."""
    return bool(_IN_FAVOUR.search(text))


def is_lukewarm(text: str) -> bool:
    """Whether a yes may only acknowledge the question, as in "ok, I'm leaving"."""
    return bool(_LUKEWARM.fullmatch(text))


def opens_with_subject(text: str, labels: str) -> bool:
    """Whether the text opens with a word of `labels`, and then says something of it that is no approval."""
    bare, determined = re.subn("^(?:the|my|our) ", "", text.lower())
    said, known = re.findall(r"'s|\w+", bare), {*words(labels)}
    rest = " ".join(dropwhile(lambda word: word in known or word in ("one", "please", "thanks"), said))
    if determined and (said[-1:] == ["one"] or (" " not in rest and "one" not in said)):
        # "The Iceland pics" and "the 20 minute one" are all noun.
        return False
    return bool(said and said[0] in known - STOP_WORDS and not re.match(rf"(?:{_APPROVING}|{_PREPOSITION})\b|$", rest))
