"""A hand-written loop over the OpenAI SDK. Answer "the work one", or "no"."""

import json

import httpx2
import openai
import story

from agent_tools.hosts.openai import RESOLVE_REFERENCE, GatedTools
from agent_tools.hosts.plain import ask_in_terminal

script = iter(story.CALLS)


def scripted(request):
    message = {"role": "assistant", "content": "Done."}
    if call := next(script, None):
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        message = {"role": "assistant", "tool_calls": [{"id": call[0], "type": "function", "function": function}]}
    return httpx2.Response(200, json={"choices": [{"index": 0, "finish_reason": "stop", "message": message}]})


def definition(function, *names):
    schema = {"type": "object", "properties": {name: {"type": "string"} for name in names}, "required": list(names)}
    described = {"name": function.__name__, "description": function.__doc__, "parameters": schema}
    return {"type": "function", "function": described}


client = openai.OpenAI(api_key="none", http_client=httpx2.Client(transport=httpx2.MockTransport(scripted)))
tools = [definition(story.search_contacts, "name"), definition(story.send_message, "to", "body"), RESOLVE_REFERENCE]
gated = GatedTools(tools, [story.search_contacts, story.send_message], allow=["search_contacts"])

messages = [{"role": "user", "content": story.REQUEST}]
while True:
    reply = client.chat.completions.create(model="scripted", messages=messages, tools=tools).choices[0].message
    messages.append(reply)
    if not reply.tool_calls:
        break
    step = gated.run(messages)
    while step.question:
        step = gated.run(messages, ask_in_terminal(step.question))
    messages += step.messages
