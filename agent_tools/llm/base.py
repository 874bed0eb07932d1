"""`LLM`: asks questions all at once, with one retry layer, a deadline and a bound on concurrent requests."""

import contextvars
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any, TypedDict, TypeVar

from agent_tools.errors import InputError
from agent_tools.llm.cache import DiskCache
from agent_tools.llm.failures import TIMED_OUT, LLMError, explained
from agent_tools.llm.images import data_url
from agent_tools.llm.prompts import Prompts, digest
from agent_tools.llm.questions import Answer, Question, Usage

Result = TypeVar("Result")


class Settings(TypedDict, total=False):
    """The keyword arguments that every `LLM` takes."""

    deadline: float
    attempts: int
    concurrency: int
    images: bool
    prompts: str | Path | None
    cache: str | Path | None


class LLM(ABC):
    """A model that answers questions with probabilities. Safe to share between threads.

    `deadline` is the seconds that one result may take, retries included. `attempts` bounds the tries of one request,
    and `concurrency` the requests in flight. Without `images`, screenshots are left out. `prompts` is a folder of
    replacement prompts, and `cache` a folder to keep answers in. A subclass implements `send`.
    """

    # Whether it can write text, besides choosing among labels.
    writes = True
    # How many questions about one context fit in a request.
    batch_size = 1

    def __init__(
        self,
        model: str,
        *,
        deadline: float = 30.0,
        attempts: int = 3,
        concurrency: int = 64,
        images: bool = True,
        prompts: str | Path | None = None,
        cache: str | Path | None = None,
    ) -> None:
        if not model.strip():
            raise InputError("llm: the model's name is empty")
        if not 0 < deadline <= threading.TIMEOUT_MAX or attempts < 1 or concurrency < 1:
            raise InputError("llm: deadline, attempts and concurrency must be positive and finite")
        self.model, self.deadline, self.attempts, self.images = model, deadline, attempts, images
        self.prompts = Prompts(prompts)
        self.cache = None if cache is None else DiskCache(cache)
        self.slots = threading.BoundedSemaphore(concurrency)

    @abstractmethod
    def send(self, questions: Sequence[Question], inquiry: "Inquiry") -> list[Answer]:
        """Answer up to `batch_size` questions, making each request through `inquiry.request`. May raise."""

    def variant(self) -> Any:
        """The settings, as JSON, that change this model's answers."""
        return None

    def secrets(self) -> Iterable[str]:
        """What must never appear in a message."""
        return ()

    @property
    def identity(self) -> str:
        """Names the scorer: it changes with the back end, the model, the prompts and settings that change answers."""
        return f"{type(self).__name__}:{self.model}:{digest([self.prompts.fingerprint, self.variant()])[:8]}"

    def picture(self, image: Any) -> str | None:
        """`image` as a `Question` holds it."""
        return data_url(image) if self.images and image is not None else None

    def ask(self, questions: Sequence[Question]) -> tuple[list[Answer], Usage]:
        """An answer for each question, in one round trip. A failure does not raise: it is the answer's `error`."""
        inquiry = Inquiry(self)
        return inquiry.ask(questions), inquiry.usage


class DecisionModel(LLM):
    """A model that only chooses among labels. Every question about one context goes in one request."""

    writes = False
    batch_size = 400


class Inquiry:
    """The rounds of questions behind one result. They share a deadline, and add up their `usage`."""

    def __init__(self, llm: LLM) -> None:
        self.llm, self.usage = llm, Usage()
        self._ends = time.monotonic() + llm.deadline
        self._lock = threading.Lock()

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._ends - time.monotonic())

    def count(self, **counts: Any) -> None:
        """Add to `usage`. A count that a server left out, or garbled, is none."""
        with self._lock:
            self.usage += Usage.model_validate({name: n for name, n in counts.items() if isinstance(n, int | tuple)})

    def request(self, call: Callable[[float], Result]) -> Result:
        """Run `call(timeout)`, again if that may help. Raises `LLMError`."""
        import tenacity

        def attempt() -> Result:
            if not self.seconds_left or not self.llm.slots.acquire(timeout=self.seconds_left):
                raise LLMError(TIMED_OUT)
            try:
                self.count(requests=1)
                return call(self.seconds_left)
            except Exception as error:
                raise explained(error, self.llm.secrets()) from None
            finally:
                self.llm.slots.release()

        def pause(state: tenacity.RetryCallState) -> float:
            asked: float | None = getattr(state.outcome and state.outcome.exception(), "wait", None)
            return tenacity.wait_random_exponential(0.25, 4)(state) if asked is None else asked

        return tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda error: isinstance(error, LLMError) and error.retry),
            wait=pause,
            stop=tenacity.stop_after_attempt(self.llm.attempts) | tenacity.stop_before_delay(self.seconds_left),
            reraise=True,
        )(attempt)

    def ask_groups(self, *groups: Sequence[Question]) -> list[list[Answer]]:
        """`ask` for all the groups in one round, with the answers grouped alike."""
        answers = iter(self.ask([question for group in groups for question in group]))
        return [[next(answers) for _ in group] for group in groups]

    def ask(self, questions: Sequence[Question]) -> list[Answer]:
        """Send the questions together, each distinct one once, and wait until the deadline at most."""
        llm, cache = self.llm, self.llm.cache
        # The question holds its own prompt, so a change to another prompt file costs no rerun.
        scorer = [type(llm).__name__, llm.model, llm.variant(), llm.prompts("system")]
        keys = {question: digest([scorer, astuple(question)]) if cache else "" for question in questions}
        found = {question: answer for question, key in keys.items() if cache and (answer := cache.get(key))}
        groups: dict[tuple[str, str | None], list[Question]] = {}
        for question in keys:
            if question not in found:
                groups.setdefault((question.context, question.image), []).append(question)
        self.count(cached=len(found), rounds=int(bool(groups)))

        def work(batch: list[Question]) -> None:
            try:
                answers = dict(zip(batch, llm.send(batch, self), strict=True))
            except Exception as error:
                answers = dict.fromkeys(batch, Answer(error=str(explained(error, llm.secrets()))))
            if cache:
                for question, answer in answers.items():
                    cache.put(keys[question], answer)
            found.update(answers)

        # Daemon threads, not a pool: a client that hangs must hold up neither the deadline nor the program's exit.
        threads = [
            threading.Thread(
                target=contextvars.copy_context().run, args=(work, group[n : n + llm.batch_size]), daemon=True
            )
            for group in groups.values()
            for n in range(0, len(group), llm.batch_size)
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join(self.seconds_left)
        late = Answer(error=f"{TIMED_OUT} (the deadline is {llm.deadline:g} s)")
        answers = [found.get(question, late) for question in questions]
        self.count(kinds=tuple({answer.kind for answer in answers if answer.kind}))
        return answers
