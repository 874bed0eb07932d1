"""Phone numbers, email addresses, links and account numbers, each with its normal form."""

import re
from collections.abc import Iterator

from agent_tools.values.mention import Mention
from agent_tools.values.patterns import any_of, rx, vocabulary

_HOST = r"(?:[^\W_][\w-]{0,62}\.){1,8}"
_MAILBOX = r"(?<![\w.%+-])\w[\w.%+'-]{0,63}$"
_DOMAIN = rf"@{_HOST}[^\W\d_]{{2,24}}(?![\w@])"
# Endings that are also common file extensions, such as py, md, sh and zip, need a scheme or "www".
_ENDINGS = vocabulary(
    "com org net edu gov mil int io co ai app dev info biz me tv ly gg fm xyz shop store online site tech blog news "
    "cloud example test us uk ca au nz de fr es it nl se dk fi ch be ie eu jp kr cn in br mx ru za"
)
_PATH = r"[^\s<>\"`\\|{}]"
_LINK = (
    rf"(?<![\w@./-])(?:(?:https?|ftp)://{_PATH}+|(?:www\.{_HOST}[a-z]{{2,24}}|{_HOST}{any_of(_ENDINGS)})"
    rf"(?![\w@-]|\.\w)(?::\d{{2,5}})?(?:[/?#]{_PATH}*)?)"
)
# These patterns open with a character class and look behind afterwards, so that the engine can skip ahead.
_PHONE = (
    r"[+(\d](?<![\w.+#$€£/-].)(?<!\d[,:].)(?:"
    r"(?<=\+) ?[1-9]\d{0,14}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d{1,8}){0,6}"
    r"|(?:(?<=1)[ .-]?\(?\d{3}|(?<=\()\d{3}|(?<=\d)\d\d)(?:\) ?-?| - |[ ./-]|(?<=area code \d{3}), )"
    r"\d{3}(?:(?:[ .-]| - )?\d{4}| \d\d \d\d)"
    r"|(?:(?<=0)|(?<=\()0)\d{1,4}\)?(?:[ -]\d{2,8}){1,4}"
    r"|(?<=0)\d(?:\.\d\d){4}|(?<=[2-9])\d\d[-.]\d{4}|(?<=5)55 ?\d{4}|(?<=\d)\d{9,10}"
    r")(?P<extension>,? ?(?:x|ext\.?|extension) ?\d{1,5})?(?![\w@%]|[-.,:/]\d)"
)
_PHONE_LEAD = r"(?:phone|tel|call|text|dial|mobile|cell|fax|sms|whatsapp|ring)\w{0,6}\W{1,5}(?:\w{1,8}\W{1,4}){0,2}$"
_ACCOUNT_LEAD = (
    r"\b(?:account|acct|a/c|card|tracking|routing|order|invoice|reference|ref|confirmation|policy|member|id)"
    r"(?:[\W_]{1,3}(?:number|num|no|id|code|is))*\W{1,5}$"
)
_IBAN = r"[A-Z](?<!\w.)[A-Z]\d\d(?:[A-Z\d]{11,30}|(?: (?=[A-Z]{0,4}[\d ])[A-Z\d]{4}){2,7}(?: \d[A-Z\d]{0,2})?)(?!\w)"
_TRACKING = r"[1A-Z](?<!\w.)(?:(?<=1)Z(?: ?[A-Z\d]){16}|[A-Z]\d{9}[A-Z]{2}|[A-Z]{1,3}\d{10,20})(?!\w)"
_LONG_NUMBER = (
    r"\d(?<![\w.,+$€£-].)(?:\d{3}(?P<gap>[ -])(?:\d{4}(?:(?P=gap)\d{4}){1,4}(?:(?P=gap)\d{2,3})?|\d{6}(?P=gap)\d{5})"
    r"|\d\d-\d{7}-\d{7}|\d{5,33})(?!\w|[.,-]\d)"
)
_TWO_DIGIT_COUNTRIES = (
    r"2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]"  # With 1 and 7, these leave the three-digit codes.
)
# In these countries a number is never given bare, so "202 555 0114" is not theirs.
_DIAL_ZERO_FIRST = vocabulary("20 27 31 32 33 41 43 44 46 49 61 62 63 64 81 82 92 234 353 972")


def find_emails(text: str, folded: str) -> Iterator[Mention]:
    """Email addresses, read in lower case."""
    for domain in rx(_DOMAIN).finditer(folded):
        at = domain.start()
        start = max(0, at - 64, folded.rfind(" ", max(0, at - 64), at))
        if mailbox := rx(_MAILBOX).search(folded, start, at):
            start, end = mailbox.start(), domain.end()
            yield Mention("email", start, end, text[start:end], (folded[start:end],))


def find_urls(text: str, folded: str) -> Iterator[Mention]:
    """Links, read without scheme, "www" or trailing slash."""
    if not rx(r"\.[a-z]{2}|://").search(folded):
        return
    for found in rx(_LINK).finditer(folded):
        link = text[found.start() : found.end()].rstrip(".,;:!?'*\u2019\u201d")
        for opener, closer in ("()", "[]"):
            if link.count(closer) > link.count(opener):
                link = link[: link.rindex(closer)].rstrip(".,;:!?")
        is_run_on = rx(r"\w+\.[A-Z][a-z]+").fullmatch(link)  # A full stop with no space: "done.It".
        if not is_run_on and (reading := _normal_url(link)):
            yield Mention("url", found.start(), found.start() + len(link), link, (reading,))


def _normal_url(link: str) -> str:
    """A link without scheme, "www" or trailing slash, with its host in lower case."""
    rest = rx(r"(?i)^(?:https?://)?(?:www\.)?").sub("", link)
    host = rx(r"(?i)(?<!:/)(?<!:)/|[?#]").split(rest, maxsplit=1)[0]
    return host.lower() + rest[len(host) :].rstrip("/")


def find_phones(text: str, folded: str) -> Iterator[Mention]:
    """Phone numbers by their shape, so that fictional and local ones count. Read as digits, after any "+"."""
    for found in rx(_PHONE).finditer(folded):
        number = found[0].removesuffix(found["extension"] or "")
        if _is_phone(number, found):
            yield Mention("phone", *found.span(), text[found.start() : found.end()], (normal_phone(found[0]),))


def _is_phone(number: str, found: re.Match[str]) -> bool:
    digits = rx(r"\D").sub("", number)
    if number[0] == "+":
        return 8 <= len(digits) <= 15 and not rx(r"\+\d+\.\d+").fullmatch(number)
    if number.count("(") != number.count(")"):
        return False
    lead = found.string[max(0, found.start() - 32) : found.start()]
    if rx(_ACCOUNT_LEAD).search(lead):
        return False
    if len(digits) == 7:
        is_range_or_decimal = "." in number or (digits[2] == "0" and digits.endswith("00"))
        return digits.startswith("555") or not is_range_or_decimal or bool(rx(_PHONE_LEAD).search(lead))
    if number == digits:
        return bool(rx(r"1?[2-9]\d\d[2-9]\d{6}|0[1-9]\d{8,9}").fullmatch(digits) or rx(_PHONE_LEAD).search(lead))
    return 9 <= len(digits) <= 14 and not rx(r"\d\d-\d\d-\d{4}").match(number)


def normal_phone(number: str) -> str:
    """Digits, with a "+" before a country code and an "x" before an extension."""
    main, *extension = rx(r"x|ext").split(number.lower(), maxsplit=1)
    digits = rx(r"\D").sub("", main.replace("(0)", ""))
    if main.lstrip("( ").startswith("+") or (len(digits) == 11 and digits[0] == "1"):
        digits = "+" + digits
    elif digits.startswith("00"):
        digits = "+" + digits[2:]
    return "x".join([digits, *(rx(r"\D").sub("", part) for part in extension)])


def local_forms(phone: str) -> set[str]:
    """The ways to write an international number, in normal form, without its "+" or its country code."""
    code = rx(rf"\+(?:[17]|{_TWO_DIGIT_COUNTRIES}|\d{{3}})").match(phone)
    if not code:
        return set()
    national = phone[code.end() :]
    prefixes = [""] if code[0] == "+1" else ["0"] if code[0][1:] in _DIAL_ZERO_FIRST else ["", "0"]
    return {phone[1:], *(prefix + national for prefix in prefixes)}


def find_accounts(text: str, folded: str) -> Iterator[Mention]:
    """IBANs, and card, tracking and account numbers. Read without spaces or hyphens."""
    for pattern in (_IBAN, _TRACKING, _LONG_NUMBER):
        for found in rx(pattern).finditer(text):
            reading = found[0].replace(" ", "").replace("-", "")
            if not reading.isdecimal():
                is_account = len(reading) >= 12 and sum(map(str.isdecimal, reading)) >= 8
            elif len(reading) >= 12:
                is_account = not rx(r"(?:(?:19|20)\d\d[ -]?)+").fullmatch(found[0])
            else:
                is_account = bool(rx(_ACCOUNT_LEAD).search(folded[max(0, found.start() - 32) : found.start()]))
            if is_account:
                yield Mention("account", *found.span(), found[0], (reading,))
