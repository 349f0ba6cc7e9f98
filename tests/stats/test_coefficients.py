from collections import Counter

import krippendorff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import cohens_kappa, fleiss_kappa

from harnesslab.stats import Confusion, agreement, kappa_interval

quick = settings(derandomize=True, deadline=None, max_examples=60)
counts = st.integers(0, 5)


def one_trial_each(*cells):
    return {Confusion(*row): count for row, count in zip(np.eye(4, dtype=int).tolist(), cells, strict=True)}


def is_ordered(estimate):
    return -1 <= estimate.low <= estimate.value <= estimate.high <= 1 and estimate.low < estimate.high


@quick
@given(st.lists(st.tuples(counts, counts, counts, counts), min_size=1, max_size=5))
def test_kappa_matches_scikit_learn(cases):
    pooled = Confusion(*np.sum(cases, axis=0).tolist())
    estimate = kappa_interval(Counter(Confusion(*case) for case in cases))
    if pooled.total in (pooled.true_positives, pooled.true_negatives):
        assert estimate is pooled.kappa is None
        return
    evaluator, people = np.repeat([1, 1, 0, 0], pooled.cells), np.repeat([1, 0, 1, 0], pooled.cells)
    assert estimate.value == pooled.kappa == pytest.approx(cohen_kappa_score(evaluator, people))
    assert pooled.disagreements == sum(evaluator != people)
    assert is_ordered(estimate)


def test_a_large_sample_has_the_textbook_kappa_interval():
    estimate, reference = (
        kappa_interval(one_trial_each(6200, 1300, 500, 1500)),
        cohens_kappa([[6200, 1300], [500, 1500]]),
    )
    assert (estimate.low, estimate.high) == pytest.approx((reference.kappa_low, reference.kappa_upp), abs=5e-4)


def test_repeating_identical_trials_does_not_narrow_kappa():
    single = one_trial_each(62, 13, 5, 15)
    repeated = {Confusion(*(4 * cell for cell in table.cells)): count for table, count in single.items()}
    assert vars(kappa_interval(repeated)) == pytest.approx(vars(kappa_interval(single)))


def test_perfect_agreement_on_few_cases_is_not_certain():
    few, many = kappa_interval(one_trial_each(5, 0, 0, 5)), kappa_interval(one_trial_each(95_000, 0, 0, 95_000))
    assert few.value == few.high == 1
    assert few.low < 0.6
    assert 0.999 < many.low < 1


@quick
@given(st.lists(st.tuples(counts, counts, counts), max_size=12))
def test_alpha_matches_krippendorff_with_unequal_numbers_of_labels(items):
    items = [*items, (1, 1, 0), (0, 0, 1)]
    result = agreement(Counter(items))
    expected = krippendorff.alpha(value_counts=np.array(items), level_of_measurement="nominal")
    assert result.alpha.value == pytest.approx(expected, abs=1e-9)
    assert result.items == sum(sum(item) >= 2 for item in items)
    assert all(map(is_ordered, (result.raw, result.fleiss, result.alpha, result.ac1)))


@quick
@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3), max_size=20))
def test_fleiss_matches_statsmodels(labels):
    items = [(2, 1, 0), *((item.count(0), item.count(1), item.count(2)) for item in labels)]
    assert agreement(Counter(items)).fleiss.value == pytest.approx(fleiss_kappa(items), abs=1e-9)


def test_ac1_stays_high_where_fleiss_collapses():
    result = agreement({(2, 0, 0): 90, (1, 1, 0): 10})
    assert result.raw.value == pytest.approx(0.9)
    assert result.fleiss.value == pytest.approx((0.9 - 0.905) / 0.095)
    assert result.ac1.value == pytest.approx((0.9 - 0.095) / 0.905)


def test_items_weigh_the_same_however_many_labels_they_have():
    result = agreement({(4, 0, 0): 1, (0, 1, 1): 1})  # mean shares 1/2, 1/4, 1/4
    assert result.raw.value == 0.5
    assert result.fleiss.value == pytest.approx((1 / 2 - 3 / 8) / (1 - 3 / 8))
    assert result.ac1.value == pytest.approx((1 / 2 - 5 / 16) / (1 - 5 / 16))


def test_undefined_figures_are_none():
    assert kappa_interval({}) is None
    assert agreement({(1, 0, 0): 9, (2, 1, 0): 0}) is None
    result = agreement({(3, 0, 0): 7, (2, 0, 0): 1})
    assert (result.raw.value, result.fleiss, result.alpha, result.ac1) == (1, None, None, None)
