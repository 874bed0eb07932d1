"""The parts of a reply that mean the same to any question: yes, no, hesitation, asides and statements."""

import re
from dataclasses import dataclass

from agent_tools.text import stems, words

LONGEST_ANSWER = 500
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
    "wait|hold|hang on|(?<!the )later|let me(?! (?:see|hear|have|get) (?:the|my|a)\\b)|maybe|perhaps|probably|"
    "not sure|unsure|dunno|idk|(?:dont|do not) (?:know|remember)|"
    "no idea|could be|might|^yeah right$|if|unless|until|once|already|next time|"
    "^(?:when|why|what|who|how|where|which)s?|^(?:is|are|was|does|did|has|should(?! be)|will it|do (?:i|you|we))"
)
_POLITE = _phrases(
    "please|pls|plz|thanks(?: a lot| so much)?|thank you(?: very much| so much)?|thx|ty|cheers|oh|ah|um+|uh+|erm?|"
    "hmm+|well|sorry|actually|now|then|just|anyway|oops|whoops|my bad|my mistake|lol|haha|sir|maam|kindly"
)
_REQUEST = re.compile(r"(?i)\b(?:(?:can|could) (?:you|we|i(?= get| have))|how about) ([^?]+)\?*$")
_ASIDE = re.compile(
    r"(?i)\b(?:(?:sorry,? )?(?:i )?should(?: have|'ve) said|my (?:bad|mistake)|it'?s urgent|i'?m in a (?:hurry|rush)|"
    r"(?:very|so) much|i'?m after|for me|right (?:now|away)|(?<=it )(?:over|along|through)(?!\s*\w)|"
    r"u+h+m*(?![ -](?:huh|uh))(?<!uh[ -]uh)|u+m+|(?<!m[ -])hm+|erm+|ooh+|you know(?: what)?|honestly|(?:oh )?(?:god|"
    r"hell|heck)(?= ye)|"
    r"(?:just )?to be (?:safe|sure)|(?:thanks|thank you)(?: a (?:lot|bunch|million)| (?:so|very) much)|"
    r"(?<=, )sorry(?=\W*$)|"
    r"(?:duh|finally|i suppose|i reckon|after all|this time|for now)(?=\W*$)|thanks for (?:checking|asking)|"
    r"(?<=\w, )please and thanks?(?: you)?|"
    r"(?:that|it)(?:'d| would| will|'ll) be(?= (?!fine|ok|good|great|nice|lovely|perfect))|more like(?: it)?|"
    r"to be honest|tbh|"
    r"on second thoughts?|(?:if you (?:could|can|would|don'?t mind)|if possible)(?=\W*$))\b"
)
_CORRECTION = re.compile(
    r"(?i)(.+?)(?:[,.…]+| [-–—]+)? (?:(?:no,? wait|wait,? no|no(?=,)|sorry|actually|i meant?|"
    r"scratch that)\b[,. ]+)+(.+)"
)
_REMARK = re.compile(
    r"(?i)(.+?)(?:,? (because|since|cause|cuz) |(?:[,.;!]| [-–—]) "
    r"(?=(?:(?:i|it|he|she|they|we|that|there)(?:m|s|re|ve)?|the|my|our|something|too|can'?t|happy|glad|see|"
    r"looking)\b)|"
    r" (?=(?:i|we)'?(?:m|re|ve)\b))(.+)"
)
# A closed list, since a remark in other words may take the answer back: "ok, I'm good", "Jo, she left the firm".
_CIRCUMSTANCE = re.compile(
    r"(?:(?:im|i am|were|we are|its|it is|the (?:baby|kids)(?:s| is| are)) (?:(?:so|really|very|a bit|getting) )?"
    r"(?:(?:running )?late|(?:almost|nearly) out|running (?:low|out)|on (?:vacation|holiday|my way|our way)|"
    r"(?:leaving|heading (?:out|home))|in a (?:hurry|rush)|hungry|starving|thirsty|tired|exhausted|freezing|boiling|"
    r"asleep|sleeping|napping|urgent))(?: now| (?:in |out )?here)?|i understand|i (?:just |double )+checked"
)
_EAGERNESS = re.compile(
    r"(?:im|were|its) (?:so )?(?:ready|outside|excited|waiting|important|overdue)|"
    r"(?:i )?cant wait|(?:happy|glad) to|looking forward to it|see you (?:then|there|soon)|(?:i )?appreciate it|"
    r"youre (?:the best|a lifesaver)"
)
_UNWANTED = re.compile(
    r"(?:i|we) (?:never|dont|no longer|barely|hardly) (?:use|need|want|watch|read|wear) (?:it|them|that|any of \w+)"
    r"(?: any ?more)?|(?:im|were) (?:done|finished) with (?:it|them)|its (?:a duplicate|spam|junk)|too many [a-z]+|"
    r"something came up|"
    r"it (?:doesnt|didnt) (?:fit|work)|(?:its|theyre) (?:so |really )?(?:broken|annoying|noisy)"
)
# "Jo is the owner" and "he's not home" tell how things are, not what to do.
_STATEMENT = re.compile(
    r"(?i)\b(?:he|she|they)['’](?:s|re)\b|\bgoing to (?:the|my)\b|^(?:i|we) (?:have|had)\b|"
    r"\bhas (?:enough|plenty)\b|\bi'?m (?:good|fine|ok)\b(?! with)|"
    r"(?<!\bone)(?<!that)(?<!which) (?:starts|begins|ends|uses|costs|takes)\b|"
    r"(?<!\bit)(?<!that)(?<!who)(?<!which)(?<!whichever)(?<!there)(?<!\bi) (?:is|are|was|were|has) "
    r"(?!fine|good|ok|better|right|correct|great|perfect|enough|plenty|best|the one|who|what)"
)
# A reply that opens with a subject is an answer only with a verb of wishing: "I own Emma" and "it was 130" are not.
_REPORT = re.compile(
    r"^(?:(?:but|and|so|well|actually|sorry),? )*(?:(?:i|we)(?: just| really| only)? (?!just|really|only)"
    r"(?!want|need|would|will|mean|said|prefer|like|think|guess|suppose|choose|pick|confirm|approve|agree|am|are|can|"
    r"say|asked|should|was (?:thinking|talking))|(?:i|we)'ve |i(?:'m| am) \d|"
    r"(?:he|she|they|you) (?!want|need|prefer|would|should|can|got it|bet|may)|"
    r"it (?!is|should|would|will|needs|has to|goes|looks|sounds|works|was (?:for )?(?:the |my )?[a-z]))"
)
# "Rose called me", "the standup ended".
_PAST = re.compile(
    r"^(?!.*\b(?:(?:the|that) one|i|we|that)\b)(?!(?:the|my) \w+\W*$)\w.*? (\w+ed|paid|sent|said|made)(?: (?:me|us|it|"
    r"so)\b|\W*$)"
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


def without_asides(text: str) -> str:
    """The reply without fillers, and with "could you ...?" as the request that it is."""
    return " ".join(_ASIDE.sub("", _REQUEST.sub(r"\1", text.replace("’", "'"))).split()).lstrip(",.… ")


def split_correction(text: str) -> tuple[str, str] | None:
    """What was said before and after a "no wait" or an "I mean"."""
    return (parts[1], parts[2]) if (parts := _CORRECTION.fullmatch(text)) else None


def split_remark(text: str) -> tuple[str, bool, str] | None:
    """An answer, whether a "because" follows it, and the remark after it."""
    return (parts[1], bool(parts[2]), parts[3]) if (parts := _REMARK.fullmatch(text)) else None


def is_harmless(remark: str, undoing: bool) -> bool:
    """Whether the remark is a stock reason or pleasantry: dislike for `undoing`, and eagerness for doing."""
    said = " ".join(re.findall(r"[\w?]+", remark.lower().replace("'", "")))
    said = re.sub(" (?:thanks|thank you|please|lol)$", "", said)
    return bool(_CIRCUMSTANCE.fullmatch(said) or (_UNWANTED if undoing else _EAGERNESS).fullmatch(said))


def is_statement(said: str, labels: str) -> bool:
    """Whether the lower-case reply tells how things are or were. A word in the options' `labels` is no verb."""
    past = _PAST.search(said)
    happened = past and not stems(past[1]) <= stems(labels) and not _YES.search(past[1])
    return bool(happened or _STATEMENT.search(said) or _REPORT.search(said))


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
