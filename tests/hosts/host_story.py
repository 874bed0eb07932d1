"""The two Sams, with a gate whose scores are scripted. Rules, questions and answers are the real ones."""

import json

from agent_tools import Call, Entity, Gate
from agent_tools.gate.posterior import Assessment, candidate

REQUEST = "tell Sam I'm ten minutes late"
CLIMBER, COLLEAGUE = "202-555-0114", "202-555-0162"
CONTACTS = [
    {"name": "Sam Okafor", "phone": CLIMBER, "note": "climbing"},
    {"name": "Sam Lindqvist", "phone": COLLEAGUE, "note": "work"},
]
SEARCH = ("search_contacts", {"name": "Sam"})


def send(to=CLIMBER, body="Running late"):
    return "send_message", {"to": [to], "body": body}


class ScriptedGate(Gate):
    """Scores each call as the next of `scores`, "sure" or "torn", and then as the last. `scored` is what it saw."""

    def __init__(self, *scores, **options):
        super().__init__(**options)
        self.scores, self.scored = scores, []

    def _assess(self, situation, tier):
        self.scored.append(situation)
        call = situation.call
        if self.scores[min(len(self.scored), len(self.scores)) - 1] == "sure":
            return Assessment([candidate(call, 1.0)], ""), 0.9
        own, other = (Entity(id=c["name"], type="contact", text=c["name"], properties=c) for c in CONTACTS)
        rival = Call(name=call.name, arguments={**call.arguments, "to": [COLLEAGUE]})
        options = [candidate(call, 0.5), candidate(rival, 0.5, label=other.text, argument=("to", 0), entity=other)]
        return Assessment(options, "Two fit.", [("to", 0)], records={("to", 0): (own.text, own)}), 0.9


def story_tools(sent):
    def search_contacts(name: str) -> str:
        """Search the user's contacts."""
        return json.dumps(CONTACTS)

    def send_message(to: list[str], body: str) -> str:
        """Send a text message."""
        sent.extend(to)
        return '[{"status": "sent"}]'

    return [search_contacts, send_message]
