"""One interval for every chance-corrected coefficient: the delta method, with the case as the unit."""

from collections.abc import Callable, Sequence
from math import asin, fsum, pi, sin, sqrt

from harnesslab.stats.estimate import Estimate, Z

Tally = Sequence[float]  # what one case adds to the sums that a coefficient is computed from
Formula = Callable[[Tally], float | None]

# Perfect agreement shows no variance. This many imagined cases, spread over the outcomes, give the interval its width.
_IMAGINED_CASES = 2
_STEP = 1e-4


def coefficient(formula: Formula, cases: Sequence[tuple[Tally, int]], outcomes: Sequence[Tally]) -> Estimate | None:
    """`cases` pairs a tally with how many cases have it. The imagined `outcomes` affect the interval alone."""
    value = formula(_sums(cases))
    if value is None:
        return None
    n = sum(count for _, count in cases)
    if n < 2:
        return Estimate(value, -1.0, 1.0, n)
    smoothed = [*cases, *((outcome, _IMAGINED_CASES / len(outcomes)) for outcome in outcomes)]
    sums = _sums(smoothed)
    centre = formula(sums)
    assert centre is not None  # more cases never make a defined coefficient undefined
    terms = []
    for tally, count in smoothed:
        nudged = formula([total + _STEP * part for total, part in zip(sums, tally, strict=True)])
        assert nudged is not None
        terms.append(count * ((nudged - centre) / _STEP) ** 2)
    variance = fsum(terms)  # exact, so the order in which the database lists cases changes no digit
    # The arcsine scale evens out the variance, which shrinks as a coefficient nears 1.
    angle = asin(centre)
    margin = Z * sqrt(variance * n / (n - 1) / (1 - centre**2))
    low, high = sin(max(angle - margin, -pi / 2)), sin(min(angle + margin, pi / 2))
    return Estimate(value, min(low, value), max(high, value), n)


def beyond_chance(disagreement: float, by_chance: float) -> float | None:
    return 1 - disagreement / by_chance if by_chance else None


def _sums(cases: Sequence[tuple[Tally, float]]) -> list[float]:
    return [fsum(column) for column in zip(*([part * count for part in tally] for tally, count in cases), strict=True)]
