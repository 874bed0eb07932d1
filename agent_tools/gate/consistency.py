"""Whether a call's values fit each other, and the records that they name."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from agent_tools.context import Entity
from agent_tools.gate.arguments import Argument, Style
from agent_tools.gate.evidence import Evidence, Holder, held, value_key
from agent_tools.gate.targets import Target, opened_records
from agent_tools.gate.verdict import Path
from agent_tools.gate.wording import DESTINATION, SOURCE
from agent_tools.text import dotless, spaced, stem, stems
from agent_tools.values.units import MONEY_UNITS

_SUPPLY = stems("available availability stock bookable vacancies")
_NO_SUPPLY = re.compile(r"\b(?:sold out|out of stock|unavailable|discontinued|fully booked)\b")
_STATES = stems("pending delivered shipped draft scheduled active unread unpaid archived paused upcoming completed")
_STATUS = re.compile(r"(?i)[._]status$")
_FUNDS = re.compile(r"\b(?:balance|funds)$")
_AMOUNT = re.compile(r"\b(?:amount|total|sum|price|cost)$")
_PAYER = re.compile(r"\b(?:from|source|account|card|wallet|methods?|funding|payment id)\b")
_TAKING = stems("book booking buy purchase order reserve reservation rent hire borrow cart exchange swap replace")
_NOT_TAKING = stems("cancel return remove delete refund waitlist notify alert track get")
_RECEIVING = DESTINATION | {"recipient", "receiver", "payee", "beneficiary"}
_MOST_HOLDERS = 50


def _fields(entity: Entity) -> list[tuple[str, str]]:
    return [(dotless(name), value) for name, value in held(entity, False)]


def _number(text: str) -> float | None:
    plain = re.fullmatch(r"[$€£]?(-?[\d,]{0,20}\d(?:\.\d{1,8})?)", text.strip())
    return float(plain[1].replace(",", "")) if plain else None


class Consistency:
    """Checks the arguments of one call. Nothing here shows what the user wants, so none of it can ground a value."""

    def __init__(self, arguments: Sequence[Argument], targets: Sequence[Target | None], evidence: Evidence) -> None:
        self.arguments, self.targets, self.evidence = arguments, targets, evidence
        self.action = stems(evidence.action)
        self.opened = opened_records(arguments, evidence)
        self.keys = Counter(value_key(argument.text) for argument in arguments)
        self.chosen = stems(" ".join(a.text[:60] for a in arguments if a.style in (Style.CHOICE, Style.NAME)))
        self.beside: dict[Path, list[int]] = {}
        self.sums: Counter[str] = Counter()
        self.sides: dict[tuple[object, ...], set[bool]] = {}
        for n, argument in enumerate(arguments):
            if targets[n]:
                self.beside.setdefault(argument.path[:-1], []).append(n)
            if self._is_amount(argument):
                self.sums[argument.name] += argument.parts[0].readings[0]
            self.sides.setdefault(self._role(argument), set()).add(bool(DESTINATION & set(argument.name.split())))
        self.holders = [self._holders(argument) for argument in arguments]
        self.votes = Counter(id_ for found in self.holders for id_ in {holder.entity.id for holder in found})
        self.anchors: dict[tuple[str, str], Entity] = {}
        for holder in (holder for found in self.holders for holder in found):
            best = self.anchors.setdefault(kind := (holder.group.source, holder.entity.type), holder.entity)
            if self.votes[holder.entity.id] > self.votes[best.id]:
                self.anchors[kind] = holder.entity

    @staticmethod
    def _is_amount(argument: Argument) -> bool:
        return argument.style is Style.NUMBER and bool(_AMOUNT.search(argument.name))

    @staticmethod
    def _role(argument: Argument) -> tuple[object, ...]:
        """Equal for the old and the new of one thing, if they have the same value."""
        name = [word for word in argument.name.split() if word not in SOURCE | DESTINATION]
        return (*name, *(step for step in argument.path if isinstance(step, int)), value_key(argument.text))

    def _holders(self, argument: Argument) -> list[Holder]:
        found = self.evidence.holders.get(value_key(argument.text), [])[:_MOST_HOLDERS]
        return [holder for holder in found if holder.is_structured and len(argument.text) > 2]

    def _is_unavailable(self, entity: Entity) -> bool:
        if not self.action & _TAKING or self.action & _NOT_TAKING:
            return False
        for name, value in _fields(entity):
            terms, value = stems(name), spaced(value[:40])
            # A count by kind, such as seats by class, matters only for the kind that is asked for.
            last = stem(name.rpartition(" ")[2])
            if terms & _SUPPLY and value in ("false", "no", "0") and (last in _SUPPLY | self.chosen or len(terms) < 3):
                return True
            if _NO_SUPPLY.search(name if value == "true" else value if terms & (_SUPPLY | stems("status")) else ""):
                return True
        return False

    def _status_signs(self, n: int) -> dict[str, float]:
        """Whether the newest status of the record is the one that the tool's name asks for."""
        if self.arguments[n].style is not Style.CODE or not (target := self.targets[n]):
            return {}
        own = (holder.entity for holder in self.holders[n] if holder.field == target.holder.field)
        statuses = (value for entity in own for name, value in held(entity, False) if _STATUS.search(name))
        if not (status := stems(next(statuses, "")[:60])) or not stems(self.arguments[n].name) & self.action:
            return {}
        # The verb is left out, since "archive" does not ask for something archived.
        name = self.evidence.action.split()
        needed = {stem(word) for word in name if word.endswith(("ed", "ing")) or word == stem(word)} & _STATES
        needed -= {stem(name[0]), stem(name[-1])}
        is_wanted = not {"mark", "set", "move", "make"} & set(name)
        return {"status_clashes": is_wanted and bool(needed) and not needed & status}

    def _balance(self, n: int) -> float | None:
        """What the record behind argument `n` has left to pay with."""
        target = self.targets[n]
        name = self.arguments[n].name
        if not target or not _PAYER.search(name) or _RECEIVING & set(name.split()):
            return None
        fields = _fields(target.holder.entity)
        found = (value for field, value in fields if _FUNDS.search(field) or (field == "amount" and "pay" in name))
        return _number(next(found, ""))

    def _money_signs(self, n: int) -> dict[str, float]:
        argument, is_amount = self.arguments[n], self._is_amount(self.arguments[n])
        if not is_amount and (self.sums or (balance := self._balance(n)) is None):
            return {}
        quoted = [said for turn in self.evidence.recent[-4:] for said in turn.values if said.kind == "number"]
        if is_amount:
            total, beside = self.sums[argument.name], self.beside.get(argument.path[:-1], [])[:8]
            balances = [left for other in beside if (left := self._balance(other)) is not None]
            value = argument.parts[0].readings[0]
            spends = not self.action & stems("deposit add top load refund request receive set limit")
            return {
                "over_balance": spends and bool(balances) and 0 <= max(balances) < value,
                "adds_up": total != value and any(abs(total - said.readings[0]) < 0.011 for said in quoted),
            }
        prices = [said.readings[0] for said in quoted if said.unit in MONEY_UNITS]
        return {"has_balance": 1, "balance_below_quote": any(price > balance for price in prices)}

    def _record_signs(self, n: int) -> dict[str, float]:
        """Whether the value is that of the record which most of the call's other values come from."""
        agrees = clashes = False
        own = {holder.entity.id for holder in self.holders[n]}
        for holder in self.holders[n]:
            anchor = self.anchors[holder.group.source, holder.entity.type]
            if self.votes[anchor.id] > 1:
                agrees |= anchor.id in own
                other = dict(held(anchor, False)).get(holder.field)
                clashes |= anchor.id not in own and other is not None and value_key(other) not in self.keys
        return {"with_record": agrees and not clashes, "off_record": clashes}

    @cached_property
    def _implied(self) -> set[int]:
        """The turns of the opened records that alone list some item in the call, which leaves no choice of record."""
        items = [
            t.holder for t in self.targets if t and t.holder.group.turn in self.opened and t.holder.entity.list_position
        ]
        listed = Counter(
            (group.source, *named)
            for group in (self.evidence.groups if items else ())
            for named in {(entity.type, entity.text) for entity in group.entities}
        )
        return {h.group.turn for h in items if listed[h.group.source, h.entity.type, h.entity.text] == 1}

    def signs(self, n: int) -> dict[str, float]:
        argument, target = self.arguments[n], self.targets[n]
        is_new = bool(DESTINATION & set(argument.name.split()))
        kept = bool(argument.text) and any(f'{argument.text.casefold()}"' in text for text in self.opened.values())
        kept = kept or any(
            f'"{argument.path[-1]}": {argument.text}'.casefold() in text for text in self.opened.values()
        )
        return {
            "kept": kept,
            "implied": bool(target and not target.holder.entity.list_position and argument.style is Style.CODE)
            and any(argument.text.casefold() in self.opened[turn] for turn in self._implied),
            "not_kept": bool(self.opened) and not kept,
            "shares_value": self.keys[value_key(argument.text)] > 1,
            "replaces_itself": is_new and argument.style is Style.CODE and len(self.sides[self._role(argument)]) > 1,
            "unavailable": bool(target and (is_new or not kept) and self._is_unavailable(target.holder.entity)),
            **self._status_signs(n),
            **self._money_signs(n),
            **self._record_signs(n),
        }
