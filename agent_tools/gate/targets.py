"""The record that an argument names, its rivals, and the request that asks the resolver about them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from agent_tools.context import Entity, Request
from agent_tools.gate.arguments import Argument, Style
from agent_tools.gate.evidence import Evidence, Holder, held, record_stems, value_key
from agent_tools.resolve.records import Group
from agent_tools.text import stems
from agent_tools.values import parse_value, same_value

_SHORTLIST = 24
_REQUEST_TURNS = 3
_MOST_OPENED = 8
_LONGEST_RECORD = 20_000


@dataclass(slots=True)
class Target:
    """The record behind an argument. `rivals` are the records that would give it another value.

    `vague` means that the value is only part of a name, and fits a rival too. `is_shared` means that other records
    of the list hold the value too, as each pull request holds its repository.
    """

    holder: Holder
    rivals: list[Entity] = field(default_factory=list)
    vague: bool = False
    is_shared: bool = False

    def value_in(self, entity: Entity) -> str | None:
        return dict(held(entity, True)).get(self.holder.field) or None


def _holders(argument: Argument, evidence: Evidence) -> list[Holder]:
    if found := evidence.holders.get(value_key(argument.text)):
        return found
    if argument.style is Style.CONTACT:
        ending = value_key(argument.text).rstrip("/")[-6:]
        alike = (holder for key, holders in evidence.holders.items() if ending in key for holder in holders)
        return [
            holder
            for holder in alike
            for part in parse_value(dict(held(holder.entity, True))[holder.field], evidence.now)
            if any(same_value(part, own) for own in argument.parts)
        ]
    return []


def _by_part_of_name(argument: Argument, evidence: Evidence) -> list[Holder]:
    if argument.style is Style.NAME and (name := stems(argument.text)):
        for group in reversed(evidence.groups):
            named = [entity for entity in group.entities if len(entity.text) < 60 and name <= stems(entity.text)]
            if named:
                return [Holder(group, entity, "text") for entity in named]
    return []


def opened_records(arguments: Sequence[Argument], evidence: Evidence) -> dict[int, str]:
    """By turn, the results that each describe one record that the call names by its id, such as the order to change."""
    opened: dict[int, str] = {}
    for argument in [a for a in arguments if a.style is Style.CODE and len(a.path) == 1][:_MOST_OPENED]:
        for holder in evidence.holders.get(value_key(argument.text), []):
            is_single = holder.entity.list_position is None and holder.group is not evidence.given
            if is_single and holder.is_structured and stems(holder.entity.type) & stems(argument.name):
                results = (turn for name, turn in evidence.results if name == holder.group.source)
                if result := next((turn for turn in results if argument.text in turn.text), None):
                    opened[result.turn] = result.folded[:_LONGEST_RECORD]
                break
    return opened


def find_targets(arguments: Sequence[Argument], evidence: Evidence) -> list[Target | None]:
    """For each argument that picks out a record, that record."""
    naming = (Style.CONTACT, Style.CODE, Style.NAME)
    exact = [_holders(a, evidence) if a.style in naming else [] for a in arguments]
    for n, argument in enumerate(arguments):
        if argument.style in (Style.PROSE, Style.NUMBER):
            own = (
                ("text", "id", ".id", f".{argument.path[-1]}")
                if argument.style is Style.PROSE
                else ("id", ".id", ".number")
            )
            exact[n] = [holder for holder in _holders(argument, evidence) if holder.field in own]
    votes = Counter(holder.entity.id for holders in exact for holder in holders)
    opened = opened_records(arguments, evidence)
    targets: list[Target | None] = []
    for argument, holders in zip(arguments, exact, strict=True):
        partial = [] if holders else _by_part_of_name(argument, evidence)
        if not (holders := holders or partial):
            targets.append(None)
            continue
        sharing = Counter((id(holder.group), holder.field) for holder in holders)
        # An item of the order that is being changed is that item, and not its entry in a catalogue.
        best = max(
            holders,
            key=lambda h: (
                h.is_structured,
                h.group.turn in opened and h.entity.list_position is not None,
                votes[h.entity.id],
                len(h.group.entities) > 1,
            ),
        )
        target = Target(best, vague=len(partial) > 1, is_shared=sharing[id(best.group), best.field] > 1)
        if target.vague or not target.is_shared:
            own_value = target.value_in(best.entity)
            peers = [entity for entity in best.group.entities if entity.type == best.entity.type or best.field == "id"]
            target.rivals = [entity for entity in peers if target.value_in(entity) not in (None, own_value)]
        targets.append(target)
    return targets


def _shortlisted(entities: list[Entity], keep: set[str], asked: set[str]) -> list[Entity]:
    """The records to put to the resolver: those in the call, the ends of the list and the best matches."""
    if len(entities) <= _SHORTLIST:
        return entities
    hits = [asked & record_stems(entity) for entity in entities]
    spread = Counter(term for found in hits for term in found)
    order = sorted(range(len(entities)), key=lambda n: -sum(1 / spread[term] for term in sorted(hits[n])))
    chosen = {*order[: _SHORTLIST - 5], 0, 1, 2, len(entities) - 2, len(entities) - 1}
    return [entity for n, entity in enumerate(entities) if n in chosen or entity.id in keep]


def _target_request(group: Group, named: set[str], evidence: Evidence) -> Request:
    """The question for the resolver: which of the group do the user's latest turns mean? `named` are in the call."""
    query = " ; ".join(turn.text[-2000:] for turn in evidence.user[-_REQUEST_TURNS:])
    is_callers = group is evidence.given
    return Request.model_construct(
        query=query,
        entities=group.entities if is_callers else _shortlisted(group.entities, named, stems(query)),
        screen_text=evidence.situation.screen_text if is_callers else [],
        history=[
            evidence.situation.messages[turn.turn] for turn in evidence.spoken if turn.turn < evidence.latest.turn
        ],
        image=evidence.situation.image if is_callers else None,
    )


def target_requests(targets: Sequence[Target | None], evidence: Evidence) -> list[tuple[Group, Request]]:
    """A request for each group in which the call picks one record over others."""
    contested = [target.holder for target in targets if target and target.rivals and evidence.user]
    groups = {id(holder.group): holder.group for holder in contested}.values()
    named = {holder.entity.id for holder in contested}
    return [(group, _target_request(group, named, evidence)) for group in groups]
