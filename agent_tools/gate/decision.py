"""From a posterior to a verdict: the prediction set, and whether it calls for a question."""

from collections.abc import Sequence

from agent_tools.gate.posterior import Assessment
from agent_tools.gate.questions import call_question
from agent_tools.gate.rules import Rule, World
from agent_tools.gate.situation import Situation
from agent_tools.gate.verdict import MOST_OFFERED, KeptRule, Option, Pending, Verdict

# A rival is in the prediction set when it has this share of the likeliest call's probability.
_SET_SHARE = 0.2


def _posterior(options: Sequence[Option], worlds: Sequence[World]) -> list[Option]:
    """Apply the world factor and pool duplicates. What the factors take away goes to "none of these"."""
    pooled: dict[str, Option] = {}
    for option, world in zip(options, worlds, strict=True):
        assert option.call
        factor = world.probability * (not pooled or not (world.unchecked or world.doubts))
        twin = pooled.setdefault(option.call.key, option.model_copy(update={"probability": 0.0, "world": factor}))
        if twin.call is option.call or option.call.key != next(iter(pooled)):
            pooled[option.call.key] = twin.model_copy(
                update={"probability": twin.probability + option.prior * option.scene * factor}
            )
    proposed, *rivals = pooled.values()
    scale = min(1, (1 - proposed.probability) / (sum(rival.probability for rival in rivals) + 1e-12))
    rivals = sorted(
        (r.model_copy(update={"probability": r.probability * scale}) for r in rivals), key=lambda r: -r.probability
    )
    rest = max(0.0, 1 - proposed.probability - sum(rival.probability for rival in rivals))
    return [proposed, *rivals, Option(text="none of these", probability=rest, prior=rest, not_listed=True)]


def _offered(options: list[Option], assessment: Assessment) -> list[int]:
    """The proposed call, and the likely rivals for one argument, in the order that the user has seen them."""
    likeliest = max(option.probability for option in options[:-1])
    likely = [
        n for n, o in enumerate(options[1:-1], 1) if o.probability > 0 and o.probability >= _SET_SHARE * likeliest
    ]
    if not likely:
        return [0]
    path = options[likely[0]].argument
    offered = [0, *(n for n in likely if options[n].argument == path)][:MOST_OFFERED]

    def place(n: int) -> tuple[float, ...]:
        entity = options[n].entity if n else assessment.records.get(path or (), ("", None))[1]
        return (entity.list_position or 0, *(entity.box or (0, 0))[1::-1]) if entity else ()

    return sorted(offered, key=place)


def asking(verdict: Verdict, pending: Pending, reason: str) -> Verdict:
    """`verdict`, turned into the question that `pending` describes."""
    question = call_question(verdict.options, pending)
    return verdict.model_copy(
        update={"action": "ask", "call": None, "question": question, "reason": reason, "pending": pending}
    )


def decide(
    situation: Situation, assessment: Assessment, worlds: Sequence[World], rules: list[Rule], threshold: float
) -> Verdict:
    """Act only if the proposed call alone is in the prediction set. `worlds` has an entry for each option."""
    options, world = _posterior(assessment.options, worlds), worlds[0]
    confidence = options[0].probability
    warnings = [*world.doubts, *assessment.holds]
    sure = confidence >= threshold and not warnings
    offered = [] if world.refusal else [0] if sure else _offered(options, assessment)
    doubtful = not sure and options[-1].probability > 1 - min(threshold, 1)
    options = [
        o.model_copy(update={"in_set": n in offered or (o.not_listed and doubtful)}) for n, o in enumerate(options)
    ]
    verdict = Verdict(
        action="refuse", proposed=situation.call, confidence=confidence, options=options, reason=world.refusal
    )
    if world.refusal:
        return verdict
    if sure:
        return verdict.model_copy(
            update={"action": "act", "call": situation.call, "reason": "The call fits what the user asked for."}
        )
    pending = Pending(
        situation=situation,
        offered=offered,
        doubts=assessment.doubts,
        rules=[KeptRule.of(rule) for rule in rules],
        cleared=[
            option.call.key
            for option, other in zip(assessment.options, worlds, strict=True)
            if option.call and not other.refusal and (other is world or not other.doubts)
        ],
        records=[(path, *record) for path, record in assessment.records.items()],
        warnings=warnings,
    )
    verdict._rules = rules
    return asking(verdict, pending, " ".join(warnings) or assessment.concern)
