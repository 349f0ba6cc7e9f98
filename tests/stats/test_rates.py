from collections import Counter
from dataclasses import astuple
from itertools import combinations
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats.proportion import proportion_confint

from harnesslab.stats import clustered_rate, pass_k, wilson

outcomes = st.lists(st.lists(st.booleans(), min_size=1, max_size=6), min_size=1, max_size=20)


def grouped(cases):
    return Counter((sum(trials), len(trials)) for trials in cases)


@pytest.mark.parametrize(("successes", "n"), [(0, 1), (1, 1), (0, 20), (19, 20), (75, 95), (3, 190_000)])
def test_one_trial_each_is_wilson_as_in_statsmodels(successes, n):
    expected = pytest.approx((successes / n, *proportion_confint(successes, n, method="wilson"), n))
    cases = {(1, 1): successes, (0, 1): n - successes}
    assert astuple(wilson(successes, n)) == expected
    assert astuple(clustered_rate(cases)) == expected
    assert astuple(pass_k(cases)[1]) == expected


def test_repeating_identical_trials_adds_no_certainty():
    assert astuple(clustered_rate({(5, 5): 30, (0, 5): 10})) == pytest.approx(astuple(wilson(30, 40)))
    assert astuple(clustered_rate({(5, 5): 30})) == pytest.approx(astuple(wilson(30, 30)))


def test_trials_that_vary_within_cases_narrow_the_interval_but_not_past_independence():
    assert wilson(20, 40).low < clustered_rate({(2, 4): 40}).low < wilson(80, 160).low


@settings(derandomize=True, deadline=None, max_examples=60)
@given(outcomes)
def test_rates_match_counting_by_hand(cases):
    rate, powers = clustered_rate(grouped(cases)), pass_k(grouped(cases))
    assert rate.value == pytest.approx(sum(map(sum, cases)) / sum(map(len, cases)))
    assert list(powers) == list(range(1, min(map(len, cases)) + 1))
    for k, estimate in powers.items():
        assert estimate.value == pytest.approx(mean(mean(map(all, combinations(trials, k))) for trials in cases))
    for estimate in (rate, *powers.values()):
        assert 0 <= estimate.low <= estimate.value <= estimate.high <= 1
        assert estimate.n == len(cases)


def test_no_data_is_undefined_and_impossible_data_is_an_error():
    assert wilson(0, 0) is None
    assert clustered_rate({(0, 0): 3, (1, 1): 0}) is None
    assert pass_k({}) == {}
    assert list(pass_k({(0, 0): 1, (1, 1): 0, (1, 2): 4})) == [1, 2]
    with pytest.raises(ValueError, match="impossible"):
        clustered_rate({(3, 2): 1})
