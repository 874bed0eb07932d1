"""Other ways for a user to give a value: by its initials, by its main part, or by what the schema says it means."""

import re

from agent_tools.gate.arguments import Argument, Style
from agent_tools.gate.evidence import Evidence
from agent_tools.text import spaced, stem, stems, words

_LONGEST_CODE = 4
_CAPITALS = re.compile(r"\b[A-Z]{2,4}\b")
_ITEM_END = re.compile(r"[,;\n]|\.(?:\s|$)|\b(?:and|or)(?= ['\"]?\d)")
_GLOSSING = stems("represents means stands corresponds indicates denotes example e g such where id code value")


def gloss(argument: Argument) -> list[str]:
    """The words beside a code in a description such as "1 for cleaning, 2 for ironing"."""
    is_code = len(argument.text) <= _LONGEST_CODE and argument.style not in (Style.FLAG, Style.EMPTY, Style.TIME)
    if not is_code or not argument.description:
        return []
    code = re.compile(rf"(?<![\w.-]){re.escape(argument.text)}(?![\w-]|\.\d)")
    items = [item for item in _ITEM_END.split(argument.description[:4000]) if code.search(item)]
    beside = " ".join(code.sub("", item)[-60:] for item in items if not re.search(r"(?i)default|from|between", item))
    terms = stems(beside) - stems(argument.name) - _GLOSSING
    return [word for word in words(beside) if word.isalpha() and stem(word) in terms]


def alias_signs(argument: Argument, evidence: Evidence) -> dict[str, float]:
    """For a value that the user did not give word for word."""
    text, turns = argument.text, [turn for turn in evidence.recent if turn.role == "user"]
    if argument.style in (Style.FLAG, Style.EMPTY, Style.TIME) or len(text) > 80:
        return {}
    meaning = stems(gloss(argument))
    signs: dict[str, float] = {"glossed": len(meaning & evidence.user_stems) * 2 >= len(meaning) > 0}
    if argument.style in (Style.NAME, Style.CHOICE, Style.PROSE):
        main = text.partition(",")[0]
        named = [word for word in words(spaced(main)) if word.isalpha()]
        initials = "".join(word[0] for word in named).upper() if len(named) > 1 else None
        said = {found for turn in turns for found in _CAPITALS.findall(turn.text[:3000])}
        spelled = ("".join(word[0] for word in re.findall(r"\w+", turn.text[:3000])) for turn in turns)
        signs |= {
            "abbreviated": bool(initials and {initials, f"{initials}C"} & said)
            or (bool(_CAPITALS.fullmatch(text)) and any(text in letters for letters in spelled)),
            "main_part": main != text and bool(stems(main)) and any(stems(main) <= turn.stems for turn in turns),
            "clipped": len(named) == 1
            and len(named[0]) > 4
            and any(word[:4] == named[0][:4] for turn in turns for word in turn.words),
        }
    return signs
