"""Why a request failed, in words that hold no key, and whether to try it again."""

import math
import re
import time
from collections.abc import Iterable
from contextlib import suppress

from agent_tools.text import one_line

_KEY = re.compile(r"\b(?:sk|pk|rk|hf|gsk|xai)[-_][\w*.-]{4,}|\bBearer\s+\S+|(?<=://)[^/\s@]+@|(?<=key=)[^&\s]+")
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|ContextOverflow|prompt is too long", re.IGNORECASE)
REFUSED = "the model refused to answer"
TIMED_OUT = "the request timed out"
TOO_LONG = "the input is longer than the model's context"


class LLMError(Exception):
    """A model gave no usable answer. `wait` is the pause, in seconds, that the server asked for."""

    def __init__(self, cause: str, *, retry: bool = False, wait: float | None = None) -> None:
        super().__init__(cause)
        self.retry, self.wait = retry, wait


class NoLogprobsError(LLMError):
    """The model, or its server, does not give logprobs."""

    def __init__(self, cause: str = "the model gave no logprobs") -> None:
        super().__init__(cause)


def _retry_after(error: Exception) -> float | None:
    from email.utils import parsedate_to_datetime

    headers = getattr(getattr(error, "response", None), "headers", None) or {}
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with suppress(TypeError, ValueError):
            if math.isfinite(seconds := float(headers.get(name, "")) * unit):
                return max(0.0, seconds)
    with suppress(TypeError, ValueError):
        return max(0.0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time())
    return None


def explained(error: Exception, secrets: Iterable[str] = ()) -> LLMError:
    """Any client's error as an `LLMError`. It goes by status and class name, which providers' SDKs share."""
    if isinstance(error, LLMError):
        return error
    said, names = str(error), " ".join(kind.__name__ for kind in type(error).__mro__)
    codes = f"{getattr(error, 'code', None)} {getattr(error, 'type', None)}"
    status = getattr(error, "status_code", None)
    status = status if isinstance(status, int) else 0
    # Servers quote the key that they reject, so nothing of their message is kept.
    if status in (401, 403) or "Authentication" in names or "PermissionDenied" in names:
        return LLMError(f"authentication failed (HTTP {status or 401}): check the API key")
    if "insufficient_quota" in f"{codes} {said}":
        return LLMError("the account's quota is exhausted (insufficient_quota)")
    if status == 429 or "RateLimit" in names:
        return LLMError("the rate limit was reached (HTTP 429)", retry=True, wait=_retry_after(error))
    if _TOO_LONG.search(f"{names} {codes} {said}"):
        return LLMError(TOO_LONG)
    if status == 408 or "Timeout" in names:
        return LLMError(TIMED_OUT, retry=True)
    if status >= 500:
        return LLMError(f"the server failed (HTTP {status})", retry=True, wait=_retry_after(error))
    if "Connection" in names:
        return LLMError("the connection to the server failed", retry=True)
    if "Refusal" in names:
        return LLMError(REFUSED)
    for secret in filter(None, secrets):
        said = said.replace(secret, "[key]")
    said = one_line(_KEY.sub("[key]", said), 200)
    if "logprobs" in said.lower():
        return NoLogprobsError(f"the request for logprobs was rejected ({said})")
    cause = f"the request was rejected (HTTP {status}: {said})" if status else f"{type(error).__name__}: {said}"
    return LLMError(cause, retry=getattr(error, "is_retryable", False) is True)
