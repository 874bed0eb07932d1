"""The stock words of a reply, which mean the same to any question: yes, no, stop, hesitation and politeness."""

import re
from dataclasses import dataclass

from agent_tools.text import stems, words

# Words that a reply may hold without saying anything more.
FILLERS = stems(
    """mean meant use pick choose take want like go prefer option number choice make made change set instead switch
    rather need said say thats im ill id lets course obviously definitely other not no right correct guy person thing
    named ends ending end starts starting has have only same fine good actually former latter last try put better
    first second third fourth fifth st nd rd th oh ah er hmm sorry guess yes yeah ok okay do send thank talking
    whichever thx plz lol oops gimme give sounds looks sure great perfect best enough plenty thinking wanna"""
)
_OPENING = re.compile(r"^\W*(?:(?:no+|nope|nah|yes|yeah|yep|ok|okay|sure|oh|um|uh)\b\W*)+", re.IGNORECASE)


def _phrases(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{alternatives})(?!\S)")


_YES = _phrases(
    "y|ye|ya|yah|ye+s+|yea+h?|yep+|yup|aye|ok|okay|k|kk|sure(?: thing)?|of course|absolutely|definitely|certainly|"
    "affirmative|confirm(?:ed)?|approved?|agreed?|correct|exactly|indeed|alrighty?|all right|fine|perfect|great|"
    "(?:thats|that is|it is|its) (?:right|it|the one|good)|(?:sounds|looks|all) (?:good|right|fine)|"
    "(?:that )?works(?: for me)?|go (?:ahead|for it|on)|(?:please |lets )?do (?:it|that|so)|please do|proceed|"
    "yse|yeha|yas|yea+p|ok(?:ey|ie)(?: dok(?:e|ey|ie))?|mm+ ?hm+|you (?:bet|got it)|go right ahead|fire away|"
    "good to go|"
    "(?:thatll|that will) (?:do|work)|(?:thatd|that would) be (?:great|good|nice|lovely)|by all means|spot on|"
    "(?:sounds|looks|seems) (?:ok|okay|great|perfect|like a plan)|thats what i (?:said|want(?:ed)?|meant)|make it so|"
    "all (?:set|correct)|that is what i (?:said|want(?:ed)?|meant)|"
    "sounds about right|for sure|^(?:please|pls)$|good (?:idea|call)|"
    "(?:im|i am) (?:sure|positive|certain)|(?:thats|that is|you got) (?:everything|it all)|roger(?: that)?|yessir|"
    "(?:that )?should (?:do(?: it)?|work|be (?:fine|good|enough))|(?:sounds|looks|seems) (?:correct|lovely|nice)|"
    "(?:thatll|thatd|that will|that would) be (?:fine|ok|okay|perfect)|(?:lock it in|make it happen|lets go|"
    "lets roll)$|"
    "(?:good|fair) enough|^please and thanks?(?: you)?$|copy that|you may|go on then|"
    "wonderful|fantastic|brilliant|splendid|precisely|yuh|yep+ers|suits me|okay+|sure+|yup+|go for that|"
    "awesome|excellent|lovely|cool|totally|bingo|"
    "carry on|continue|why not|no problem|no worries|thumbsup|uh huh|mhm|lgtm|^go$|^right$|^good$"
)
_STOP = _phrases(
    "cancel|stop|abort|never ?mind|nvm|forget|neither|none|nobody|no one|nothing|dont|do not|reject|deny|decline|skip|"
    "leave it|drop it|scratch that|not (?:now|yet|today|anymore|at all|really)|changed my mind|no way|never"
)
_NO = _phrases(
    "^n$|uh uh|nuh uh|no+|nope|nah|negative|wrong|incorrect|(?:absolutely|definitely|certainly|of course|rather) not|"
    "not (?:right|correct|ok|okay)"
)
_HESITANT = _phrases(
    "(?<!cant )wait|hold|hang on|(?<!the )later|let me(?! (?:see|hear|have|get) (?:the|my|a)\\b)|maybe|perhaps|"
    "probably|not sure|unsure|dunno|idk|(?:dont|do not) (?:know|remember)|"
    "no idea|could be|might|^yeah right$|if|unless|(?<!^)until|once|already|next time|"
    "^(?:when|why|what|who|how|where|which)s?|^(?:is|are|was|does|did|has|should(?! be)|will it|do (?:i|you|we))|"
    "^(?:\\w+ ){1,2}(?:what|who|which|why|where)$|^(?:you|u) sure|^sure about|(?:fine|ok|good) as is$|"
    "^(?:(?:ok|okay|yes|yeah|sure|just|give me|gimme) )*(?:(?:a|one|1) (?:sec|moment|mo)|(?:a|one) second)$"
)
_POLITE = _phrases(
    "please|pls|plz|thanks(?: a lot| so much)?|thank you(?: very much| so much)?|thx|ty|cheers|oh|ah|um+|uh+|erm?|"
    "hmm+|well|sorry|actually|now|then|just|anyway|oops|whoops|my bad|my mistake|lol|haha|sir|maam|kindly"
)


@dataclass(frozen=True, slots=True)
class Reply:
    """`no` denies what was proposed, and `stop` calls the whole action off. `rest` is what else was said."""

    yes: bool
    no: bool
    stop: bool
    hesitant: bool
    rest: list[str]


def without_opening(text: str) -> str:
    """The reply after any "no", "yes" or "um" that it starts with."""
    return _OPENING.sub("", text)


def read_reply(text: str, verbs: frozenset[str] = frozenset()) -> Reply:
    """`verbs` name the action asked about, so that "yes, cancel it" is a yes to a cancellation."""
    said = " ".join(word for word in words(re.sub("['’]", "", text).replace("👍", " yes ")) if word.isalnum())
    said, agreed = re.subn("why not|no problem|no worries", "yes", re.sub("^(?:oh )?(?:no )?wait no", "no", said))
    hesitant = ("?" in text and not agreed) or bool(_HESITANT.search(said))
    said = _HESITANT.sub("", said)
    stops = [found for found in _STOP.findall(said) if found not in verbs]
    said, noes = _NO.subn("", _STOP.sub(lambda found: found[0] if found[0] in verbs else "", said))
    negated = re.search(r"\bnot\b", said)
    said, yeses = _YES.subn("", said)
    return Reply(bool(yeses) and not negated, bool(noes), bool(stops), hesitant, _POLITE.sub("", said).split())
