"""Numbers, addresses and names as people dictate them: "five five five oh one", "jo at example dot com"."""

import re

_DIGITS = dict(zip("zero one two three four five six seven eight nine".split(), "0123456789", strict=True))
_DIGITS |= {"oh": "0", "o": "0", "nought": "0"}
_DIGIT = rf"(?:(?:double|triple) )?(?:{'|'.join(_DIGITS)})\b"
_RUN = re.compile(rf"\b{_DIGIT}(?:[ ,-]{{1,2}}{_DIGIT}){{3,}}")
_MARKS = {"dot": ".", "underscore": "_", "dash": "-", "hyphen": "-", "slash": "/"}
_MARK = re.compile(rf"(?<=\w) ({'|'.join(_MARKS)}) (?=\w)")
_AT = re.compile(r"(?<=\w) at (?=[\w-]{1,63}\.[a-z])")
# A phone number's last group, a word of correction, and the group again.
_MENDED = re.compile(
    r"(?<!\d)(\d{3}[ .-])\d{4}\W{1,3}(?:(?:no|sorry|oops|wait|actually|i mean|make that)\W{1,3}){1,3}"
    r"(\d{4})(?![ .-]?\d)"
)


def _figures(run: re.Match[str]) -> str:
    found = re.findall(r"(?:(double|triple) )?([a-z]+)", run[0])
    return "".join(_DIGITS[digit] * {"": 1, "double": 2, "triple": 3}[times] for times, digit in found)


def as_written(text: str) -> str:
    """Lower-case `text` with what was dictated in it written out, and a number's corrected ending in place."""
    written, marks = _MARK.subn(lambda found: _MARKS[found[1]], _MENDED.sub(r"\1\2", _RUN.sub(_figures, text)))
    return _AT.sub("@", written) if marks else written
