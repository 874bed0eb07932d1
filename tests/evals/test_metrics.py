"""Each statistic, against values worked out by hand or by another method."""

import random

import numpy as np
import pytest
from pytest import approx

from agent_tools.evals.metrics import Confidences, Share


def share(cases):
    found = Share()
    for hit, group in cases:
        found.add(hit, group)
    return found


def confidences(right, wrong):
    found = Confidences()
    for value, truth in [*((v, True) for v in right), *((v, False) for v in wrong)]:
        found.add(value, truth)
    return found


def test_independent_cases_get_wilsons_interval():
    # Newcombe (1998), 81 of 263. Ours takes the variance over n - 1, which moves the fourth decimal.
    found = share((n < 81, None) for n in range(263))
    assert found.value == 81 / 263
    assert found.interval == approx((0.2553, 0.3662), abs=2e-4)


def test_cases_that_fall_together_count_as_one():
    # Four groups of 25, two all right: the variance is 4/3 * 4 * 12.5^2 / 100^2 = 1/12, so n is 3.
    # Wilson at p = 1/2 has the half-width z / (2 sqrt(n + z^2)) = 0.37467.
    assert share((n < 50, str(n // 25)) for n in range(100)).interval == approx((0.12533, 0.87467), abs=1e-5)


def test_uneven_groups_and_lone_cases_share_one_variance():
    # Groups of 3/3, 1/4 and 1/1 and a lone 0/1, so p = 5/9. The residuals are 12/9, -11/9, 4/9 and -5/9, and the
    # variance is 4/3 * 306/81 / 81 = 0.062186, so n is 3.9706. The ends are the roots of n (p - x)^2 = z^2 x (1 - x).
    cases = [*[(True, "a")] * 3, (True, "b"), *[(False, "b")] * 3, (True, "c"), (False, None)]
    n, p, z = 3.9706, 5 / 9, 1.959964
    assert share(cases).interval == approx(sorted(np.roots([n + z**2, -2 * n * p - z**2, n * p**2])), abs=1e-5)


def test_a_perfect_score_is_not_certain():
    # Wilson's lower end for 10 of 10 is 10 / (10 + z^2).
    assert share((True, str(n % 10)) for n in range(50)).interval == approx((0.72247, 1), abs=1e-5)


@pytest.mark.parametrize("cases", [[], [(True, None)], [(True, "a"), (False, "a")]])
def test_one_group_has_no_interval(cases):
    assert share(cases).interval is None


def test_auroc_is_the_share_of_pairs_in_order():
    assert confidences([0.9, 0.5, 0.3], [0.5, 0.1]).auroc() == 4.5 / 6
    assert confidences([0.9], []).auroc() is None
    draw = random.Random(0)
    right, wrong = ([round(draw.random() ** power, 2) for _ in range(60)] for power in (0.5, 2))
    assert confidences(right, wrong).auroc() == approx(sum((r > w) + (r == w) / 2 for r in right for w in wrong) / 3600)


def test_tiny_confidences_keep_their_order():
    assert confidences([2e-9], [1e-9]).auroc() == 1


def test_calibration_error_weighs_bins_by_their_cases():
    found = confidences([1.0, 0.92, 0.25], [0.93, 0.21])
    assert found.reliability() == [
        approx({"cases": 2, "confidence": 0.23, "right": 1 / 2}),
        approx({"cases": 3, "confidence": 0.95, "right": 2 / 3}),
    ]
    assert found.calibration_error() == approx((2 * 0.27 + 0.85) / 5)


def test_the_curve_has_both_errors_at_each_threshold():
    points = [tuple(point.values()) for point in confidences([0.9, 0.4], [0.6, 0.1]).curve()]
    assert points == [(0.9, 0, 0.5), (0.6, 0.5, 0.5), (0.4, 0.5, 0), (0.1, 1, 0)]


def test_a_call_at_the_threshold_runs():
    assert confidences([0.9, 0.5, 0.4, 0.1], [0.5, 0.2, 0.1]).errors_at(0.5) == (1 / 3, 2 / 4)
    assert confidences([0.9], []).errors_at(0.5) == (None, 0)


def test_the_curve_does_not_grow_with_the_cases():
    curve = confidences([n / 5000 for n in range(5000)], [n / 7001 for n in range(5000)]).curve()
    assert len(curve) <= 402
    assert (curve[-1]["wrong_run"], curve[-1]["right_interrupted"]) == (1, 0)
