"""The in-context resolver: a language model reads ReALM's prompt."""

import re

import numpy as np

from agent_tools.context import Request
from agent_tools.llm import Inquiry, LLMError, LLMLike, Question, load_llm
from agent_tools.llm.fencing import conversation, fenced, section
from agent_tools.llm.probabilities import NONSENSE
from agent_tools.llm.questions import first_error
from agent_tools.resolve.decoding import Decoded, Mode, decode
from agent_tools.resolve.result import Resolution
from agent_tools.resolve.serialise import arranged, entities_in, entity_text, labels_in, plain, screen_parse
from agent_tools.text import words

_REPLY = re.compile(r"(any(?: of)? )?\d{1,6}(?:(?:,| ?,? (?:and|or)|) ?(?<!\d)\d{1,6})*")
_COPIED = re.compile(r"(?:\{\{)?([1-9]\d{0,5})\. (?!.*\b\d+\. )(.*?)(?:\}\})?")
_MODES = tuple("ABCDE")
_FLOOR = 1e-6


def surroundings(request: Request, *, with_ids: bool = False) -> tuple[str, list[str]]:
    """The numbered entities and the screen, fenced; and the id that each number stands for."""
    rows, rest = arranged(request)
    entities = entities_in(rows, rest)
    numbers = {entity.id: number for number, entity in enumerate(entities, 1)}
    lines = (
        f"{numbers[e.id]}. {entity_text(e)} | From: {e.origin}{f' | Id: {plain(e.id)}' * with_ids}" for e in entities
    )
    rows += labels_in(rest)
    # Screen text cannot hold a bar, so a row cannot pass for a line of the list.
    screen = (f"| {row}" for row in screen_parse(rows, numbers).split("\n") if row)
    return section("entities", lines) + section("screen", screen), list(numbers)


class InContextResolver:
    """Asks `llm`, in one round trip. If that fails, the result has no entities, and its `reason` says why."""

    def __init__(self, llm: LLMLike) -> None:
        self.llm = load_llm(llm)

    def resolve(self, request: Request) -> Resolution:
        if not request.entities:
            return Resolution.of(request, (), {}, confidence=1.0)
        shown, ids = surroundings(request)
        context = self.llm.prompts(
            "resolve_context", surroundings=shown + conversation(request.history), request=fenced(request.query)
        )
        image, inquiry = self.llm.picture(request.image), Inquiry(self.llm)
        texts = {entity.id: entity_text(entity) for entity in request.entities}
        try:
            if self.llm.writes:
                found = _written(inquiry, context, image, [texts[id_] for id_ in ids])
            else:
                found = _chosen(inquiry, context, image, len(ids))
        except LLMError as error:
            reason = f"The language model could not resolve the request: {error}."
            return Resolution.of(request, (), {}, reason=reason, usage=inquiry.usage)
        return Resolution.decoded(request, ids, found, usage=inquiry.usage)


def _written(inquiry: Inquiry, context: str, image: str | None, texts: list[str]) -> Decoded:
    """The paper's way: the model writes the numbers of the entities, whose lines are `texts`."""
    count = len(texts)
    question = Question(context, inquiry.llm.prompts("resolve"), (), image, max_tokens=16 + 6 * min(count, 500))
    [answer] = inquiry.ask([question])
    if answer.error:
        raise LLMError(answer.error)
    line, _, more = answer.text.strip().partition("\n")
    text = line.lower().strip(" .*`\"'")
    # A model may name the numbers as entities, or go on to copy an entity's line or tag.
    text = re.sub(r"\bentit(?:y|ies) | \([a-z ,]+\)$", "", text)
    if (copied := _COPIED.fullmatch(text)) and not re.search(r"^\W*\d+\. ", more, re.MULTILINE):
        named = " ".join(texts[int(copied[1]) - 1 :][:1])
        text = copied[1] if set(words(copied[2])[:3]) <= set(words(named)) else text
    numbers = sorted({int(number) for number in re.findall(r"\d+", text)}) if _REPLY.fullmatch(text) else []
    if not numbers or numbers[-1] > count or (len(numbers) > 1 and not numbers[0]):
        raise LLMError(f"{NONSENSE}: it does not name entities by number")
    chosen = [number - 1 for number in numbers if number]
    many = Mode.ANY if text.startswith("any") else Mode.AMBIGUOUS if "or" in text else Mode.SEVERAL
    mode = many if len(chosen) > 1 else Mode.ONE if chosen else Mode.NONE
    meant = np.array([answer.probabilities.get(str(number), 0.0) for number in range(1, count + 1)])
    meant[chosen] = answer.confidence / (len(chosen) if mode is Mode.AMBIGUOUS else 1)
    return Decoded(mode, chosen, answer.confidence, meant.clip(0, 1))


def _chosen(inquiry: Inquiry, context: str, image: str | None, count: int) -> Decoded:
    """For a model that cannot write: how many are meant, and whether each one is."""
    prompts = inquiry.llm.prompts
    questions = [Question(context, prompts("resolve_each", number=str(n + 1)), image=image) for n in range(count)]
    modes, *each = answers = inquiry.ask([Question(context, prompts("resolve_count"), _MODES, image), *questions])
    if error := first_error(answers):
        raise LLMError(error)
    chances = np.clip([answer.true for answer in each], _FLOOR, 1 - _FLOOR)
    kinds = np.clip([modes.probabilities[label] for label in _MODES], _FLOOR, 1)
    return decode(np.log(chances), np.log(chances / (1 - chances)), np.log(kinds))
