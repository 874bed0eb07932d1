"""`refgate demo`."""

import json
import sys

from agent_tools.context import Call, Entity, ScreenText
from agent_tools.gate.gate import Gate
from agent_tools.resolve.api import resolve_reference

_CONTACTS = [
    {"name": "Sam Okafor", "phone": "202-555-0114", "note": "climbing"},
    {"name": "Sam Lindqvist", "phone": "202-555-0162", "note": "work"},
]
_HOURS = [("Front desk", "555-0101"), ("Billing", "555-0145"), ("After hours", "555-0177")]


def _user_says(scripted: str) -> str:
    if sys.stdin.isatty() and sys.stdout.isatty():
        return input(f"user [{scripted}]: ").strip() or scripted
    print(f"user:    {scripted}")
    return scripted


def _two_sams() -> None:
    request = "tell Sam I'm ten minutes late"
    call = Call(name="send_message", arguments={"to": _CONTACTS[0]["phone"], "body": "Running ten minutes late"})
    messages = [
        {"role": "user", "text": request},
        {"role": "tool", "name": "search_contacts", "text": json.dumps(_CONTACTS)},
    ]
    print(f"1. Gating a call\n\nuser:    {request}\nagent:   {call}")
    gate = Gate()
    verdict = gate.check(call, messages=messages)
    while verdict.action == "ask":
        print(f"refgate: {verdict.question}")
        verdict = gate.answer(verdict, _user_says("the work one"))
    print(f"runs:    {verdict.call or f'nothing. {verdict.reason}'}")


def _screen() -> None:
    print("\n2. Resolving a reference on a screen\n")
    labels, numbers = [], []
    for row, (label, number) in enumerate(_HOURS):
        top = 100 + 60 * row
        labels.append(ScreenText(text=label, box=(20, top, 180, top + 30)))
        numbers.append(Entity(id=label, type="phone_number", text=number, box=(220, top, 380, top + 30)))
        print(f"         {label:<13}{number}")
    for scripted in ("call the bottom one", "ring them about my bill", "call the number"):
        print()
        found = resolve_reference(_user_says(scripted), numbers, screen_text=labels)
        meant = ", ".join(f"{entity.text} ({found.probabilities[entity.id]:.0%})" for entity in found.entities)
        print(f"refgate: {found.question or meant or 'none of these'}")


def demo() -> None:
    _two_sams()
    _screen()
