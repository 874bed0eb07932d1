import json
import math
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from agent_tools.llm import OpenAIChat


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.bodies.append(body)
        reply = self.server.reply(body)
        if reply is None:
            return
        status, content, headers = reply if isinstance(reply, tuple) else (200, reply, {})
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"content-type": "application/json", "content-length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    """`reply` maps a request's body to JSON, to (status, JSON, headers), or to None, which drops the connection."""

    request_queue_size = 128
    key = "plain-secret-0123456789"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.bodies, self.closing, self.reply = [], threading.Event(), self.judge()

    def llm(self, kind=OpenAIChat, **settings):
        return kind("mock", base_url=self.url, api_key=self.key, **settings)

    @staticmethod
    def prompt(body):
        content = body["messages"][-1]["content"]
        return content if isinstance(content, str) else content[-1]["text"]

    @staticmethod
    def says(text, chances=None, *, finish="stop", **message):
        """A completion of one token, whose candidates are `chances`."""
        top = [{"token": token, "logprob": math.log(p) if p else -9999.0} for token, p in (chances or {}).items()]
        logprobs = {"content": [{**top[0], "top_logprobs": top}]} if top else None
        message = {"role": "assistant", "content": text, **message}
        choice = {"index": 0, "message": message, "logprobs": logprobs, "finish_reason": finish}
        return {"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 1, "total_tokens": 11}}

    def judge(self, true=lambda question: 0.99, prefers=""):
        """`true` gives p("True") from the question. Among options, it picks evenly those that hold `prefers`."""

        def reply(body):
            prompt = self.prompt(body)
            if options := re.findall(r"^([A-Z])\) (.*)", prompt, re.MULTILINE):
                picked = [label for label, text in options if prefers in text and "not listed" not in text]
                picked = picked or [label for label, text in options if "not listed" in text]
                return self.says(picked[0], dict.fromkeys(picked, 0.99 / len(picked)))
            chance = true(prompt.rpartition("</conversation>")[2])
            return self.says("True", {"True": chance, "False": 1 - chance})

        return reply


@pytest.fixture(autouse=True)
def no_paid_calls(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2", "REFGATE_LLM_CACHE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def server():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def sams():
    """The arguments of a check in which the agent texts the first of `count` Sams."""

    def case(said="tell Sam I'm late", count=2):
        names = ["Okafor", "Lindqvist", "Patel", "Moreau", "Tanaka", "Novak", "Reyes"][:count]
        contacts = [{"name": f"Sam {name}", "phone": f"202-555-011{n}"} for n, name in enumerate(names)]
        search = {"id": "1", "name": "search_contacts", "arguments": {"query": "Sam"}}
        return {
            "call": {"name": "send_message", "arguments": {"to": "202-555-0110", "body": "I'm late"}},
            "messages": [
                {"role": "user", "content": said},
                {"role": "assistant", "tool_calls": [search]},
                {"role": "tool", "tool_call_id": "1", "content": json.dumps(contacts)},
            ],
        }

    return case
