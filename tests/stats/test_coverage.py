"""How often the 95% intervals hold a planted truth. Run with -s to see the figures."""

from collections import Counter
from math import prod

import numpy as np
import pytest

from harnesslab.stats import Confusion, agreement, clustered_rate, kappa_interval, pass_k

SAMPLES = 400


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def assert_covers(name, estimates, truth):
    coverage = np.mean([estimate.low <= truth <= estimate.high for estimate in estimates if estimate])
    print(f"coverage {name} {coverage:.3f}")
    assert 0.92 <= coverage < 1


@pytest.mark.parametrize("n", [20, 100])
@pytest.mark.parametrize(("a", "b"), [(0.1, 0.1), (1, 1), (1.9, 0.1), (19, 1)])
def test_rates_when_cases_differ_in_difficulty(rng, n, a, b):
    trials = rng.integers(3, 6, (SAMPLES, n))
    wins = rng.binomial(trials, rng.beta(a, b, trials.shape))
    samples = [Counter(map(tuple, cases)) for cases in np.dstack([wins, trials]).tolist()]
    assert_covers("rate", map(clustered_rate, samples), a / (a + b))
    assert_covers("pass^3", (pass_k(cases)[3] for cases in samples), prod((a + i) / (a + b + i) for i in range(3)))


@pytest.mark.parametrize(("n", "trials"), [(20, 1), (100, 1), (50, 4)])
@pytest.mark.parametrize("cells", [(62, 13, 5, 15), (48, 2, 2, 48), (90, 3, 3, 4)])
def test_kappa_when_errors_cluster_by_case(rng, n, trials, cells):
    tables = rng.multinomial(trials, rng.dirichlet(np.array(cells) / sum(cells), (SAMPLES, n))).tolist()
    estimates = (kappa_interval(Counter(Confusion(*case) for case in cases)) for cases in tables)
    assert_covers("kappa", estimates, Confusion(*cells).kappa)


@pytest.mark.parametrize("n", [20, 100])
@pytest.mark.parametrize("passing", [0.6, 0.9])
def test_agreement_with_two_to_four_labels_an_item(rng, n, passing):
    habits, mix = np.array([[0.88, 0.08, 0.04], [0.08, 0.88, 0.04]]), np.array([passing, 1 - passing])
    votes = rng.multinomial(rng.integers(2, 5, (SAMPLES, n)), habits[rng.choice(2, (SAMPLES, n), p=mix)]).tolist()
    results = [agreement(Counter(map(tuple, items))) for items in votes]
    raw, chance = mix @ (habits**2).sum(axis=1), ((mix @ habits) ** 2).sum()
    kappa, gwet_chance = (raw - chance) / (1 - chance), (1 - chance) / 2
    truths = {"raw": raw, "fleiss": kappa, "alpha": kappa, "ac1": (raw - gwet_chance) / (1 - gwet_chance)}
    for name, truth in truths.items():
        assert_covers(name, (getattr(result, name) for result in results), truth)
