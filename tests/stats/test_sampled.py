from itertools import pairwise, product

import pytest
from scipy.stats import betabinom, hypergeom
from sklearn.metrics import cohen_kappa_score

from harnesslab.stats import Confusion
from harnesslab.stats.sampled import Stratum, allocate, bounds, stratified_difference, stratified_rate, weighted_kappa

# LiveMCPBench's default judge against its authors' labels: people pass 62 of its 75 passes and 5 of its 20 failures.
STRATA = [(75, 62), (20, 5)]
TRUTH = 67 / 95


def every_sample(strata, wanted, known=()):
    counts = allocate([size for size, _ in strata], wanted)
    for hits in product(*(range(n + 1) for n in counts)):
        chance = 1.0
        for (size, passes), n, k in zip(strata, counts, hits, strict=True):
            chance *= hypergeom.pmf(k, size, passes, n)
        if chance:
            sampled = [Stratum(size, n, k) for (size, _), n, k in zip(strata, counts, hits, strict=True)]
            yield chance, stratified_rate([*sampled, *known])


@pytest.mark.parametrize(("labels", "widest"), [(20, 0.30), (40, 0.20), (60, 0.13)])
def test_coverage_and_width_by_exact_enumeration(labels, widest):
    samples = list(every_sample(STRATA, labels))
    coverage = sum(chance for chance, one in samples if one.low - 1e-9 <= TRUTH <= one.high + 1e-9)
    width = sum(chance * (one.high - one.low) for chance, one in samples)
    print(f"{labels} labels: coverage {coverage:.3f}, mean width {width:.3f}")
    assert sum(chance * one.value for chance, one in samples) == pytest.approx(TRUTH)
    assert coverage >= 0.93
    assert width <= widest


def test_a_full_audit_is_a_point():
    ((_, only),) = every_sample(STRATA, 95)
    assert (only.value, only.low, only.high, only.n) == pytest.approx((TRUTH, TRUTH, TRUTH, 95))


def test_picked_cases_leave_the_estimate_unbiased():
    picked = Stratum(size=19, known=19, hits=8)  # 15 passes of which people pass 5, and 4 failures of which they pass 3
    samples = every_sample([(60, 57), (16, 2)], 19, [picked])
    assert sum(chance * one.value for chance, one in samples) == pytest.approx(TRUTH)


def test_one_stratum_matches_scipy_at_any_size():
    for size, known, hits in [(50, 10, 7), (190_000, 400, 311), (30, 5, 0)]:
        found = stratified_rate([Stratum(size, known, hits)])
        ends = betabinom(size - known, hits + 0.5, known - hits + 0.5).ppf([0.025, 0.975])
        assert [found.low * size, found.high * size] == pytest.approx([hits + end for end in ends])


def test_a_stratum_without_a_sample_gives_bounds_only():
    strata = [Stratum(8, 4, 3), Stratum(2, 0, 0)]
    assert stratified_rate(strata) is None
    assert bounds(strata) == (0.3, 0.9)


def test_a_larger_allocation_holds_the_smaller():
    steps = [allocate([75, 20, 1, 0], n) for n in range(100)]
    assert all(a <= b for before, after in pairwise(steps) for a, b in zip(before, after, strict=True))
    assert (steps[0], steps[-1], sum(steps[40])) == ([2, 2, 1, 0], [75, 20, 1, 0], 40)


def test_weighted_kappa_matches_scikit_learn():
    found = weighted_kappa([(Confusion(12, 3, 0, 0), 5.0), (Confusion(0, 0, 2, 8), 2.0)])
    assert found.value == pytest.approx(cohen_kappa_score([1, 1, 0, 0], [1, 0, 1, 0], sample_weight=[60, 15, 4, 16]))


def test_a_difference_is_weighted_and_a_point_once_all_is_known():
    whole = stratified_difference([(80, 80, 8, 2), (20, 20, 0, 1)])
    assert (whole.value, whole.low, whole.high) == pytest.approx((0.05, 0.05, 0.05))
    part = stratified_difference([(80, 20, 2, 0), (20, 10, 0, 1)])
    assert part.low < 0 < part.value == pytest.approx(0.06)
