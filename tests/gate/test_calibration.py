import json
import math

import numpy as np
import pytest

from agent_tools import InputError
from agent_tools.gate.calibration import Calibration, load_calibration
from agent_tools.gate.conformal import act_threshold, cases_needed, failures_allowed, set_threshold
from agent_tools.gate.outcomes import CallOutcome, ChoiceOutcome
from agent_tools.gate.planner import Planner
from agent_tools.gate.scorer import scorer_id
from agent_tools.llm import LLM
from agent_tools.resolve.cascade import CascadeResolver
from agent_tools.resolve.encoder import EncoderResolver

SIZES = [30, 100, 300, 1000]
TRIALS = 1000


def draws(size):
    """Uniform scores, so that the true failure rate of a threshold is known exactly."""
    return np.random.default_rng(size).random((TRIALS, size)).tolist()


def assert_tight(rates, level, size):
    error = 4 * np.std(rates) / math.sqrt(len(rates))
    assert level - 1 / (size + 1) - error <= np.mean(rates) <= level + error


@pytest.mark.parametrize("size", SIZES)
def test_sets_miss_at_the_stated_rate(size):
    assert_tight([set_threshold(truths, 0.1) for truths in draws(size)], 0.1, size)


@pytest.mark.parametrize("size", SIZES)
def test_wrong_calls_run_at_the_stated_rate(size):
    assert_tight([1 - act_threshold(scores, 0.05) for scores in draws(size)], 0.05, size)


@pytest.mark.parametrize("size", SIZES)
def test_the_risk_among_all_calls_holds(size):
    """Half of the calls are wrong: those that score over 0.5."""
    thresholds = [act_threshold([s if s > 0.5 else -math.inf for s in scores], 0.05) for scores in draws(size)]
    assert_tight([1 - max(0.5, threshold) for threshold in thresholds], 0.05, size)


@pytest.mark.parametrize("size", SIZES)
def test_with_confidence_the_bound_holds_for_nearly_every_calibration_set(size):
    sets, most = draws(size), 0.1 + 3 * math.sqrt(0.09 / TRIALS)
    assert np.mean([set_threshold(truths, 0.1, 0.9) > 0.1 for truths in sets]) <= most
    assert np.mean([1 - act_threshold(scores, 0.1, 0.9) > 0.1 for scores in sets]) <= most


@pytest.mark.parametrize("size", [30, 100, 1000, 50_000])
def test_the_beta_correction_is_the_tightest_that_holds(size):
    beta = pytest.importorskip("scipy.stats").beta
    allowed = failures_allowed(size, 0.1, 0.95)
    assert beta.ppf(0.95, allowed + 1, size - allowed) <= 0.1 < beta.ppf(0.95, allowed + 2, size - allowed - 1)


def test_tied_scores_fail_on_the_safe_side():
    assert act_threshold([0.9] * 40, 0.05) > 0.9
    assert set_threshold([0.3] * 40, 0.05) == 0.3


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("level", [0.05, 0.1, 0.25])
def test_the_quantile_agrees_with_mapie(size, level):
    regression = pytest.importorskip("mapie.regression")
    from sklearn.dummy import DummyRegressor

    scores, features = np.random.default_rng(size).random(size), np.zeros((size, 1))
    zero = DummyRegressor(strategy="constant", constant=0).fit(features, scores)
    mapie = regression.SplitConformalRegressor(zero, confidence_level=1 - level, prefit=True)
    quantile = mapie.conformalize(features, scores).predict_interval(features[:1])[1][0, 1, 0]
    assert 1 - set_threshold((1 - scores).tolist(), level) == pytest.approx(quantile)
    assert act_threshold(scores.tolist(), level) == pytest.approx(quantile)


@pytest.mark.parametrize(("rate", "confidence", "needed"), [(0.05, None, 19), (0.1, None, 9), (0.05, 0.95, 59)])
def test_too_few_cases_says_how_many_are_needed(rate, confidence, needed):
    assert cases_needed(rate, confidence) == needed
    assert failures_allowed(needed, rate, confidence) == 0
    with pytest.raises(InputError, match=f"needs {needed}, and there are {needed - 1}"):
        failures_allowed(needed - 1, rate, confidence)


def calls(tier="high", wrong=39, **fields):
    scores = [(0.5 + n / 100, False) for n in range(wrong)] + [(0.95, True)] * 30 + [(0.6, True)] * 10
    return [CallOutcome(tier=tier, confidence=score, right=right, **fields) for score, right in scores]


def test_each_tier_is_fitted_on_its_own_calls_and_the_report_gives_the_cost():
    fitted = Calibration.fit([*calls(), *calls("low", 19), *calls("always_ask")], "s")
    assert fitted.thresholds == pytest.approx({"high": 0.87, "low": 0.64})
    report = fitted.report()
    assert "at most 5% of wrong calls run unasked" in report
    assert "10 of 40 (25%) right calls are interrupted" in report
    assert "31 of 79 (39%) questions go, and 1 of 39 (3%) wrong calls run" in report
    assert "no guarantee: medium, choices" in report


def test_held_calls_do_not_count_towards_the_cases_needed():
    with pytest.raises(InputError, match=r"wrong calls at the high tier .* needs 19, and there are 5"):
        Calibration.fit([*calls(wrong=5), *calls(held=True)], "s")


def test_few_wrong_calls_can_bound_the_risk_among_all_calls_but_no_threshold_is_below_a_half():
    assert Calibration.fit(calls(wrong=1), "s", among="all").thresholds == {"high": 0.5}


def test_a_plan_counts_once_by_its_worst_step():
    truths = [(str(n), p) for n in range(9) for p in (0.9, 0.3 + n / 100)]
    steps = [ChoiceOutcome(probabilities=[p, 1 - p], truth=p, plan=plan) for plan, p in truths]
    fitted = Calibration.fit(steps, "s")
    assert (fitted.choice_threshold(False), fitted.choices.plans, fitted.choices.asked) == (0.3, 9, 9)
    with pytest.raises(InputError, match="fitted without prior_logprobs"):
        fitted.choice_threshold(True)
    with pytest.raises(InputError, match="too few plans"):
        Calibration.fit(steps[2:], "s")


@pytest.mark.parametrize("levels", [{"risks": {"high": 5}}, {"risks": {"hi": 0.1}}, {"miss": 0}, {"confidence": 1}])
def test_levels_that_make_no_sense_are_refused(levels):
    with pytest.raises(InputError, match=r"^(risk|miss|confidence): "):
        Calibration.fit(calls(), "s", **levels)


def test_the_file_is_small_and_reads_back_whatever_its_line_ends(tmp_path):
    fitted, path = Calibration.fit(calls(), "s"), tmp_path / "calibration.json"
    fitted.save(path)
    assert path.stat().st_size < 500
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_calibration(path, "s") == fitted


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"scorer": "other"}, "fitted to scorer other, but this gate's is s"),
        ({"format_version": 2}, "has format version 2"),
        ({"tiers": {}}, "not a file that `refgate calibrate` wrote"),
        ({"tiers": {"high": {}}}, "tiers.high.threshold"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(tmp_path, change, message):
    path = tmp_path / "calibration.json"
    path.write_text(json.dumps(Calibration.fit(calls(), "s").model_dump() | change))
    with pytest.raises(InputError, match=f"calibration.json: {message}"):
        load_calibration(path, "s")


def test_the_scorer_changes_with_what_changes_scores():
    class Silent(LLM):
        def send(self, questions, inquiry):
            raise NotImplementedError

    planners = [
        Planner(),
        Planner(use_scene=False),
        *(Planner(llm=Silent(name)) for name in "ab"),
        *(Planner(resolver=CascadeResolver(Silent(name))) for name in "ab"),
    ]
    ids = [scorer_id(EncoderResolver(), planner) for planner in planners]
    assert len(set(ids)) == len(ids)
    assert ids[0] == scorer_id(EncoderResolver(), Planner(resolver=EncoderResolver(threads=1)))
