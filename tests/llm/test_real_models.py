"""SmolLM2-135M is too small to judge anything. These tests show that real back ends agree on its probabilities."""

import runpy
import shutil
import socket
import subprocess
import time
from http.client import HTTPConnection
from pathlib import Path

import pytest

from agent_tools import Gate, resolve_reference
from agent_tools.llm import OpenAIChat, Question, TransformersChat

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SKY = Question("The sky is blue.", "Is the sky blue? Answer True or False.")
COLOUR = Question("The sky is blue.", "What colour is the sky?", ())


@pytest.fixture(scope="module")
def local():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield TransformersChat(MODEL)
    torch.set_num_threads(threads)


def is_ready(port):
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


@pytest.fixture
def llama_server(tmp_path):
    if not shutil.which("llama-server"):
        pytest.skip("needs llama.cpp's llama-server on PATH")
    pytest.importorskip("gguf")
    runpy.run_path(str(Path(__file__).with_name("make_gguf.py")))["make_gguf"](MODEL, path := tmp_path / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        "llama-server",
        "-m",
        path,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "-c",
        "1024",
        "-t",
        "1",
        "-np",
        "1",
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            for _ in range(600):
                if process.poll() is not None or is_ready(port):
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.terminate()
            path.unlink()


def test_transformers_answers_alike_whatever_was_asked_before(local):
    [first], [written], [again] = (local.ask([question])[0] for question in (SKY, COLOUR, SKY))
    assert (first.kind, "blue" in written.text) == ("logprobs", True)
    assert 0.5 < first.true == pytest.approx(again.true, abs=1e-3)
    assert "longer than the model's context" in local.ask([Question("blue " * 9000, "Is it?")])[0][0].error


def test_both_tools_run_on_it(local):
    verdict = Gate(llm=local).check({"name": "wipe_disk"}, messages=[{"role": "user", "content": "what time is it?"}])
    assert (verdict.action != "act", verdict.usage.requests) == (True, 2)
    found = resolve_reference("call Ann", [{"id": "a", "text": "Ann"}], llm=local)
    assert found.usage.output_tokens > 0


def test_llama_cpp_agrees_with_transformers(local, llama_server):
    served = OpenAIChat("smollm2", base_url=llama_server, deadline=120)
    [sky, colour, long], _ = served.ask([SKY, COLOUR, Question("blue " * 2000, "Is it?")])
    assert sky.true == pytest.approx(local.ask([SKY])[0][0].true, abs=0.02)
    assert "blue" in colour.text
    assert "longer than the model's context" in long.error
