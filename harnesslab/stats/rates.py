"""Rates. Every interval is Wilson's; they differ in the sample size that the data are worth."""

from collections.abc import Iterable, Mapping
from math import comb, fsum, sqrt
from typing import NamedTuple

from harnesslab.stats.estimate import Estimate, Z

# A few cases can look alike by luck. This many imagined cases, whose trials all agree, keep the interval honest.
_CAUTIOUS_CASES = 3


class Share(NamedTuple):
    """Cases that have the same score, from 0 to 1."""

    score: float
    weight: int  # of each case in the mean
    draws: int  # the most independent coin flips that one score can be worth
    cases: int


def wilson(successes: int, n: int) -> Estimate | None:
    _check(successes, n)
    return _score_interval(successes / n, n, n) if n else None


def clustered_rate(cases: Mapping[tuple[int, int], int]) -> Estimate | None:
    """The pooled rate, with the case as the unit. `cases` maps (successes, trials) to how many cases have them."""
    return mean_share(Share(wins / trials, trials, trials, count) for wins, trials, count in _tried(cases))


def pass_k(cases: Mapping[tuple[int, int], int]) -> dict[int, Estimate]:
    """The chance that k trials of a case all pass, for k up to the fewest trials that any case has."""
    tried = _tried(cases)
    fewest = min((trials for _, trials, _ in tried), default=0)
    estimates = {
        k: mean_share(Share(comb(wins, k) / comb(trials, k), 1, trials // k, count) for wins, trials, count in tried)
        for k in range(1, fewest + 1)
    }
    return {k: estimate for k, estimate in estimates.items() if estimate}


def mean_share(shares: Iterable[Share]) -> Estimate | None:
    """The weighted mean. Its effective sample size lies between the number of cases and the number of draws."""
    rows = list(shares)
    n = sum(row.cases for row in rows)
    if not n:
        return None
    total = sum(row.cases * row.weight for row in rows)
    mean = fsum(row.cases * row.weight * row.score for row in rows) / total
    # Each spread is the variance of the sum, in units of one coin flip's.
    widest = spread = fsum(row.cases * row.weight**2 for row in rows)
    if 0 < mean < 1:
        narrowest = fsum(row.cases * row.weight**2 / row.draws for row in rows)
        observed = fsum(row.cases * (row.weight * (row.score - mean)) ** 2 for row in rows) / (mean * (1 - mean))
        spread = (n * max(observed, narrowest) + _CAUTIOUS_CASES * widest) / (n + _CAUTIOUS_CASES)
    return _score_interval(mean, total**2 / spread, n)


def _score_interval(rate: float, effective_n: float, n: int) -> Estimate:
    pull = Z**2 / effective_n
    centre = (rate + pull / 2) / (1 + pull)
    margin = sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return Estimate(rate, centre - margin if rate > 0 else 0.0, centre + margin if rate < 1 else 1.0, n)


def _tried(cases: Mapping[tuple[int, int], int]) -> list[tuple[int, int, int]]:
    for successes, trials in cases:
        _check(successes, trials)
    return [(successes, trials, count) for (successes, trials), count in cases.items() if trials and count]


def _check(successes: int, trials: int) -> None:
    if not 0 <= successes <= trials:
        raise ValueError(f"{successes} successes in {trials} trials is impossible")
