"""Check, answer and enforce: the steps that every host takes, in one place."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import TypedDict

from agent_tools.context import Call
from agent_tools.errors import InputError, cause_of
from agent_tools.gate.decision import asking
from agent_tools.gate.gate import Gate
from agent_tools.gate.reading_back import describe
from agent_tools.gate.rules import RuleLike, exact_checks, tool_names
from agent_tools.gate.settling import declined, settled
from agent_tools.gate.situation import Situation
from agent_tools.gate.verdict import Pending, Verdict
from agent_tools.hosts.claims import PROCESS_CLAIMS, Claims
from agent_tools.hosts.review import Answer, Receipt, Rejection, Review, digest
from agent_tools.hosts.scene import Scene
from agent_tools.text import one_line

logger = logging.getLogger("refgate.hosts")
_MISSPELT = 0.85


class GuardOptions(TypedDict, total=False):
    """The settings that every host takes. `Guard` describes them."""

    gate: Gate | None
    allow: Iterable[str]
    rules: Iterable[RuleLike] | None
    on_verdict: Callable[[Verdict], object] | None
    claims: Claims | None


class Guard:
    """A gate as a host uses it. It holds no conversation, and is safe to share between threads.

    `gate` defaults to the offline one. `allow` names tools that run without being judged; `rules` add to the gate's,
    and bind those tools too. `on_verdict` is called with every verdict. `claims` records which were carried out; by
    default, in this process's memory.
    """

    def __init__(
        self,
        *,
        gate: Gate | None = None,
        allow: Iterable[str] = (),
        rules: Iterable[RuleLike] | None = None,
        on_verdict: Callable[[Verdict], object] | None = None,
        claims: Claims | None = None,
    ) -> None:
        if not isinstance(gate := Gate() if gate is None else gate, Gate):
            raise InputError(f"gate: expected a Gate(...), not {type(gate).__name__}")
        # Functions do not survive in a stored verdict, so they must be the gate's own to bind an edited call.
        self.gate = gate.with_rules(rules) if rules else gate
        self.allow = frozenset(tool_names(allow, "allow"))
        self.claims = PROCESS_CLAIMS if claims is None else claims
        self._on_verdict = on_verdict
        self._unseen = self.allow
        self._named = frozenset(gate.tiers).union(*(rule.tools or () for rule in self.gate.rules))
        self._unchecked = self._named

    def expect_tools(self, names: Collection[str]) -> None:
        """Raise `InputError` if a name in `allow` is not among `names`, and never was.

        A gate may serve other agents too, so a stray name in its tiers or rules is a warning, if it looks misspelt.
        """
        for name in sorted(self._unchecked.difference(names)):
            if near := get_close_matches(name, set(names) - self._named, 1, _MISSPELT):
                logger.warning("A tier or a rule names %s, which is not a tool here. Is %s meant?", name, near[0])
        self._unchecked = frozenset()
        self._unseen = unseen = self._unseen.difference(names)
        if unseen:
            raise InputError(
                f"allow: there is no tool named {', '.join(sorted(unseen))}. The tools are: {', '.join(sorted(names))}"
            )

    def check(self, call: Call, scene: Scene, call_id: str = "") -> Review:
        """Score `call`. A host does so once, and keeps the review: a second score might not ask."""
        tools = [t.model_copy(update={"read_only": True}) if t.name in self.allow else t for t in scene.tools] or None
        context = {name: getattr(scene, name) for name in ("messages", "entities", "screen_text", "now", "image")}
        exempt = malformed = False
        try:
            verdict = self.gate.check(call, tools=tools, **context)
            if verdict.action == "refuse":
                malformed = bool(exact_checks(call, tools, ()).vetoes)
            elif verdict.action == "act":
                situation = Situation(call=call, tools=tools, **context)
                exempt = self.gate.tier(situation) == "allow"
                if not exempt and (caution := scene.caution(call, call_id)):
                    verdict = asking(verdict, Pending(situation=situation, offered=[0], warnings=[caution]), caution)
        except Exception as error:
            logger.warning("The check of %s failed with %s", one_line(call.name, 80), type(error).__name__)
            verdict = _refusal(call, f"The call could not be checked ({cause_of(error)}).")
        self._report(verdict, call_id)
        return Review(call_id=call_id, digest=digest(call), verdict=verdict, exempt=exempt, malformed=malformed)

    def answer(self, review: Review, answer: Answer) -> Review:
        """Apply the user's answer to the review's question. The result may have another question."""
        if not (question := review.question):
            raise InputError("answer: there is no question to answer")
        given: str | Call
        match answer:
            case True:
                given, words = review.shown, "yes"
            case False:
                given = words = "no"
            case Rejection(message):
                given, words = "no", f"no. {message}" if message else "no"
            case Call():
                given, words = answer, "yes" if answer == review.shown else f"Instead, {describe(answer)}"
            case str():
                given = words = answer
            case _:
                raise InputError(f"answer: expected the user's words, a bool or a Call, not {type(answer).__name__}")
        if isinstance(given, Call) and given.name != review.shown.name:
            verdict = settled(review.verdict, "An edit may change a call's arguments, but not its tool.")
        else:
            verdict = self.gate.answer(review.verdict, given)
        if isinstance(answer, Rejection) and answer.message:
            verdict = declined(verdict, answer.message)
        self._report(verdict, review.call_id)
        return review.model_copy(update={"verdict": verdict, "exchanges": [*review.exchanges, (question, words)]})

    def enforce(self, review: Review | None, call: Call, call_id: str = "") -> Receipt:
        """Spend `review` on `call`, which the host is about to run. Run the receipt's `ran`, and nothing else."""
        if review is None or review.call_id != call_id:
            return self.stop(call, "The call has no verdict.", call_id)
        if review.digest != digest(call):
            return self.stop(call, "The call was changed after it was checked.", call_id)
        if review.question:
            return self.stop(call, f"The user must first be asked: {review.question}", call_id)
        if not review.exempt and not self.claims.claim(review.id):
            return self.repeated(call, call_id)
        verdict = review.verdict
        ran = verdict.call if verdict.action == "act" else None
        if ran is None:
            advice = (
                "Correct the call and make it again." if review.malformed else "Do not retry it unless the user asks."
            )
            note = not_run_note(call.name, f"{verdict.reason} {advice}")
        elif ran.key == call.key:
            ran, note = call, ""
        else:
            note = f"refgate: {verdict.reason} So {ran} ran in place of your call. Do not repeat either. Its result:"
        exchanges = [] if review.in_conversation else review.exchanges
        return Receipt(proposed=call if review.exchanges else None, ran=ran, note=note, exchanges=exchanges)

    def stop(self, call: Call, reason: str, call_id: str = "") -> Receipt:
        """The receipt for a call that cannot go ahead."""
        self._report(_refusal(call, reason), call_id)
        return Receipt(note=not_run_note(call.name, reason))

    def repeated(self, call: Call, call_id: str = "") -> Receipt:
        """The receipt for a call whose verdict is spent."""
        reason = "This call was already settled once, and may have run then. It is not repeated."
        self._report(_refusal(call, reason), call_id)
        return Receipt(note=f"refgate: {reason}")

    @contextmanager
    def running(self, review: Review, *pauses: type[Exception]) -> Iterator[None]:
        """Around a cleared call. A tool that raises one of `pauses` will be entered again, so its verdict holds."""
        try:
            yield
        except pauses:
            self.claims.release(review.id)
            raise

    def _report(self, verdict: Verdict, call_id: str) -> None:
        # Arguments, questions and reasons quote the user, so they go to the callback and not to the log.
        name = one_line(verdict.proposed.name, 80) if verdict.proposed else ""
        logger.info("%s %s call_id=%s confidence=%.3f", verdict.action, name, one_line(call_id), verdict.confidence)
        if self._on_verdict:
            self._on_verdict(verdict.model_copy(deep=True) if verdict.action == "act" else verdict)


def not_run_note(tool: str, why: str) -> str:
    """What the model reads in place of a result."""
    return f"refgate: {tool} was not run. {why}"


def _refusal(call: Call, reason: str) -> Verdict:
    return Verdict(action="refuse", proposed=call, confidence=0.0, reason=reason)
