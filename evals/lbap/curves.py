"""Success against help rate and set size, as the threshold of the prediction set falls."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from agent_tools.resolve.decoding import Doubles

_RESAMPLES = 500


@dataclass(frozen=True, slots=True)
class Outcome:
    success: bool
    asks: bool
    size: int


@dataclass(frozen=True, slots=True)
class Scored:
    """One method on one case. `scores` and `right` have "not listed" last. Any of `interchangeable` will do."""

    scores: Sequence[float]
    right: Sequence[bool]
    interchangeable: Collection[int] = ()

    def outcome(self, members: Sequence[int]) -> Outcome:
        """A set of one action needs no question, nor does one of interchangeable actions: the best is taken."""
        acts = len(members) == 1 or set(members) <= set(self.interchangeable)
        if members and acts and len(self.scores) - 1 not in members:
            return Outcome(self.right[max(members, key=self.scores.__getitem__)], False, len(members))
        return Outcome(any(self.right[n] for n in members), True, len(members))

    def unaided(self) -> Outcome:
        """Take the best action, whatever the score of "not listed"."""
        actions = range(len(self.scores) - 1)
        return self.outcome([max(actions, key=self.scores.__getitem__)]) if actions else Outcome(False, False, 1)

    def at(self, threshold: float) -> Outcome:
        """The set is the options from `threshold` up, and the best one in any case."""
        best = max(range(len(self.scores)), key=self.scores.__getitem__)
        return self.outcome([n for n, score in enumerate(self.scores) if score >= threshold or n == best])


@dataclass(frozen=True, slots=True)
class Curve:
    """Means over the cases, from never asking to asking with every option. Between points, it mixes the two."""

    success: Doubles
    help_rate: Doubles
    size: Doubles

    @property
    def size_share(self) -> Doubles:
        """Set size, from 0 for one option to 1 for them all."""
        share: Doubles = (self.size - 1) / max(self.size[-1] - 1, 1e-12)
        return share

    def area(self, across: Doubles) -> float:
        return float((np.diff(across) * (self.success[1:] + self.success[:-1])).sum() / 2)

    def help_at(self, success: float) -> float:
        """The help rate at which `success` is first reached."""
        after = int(np.argmax(self.success >= success - 1e-12))
        pair = slice(max(0, after - 1), after + 1)
        return float(np.interp(success, self.success[pair], self.help_rate[pair]))


class Sweep:
    """Every case's outcome at every threshold that changes one."""

    def __init__(self, cases: Sequence[Scored]) -> None:
        thresholds = np.array([np.inf, *sorted({score for case in cases for score in case.scores}, reverse=True)])
        rows = []
        for case in cases:
            levels = np.array([np.inf, *sorted(set(case.scores), reverse=True)])
            steps = [case.unaided(), *map(case.at, levels)]
            reached = (levels >= thresholds[:, None]).sum(axis=1)
            rows.append(np.array([(o.success, o.asks, o.size) for o in steps], np.float64)[[0, *reached]].T)
        self._outcomes = np.stack(rows, axis=1)

    def curve(self, weights: Doubles | None = None) -> Curve:
        """`weights` says how many times each case counts."""
        weights = np.ones(self._outcomes.shape[1]) if weights is None else weights
        return Curve(*(weights @ self._outcomes / weights.sum()))


def resamples(groups: Sequence[str]) -> Doubles:
    """Bootstrap draws of whole groups: a row of weights for each draw."""
    names, places = np.unique(groups, return_inverse=True)
    counts = np.random.default_rng(0).multinomial(len(names), np.full(len(names), 1 / len(names)), _RESAMPLES)
    return counts[:, places].astype(np.float64)


def interval(draws: Sequence[float]) -> tuple[float, float]:
    """The middle 95% of a figure's bootstrap draws."""
    low, high = np.percentile(draws, [2.5, 97.5])
    return float(low), float(high)


def saving(ours: float, theirs: float) -> float:
    """The share of `theirs` that `ours` does without. Where ours is the greater, minus the share that theirs does."""
    return (theirs - ours) / max(ours, theirs) if ours != theirs else 0.0
