"""No framework. Answer "the work one", or "no"."""

import story

from agent_tools.hosts.plain import Conversation, NotRun, gated

send_message = gated(story.send_message)

messages = [
    {"role": "user", "text": story.REQUEST},
    {"role": "tool", "name": "search_contacts", "text": story.search_contacts("Sam")},
]
with Conversation(messages):
    try:
        send_message(to="202-555-0114", body="Running ten minutes late")
    except NotRun as refusal:
        print(refusal)
