"""The difference between two runs on the cases that both scored."""

from collections.abc import Mapping
from math import exp, fsum, lgamma, log, sqrt

from harnesslab.stats.estimate import Estimate, Z
from harnesslab.stats.resampling import percentiles, resampled_means

_RESAMPLES = 10_000


def mcnemar(only_a: int, only_b: int) -> float:
    """The exact two-sided p-value."""
    n = only_a + only_b
    whole = lgamma(n + 1) - n * log(2)
    return min(1.0, 2 * fsum(exp(whole - lgamma(k + 1) - lgamma(n - k + 1)) for k in range(min(only_a, only_b) + 1)))


def paired_difference(only_a: int, only_b: int, n: int) -> Estimate:
    """A minus B with one trial each, and Bonett and Price's interval."""
    a, b = (only_a + 1) / (n + 2), (only_b + 1) / (n + 2)
    margin = Z * sqrt((a + b - (a - b) ** 2) / (n + 2))
    return Estimate((only_a - only_b) / n, max(-1.0, a - b - margin), min(1.0, a - b + margin), n)


def paired_bootstrap(differences: Mapping[float, int]) -> tuple[Estimate, float]:
    """The mean difference and its two-sided p-value. `differences` counts the cases that have each one."""
    n = sum(differences.values())
    value = fsum(difference * count for difference, count in differences.items()) / n
    rows = [((difference,), count) for difference, count in differences.items()]
    if len(rows) == 1:  # cases that are all alike would give an interval of no width
        rows += [((-1.0,), 1), ((1.0,), 1)]
    means = resampled_means(rows, _RESAMPLES)[0].round(12)
    beyond = int(min((means <= 0).sum(), (means >= 0).sum()))
    # A few differing cases cannot be stronger evidence than all of them pointing the same way.
    least = mcnemar(n - differences.get(0, 0), 0)
    return Estimate(value, *percentiles(means), n), max(least, min(1.0, 2 * (beyond + 1) / (_RESAMPLES + 1)))
