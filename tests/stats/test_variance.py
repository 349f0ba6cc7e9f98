from collections import Counter

import numpy as np
import pytest
from scipy.stats import bootstrap
from statsmodels.stats.contingency_tables import mcnemar as reference_mcnemar
from statsmodels.stats.power import NormalIndPower

from harnesslab.stats.components import CaseSums, split_variance
from harnesslab.stats.paired import mcnemar, paired_bootstrap, paired_difference
from harnesslab.stats.repeats import Scores, flip_chance, repeats_needed, summarise


@pytest.mark.parametrize("flips", [(0, 0), (0, 6), (7, 2), (5, 5), (9_000, 9_300)])
def test_mcnemar(flips):
    assert mcnemar(*flips) == pytest.approx(reference_mcnemar([[1, flips[0]], [flips[1], 1]]).pvalue)


def test_the_paired_interval_holds_the_truth():
    draws = np.random.default_rng(1).multinomial(40, [0.15, 0.05, 0.8], 2_000)
    found = [paired_difference(a, b, 40) for a, b, _ in draws]
    assert 0.93 < np.mean([one.low <= 0.1 <= one.high for one in found]) < 0.99


def test_the_bootstrap_agrees_with_scipy_and_is_seeded():
    generator = np.random.default_rng(2)
    differences = (generator.binomial(4, 0.55, 300) - generator.binomial(4, 0.5, 300)) / 4
    ours, p = paired_bootstrap(Counter(differences))
    theirs = bootstrap((differences,), np.mean, method="percentile", rng=3)
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs.confidence_interval), abs=0.004)
    assert p == pytest.approx(2 * (theirs.bootstrap_distribution <= 0).mean(), abs=0.02)
    assert (ours, p) == paired_bootstrap(Counter(differences[::-1]))


def test_three_cases_prove_nothing():
    assert paired_bootstrap({0.5: 2, 1.0: 1})[1] == pytest.approx(0.25)


def sums_of(verdicts):
    _, r, j = verdicts.shape
    shares = verdicts.mean(2)
    return Counter(CaseSums(r, p.sum(), p @ p, r / j, r, p @ (1 - p) * j / (j - 1)) for p in shares)


def planted(generator, cases):
    succeeded = generator.random((cases, 3)) < generator.choice([0.2, 0.8], (cases, 1))
    return succeeded[..., None] ^ (generator.random((cases, 3, 4)) < 0.1)


def test_planted_variances_are_recovered():
    generator = np.random.default_rng(4)
    splits = [split_variance(sums_of(planted(generator, 100))) for _ in range(200)]
    for name, truth in {"judge": 0.09, "agent": 0.16 * 0.64, "case": 0.09 * 0.64}.items():
        held = np.mean([split[name].low < truth < split[name].high for split in splits])
        print(f"{name}: {held:.1%}")
        assert np.mean([split[name].value for split in splits]) == pytest.approx(truth, abs=0.003)
        assert 0.9 <= held <= 0.99


def test_the_split_equals_the_nested_anova():
    verdicts = planted(np.random.default_rng(4), 50)
    found = split_variance(sums_of(verdicts))
    within = verdicts.var(2, ddof=1).mean()
    run = 4 * verdicts.mean(2).var(1, ddof=1).mean()
    case = 12 * verdicts.mean((1, 2)).var(ddof=1)
    assert [part.value for part in found.values()] == pytest.approx([within, (run - within) / 4, (case - run) / 12])


@pytest.mark.parametrize("difference", [0.01, 0.05, 0.1])
def test_repeats_needed(difference):
    theirs = NormalIndPower().solve_power(difference / 0.063, alpha=0.05, power=0.8)
    assert repeats_needed(0.063, difference) == np.ceil(theirs)


def test_flip_chance_matches_a_simulation():
    a, b = np.random.default_rng(5).normal([[0.7], [0.65]], [[0.04], [0.03]], (2, 100_000))
    assert flip_chance(summarise([*a[:500]], {}), summarise([*b[:500]], {})) == pytest.approx((b > a).mean(), abs=0.03)
    assert flip_chance(Scores(1, 0.7, None, 0, None), summarise([*b[:5]], {})) is None


def test_equal_scores_with_flipped_cases_still_have_noise():
    found = summarise([0.5, 0.5], {(1, 2): 8})
    assert (found.sd, found.noise) == (0, 0.25)
