"""The statistics of a run. Each is gathered a case at a time, without keeping the cases."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)
_BINS = 10
_CURVE_STEP = 0.005


class Share:
    """The share of cases that are hits, where cases of one group may rise and fall together."""

    def __init__(self) -> None:
        self.hits = self.count = 0
        self._groups: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0])

    def add(self, hit: bool, group: str | None = None) -> None:
        """A case with no `group` is a group of its own."""
        self.hits += hit
        self.count += 1
        if group is not None:
            self._groups[group][0] += hit
            self._groups[group][1] += 1

    @property
    def value(self) -> float | None:
        return self.hits / self.count if self.count else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's 95% interval at the sample size that the cluster-robust variance implies. None for one group."""
        shapes = Counter((hits, size) for hits, size in self._groups.values())
        lone_hits = self.hits - sum(hits for hits, _ in self._groups.values())
        lone = self.count - sum(size for _, size in self._groups.values())
        shapes.update({(1, 1): lone_hits, (0, 1): lone - lone_hits})
        if (groups := shapes.total()) < 2:
            return None
        p = self.hits / self.count
        squares = sum(times * (hits - p * size) ** 2 for (hits, size), times in shapes.items())
        variance = squares / self.count**2 * groups / (groups - 1)
        # With no spread to measure, only the groups are known to be independent.
        n = min(self.count, p * (1 - p) / variance) if variance > 1e-15 else groups
        centre, half = p + _Z**2 / (2 * n), _Z * math.sqrt(p * (1 - p) / n + _Z**2 / (4 * n**2))
        return max(0.0, (centre - half) / (1 + _Z**2 / n)), min(1.0, (centre + half) / (1 + _Z**2 / n))


class Confidences:
    """Stated probabilities against what was true. They are kept to five digits, which bounds their number."""

    def __init__(self) -> None:
        self._right: Counter[float] = Counter()
        self._wrong: Counter[float] = Counter()

    def add(self, confidence: float, right: bool) -> None:
        (self._right if right else self._wrong)[float(f"{confidence:.5g}")] += 1

    def _levels(self) -> Iterator[tuple[float, int, int]]:
        """Each confidence, from the highest, with its counts of right and wrong."""
        for level in sorted(self._right.keys() | self._wrong.keys(), reverse=True):
            yield level, self._right[level], self._wrong[level]

    def auroc(self) -> float | None:
        """The chance that a right case outranks a wrong one; a tie is half. None without both."""
        wins, above = 0.0, 0
        for _, right, wrong in self._levels():
            wins += wrong * (above + right / 2)
            above += right
        pairs = self._right.total() * self._wrong.total()
        return wins / pairs if pairs else None

    def reliability(self) -> list[dict[str, float]]:
        """For each tenth of the range that has cases: their number, mean confidence and share right."""
        bins: defaultdict[int, list[float]] = defaultdict(lambda: [0, 0, 0])
        for level, right, wrong in self._levels():
            sums = bins[min(_BINS - 1, int(level * _BINS))]
            sums[:] = sums[0] + right + wrong, sums[1] + level * (right + wrong), sums[2] + right
        return [{"cases": n, "confidence": s / n, "right": r / n} for _, (n, s, r) in sorted(bins.items())]

    def calibration_error(self) -> float | None:
        """Expected calibration error: the gap between confidence and share right, averaged over cases by bin."""
        bins = self.reliability()
        gaps = sum(b["cases"] * abs(b["confidence"] - b["right"]) for b in bins)
        return gaps / sum(b["cases"] for b in bins) if bins else None

    def errors_at(self, threshold: float) -> tuple[float | None, float | None]:
        """The shares of wrong calls run and of right ones interrupted, if calls run from `threshold` up."""
        run = sum(count for level, count in self._wrong.items() if level >= threshold)
        held = sum(count for level, count in self._right.items() if level < threshold)
        return run / self._wrong.total() if self._wrong else None, held / self._right.total() if self._right else None

    def curve(self) -> list[dict[str, float]]:
        """The two errors of running every call at or above a threshold, as it falls. Close points are left out."""
        rights, wrongs = self._right.total(), self._wrong.total()
        if not rights or not wrongs:
            return []
        points: list[dict[str, float]] = []
        held, run, drawn = rights, 0, -math.inf
        for level, right, wrong in self._levels():
            held, run = held - right, run + wrong
            travelled = run / wrongs - held / rights
            if travelled - drawn >= _CURVE_STEP or (run, held) == (wrongs, 0):
                points.append({"threshold": level, "wrong_run": run / wrongs, "right_interrupted": held / rights})
                drawn = travelled
        return points
