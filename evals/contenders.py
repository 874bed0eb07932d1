"""The two sides of the benchmark. Run as a script, it tries one of them in a fresh process.

Each side imports only what it needs, inside its loader, so that neither is charged for the other's time or memory.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

PEER = "google/flan-t5-small"
# Answers a batch of cases.
Contender = Callable[[list[Any]], object]


def load_refgate(threads: int) -> Contender:
    """A case is the arguments of `resolve_reference`, as plain dicts."""
    from agent_tools import resolve_reference
    from agent_tools.resolve.encoder import EncoderResolver

    resolver = EncoderResolver(threads=threads)
    return lambda cases: [resolve_reference(**case, resolver=resolver) for case in cases]


def load_peer(threads: int, download: bool = False) -> Contender:
    """A case is a prompt, for which the model writes two tokens."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(threads)
    tokenizer = transformers.AutoTokenizer.from_pretrained(PEER, local_files_only=not download)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(PEER, local_files_only=not download).eval()
    # The tokenizer stores its padding on first use, which threads must not do at once.
    tokenizer([""], padding=True)

    def answer(prompts: list[str]) -> object:
        with torch.inference_mode():
            inputs = tokenizer(prompts, padding=True, return_tensors="pt")
            return tokenizer.batch_decode(model.generate(**inputs, min_new_tokens=2, max_new_tokens=2))

    return answer


def _peak_megabytes() -> float | None:
    # On Linux, getrusage would report the parent's peak where that is higher.
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return None


def _fresh_trial() -> None:
    """Print a line at the first answer, and the peak memory after the last."""
    side, threads, (first, *rest) = json.load(sys.stdin)
    answer = load_refgate(threads) if side == "refgate" else load_peer(threads)
    answer([first])
    print(flush=True)
    for case in rest:
        answer([case])
    print(json.dumps(_peak_megabytes()))


if __name__ == "__main__":
    _fresh_trial()
