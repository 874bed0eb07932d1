"""Thresholds with a finite-sample guarantee: KnowNo's quantile, and conformal risk control.

Both are order statistics. With `confidence`, the bound holds for this one calibration set with that probability
(Vovk's Beta bound); without it, on average over calibration sets.
"""

import math
from collections.abc import Sequence

from agent_tools.errors import InputError

# Keeps rounding from costing a rank where (N + 1) ε is a whole number.
_SLACK = 1e-9


def check_level(name: str, level: float | None) -> None:
    if level is not None and not 0 < level < 1:
        raise InputError(f"{name}: must be above 0 and below 1, such as {0.05 if name != 'confidence' else 0.95}")


def cases_needed(rate: float, confidence: float | None = None) -> int:
    """The fewest cases that can bound a failure rate at `rate`."""
    on_average = math.ceil((1 - _SLACK) / rate) - 1
    if confidence is None:
        return max(1, on_average)
    return max(1, on_average, math.ceil(math.log1p(-confidence) / math.log1p(-rate) - _SLACK))


def failures_allowed(count: int, rate: float, confidence: float | None = None, what: str = "cases") -> int:
    """How many of `count` calibration cases a threshold may fail, for new cases to fail at most at `rate`."""
    check_level("rate", rate)
    check_level("confidence", confidence)
    if count < (needed := cases_needed(rate, confidence)):
        level = f"{100 * rate:g}%" + (f" with {100 * confidence:g}% confidence" if confidence else "")
        raise InputError(f"too few {what}: a bound of {level} needs {needed:,}, and there are {count:,}")
    most = min(count, math.floor((count + 1) * rate + _SLACK)) - 1
    if confidence is None:
        return most
    # With m failures allowed the true rate is Beta(m + 1, N - m), which exceeds `rate` with P(Binomial(N, rate) <= m).
    tail, log_term = 0.0, count * math.log1p(-rate)
    for failures in range(most + 1):
        if (tail := tail + math.exp(log_term)) > 1 - confidence + _SLACK:
            return max(0, failures - 1)
        log_term += math.log((count - failures) / (failures + 1) * rate / (1 - rate))
    return most


def set_threshold(truths: Sequence[float], miss: float, confidence: float | None = None, what: str = "cases") -> float:
    """The probability from which options enter the set, so that it misses the true one at most at the rate `miss`.

    `truths` has the true option's posterior in each case. This is 1 - q for KnowNo's ⌈(N+1)(1-ε)⌉/N quantile q.
    """
    return sorted(truths)[failures_allowed(len(truths), miss, confidence, what)]


def act_threshold(scores: Sequence[float], risk: float, confidence: float | None = None, what: str = "cases") -> float:
    """The lowest confidence from which calls may run, so that the loss is at most `risk`.

    `scores` has each wrong call's confidence. A call that costs nothing if it runs is -inf.
    """
    stopped = sorted(scores, reverse=True)[failures_allowed(len(scores), risk, confidence, what)]
    return max(0.0, math.nextafter(stopped, math.inf))
