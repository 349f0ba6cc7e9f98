"""What a random sample within strata says about the finite run that it was drawn from."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from harnesslab.stats.coefficient import coefficient
from harnesslab.stats.confusion import Confusion, kappa_of
from harnesslab.stats.estimate import Estimate

_LEAST_IN_A_STRATUM = 2
_PLANNING_ERROR_RATE = 0.2
_DRAWS = 4_000


class Stratum(NamedTuple):
    """Hand-picked cases are a stratum that is known in full, so they are never extrapolated."""

    size: int
    known: int
    hits: int


def allocate(sizes: Sequence[int], wanted: int) -> list[int]:
    """In proportion to size, with at least two from each. A larger sample holds every smaller one."""
    counts = [min(size, _LEAST_IN_A_STRATUM) for size in sizes]
    for _ in range(min(wanted, sum(sizes)) - sum(counts)):
        open_strata = (index for index, size in enumerate(sizes) if counts[index] < size)
        counts[max(open_strata, key=lambda index: sizes[index] / (counts[index] + 0.5))] += 1
    return counts


def bounds(strata: Sequence[Stratum]) -> tuple[float, float]:
    """What is certain: every unknown case may go either way."""
    size, known, hits = (sum(column) for column in zip(*strata, strict=True))
    return hits / size, (hits + size - known) / size


def stratified_rate(strata: Sequence[Stratum]) -> Estimate | None:
    """The interval is a Jeffreys beta-binomial over the unknown cases. None while a stratum has no sample."""
    import numpy as np

    strata = [stratum for stratum in strata if stratum.size]
    if not strata or not all(stratum.known for stratum in strata):
        return None
    size, known, hits = (sum(column) for column in zip(*strata, strict=True))
    value = sum(stratum.size * stratum.hits / stratum.known for stratum in strata) / size
    length = size - known + 1
    padded = 1 << (length - 1).bit_length()  # a length with a large prime factor is many times slower
    spectrum = np.prod([np.fft.rfft(_unknown_hits(stratum), padded) for stratum in strata], axis=0)
    cumulative = np.cumsum(np.fft.irfft(spectrum, padded)[:length]) if length > 1 else np.ones(1)
    low, high = ((hits + int(np.argmax(cumulative >= tail))) / size for tail in (0.025, 0.975))
    return Estimate(value, min(low, value), max(high, value), known)


def expected_margin(sizes: Sequence[int], wanted: int) -> float:
    """Half the interval's width, should the evaluator be wrong on one case in five."""
    counts = zip(sizes, allocate(sizes, wanted), strict=True)
    planned = stratified_rate([Stratum(size, n, round(n * _PLANNING_ERROR_RATE)) for size, n in counts])
    return (planned.high - planned.low) / 2 if planned else 0.5


def weighted_kappa(tables: Sequence[tuple[Confusion, float]]) -> Estimate | None:
    """Each stratum's table comes with the number of cases that one of its sampled cases stands for."""
    cases = [
        ([weight * (cell == filled) for cell in range(4)], count)
        for table, weight in tables
        for filled, count in enumerate(table.cells)
        if count
    ]
    if not cases:
        return None
    usual = sum(table.total * weight for table, weight in tables) / sum(table.total for table, _ in tables)
    return coefficient(kappa_of, cases, [[usual * (cell == filled) for cell in range(4)] for filled in range(4)])


def stratified_difference(strata: Sequence[tuple[int, int, int, int]]) -> Estimate | None:
    """The share where only A holds, less the share where only B does. A stratum is (size, known, only A, only B)."""
    import numpy as np

    strata = [stratum for stratum in strata if stratum[0]]
    if not strata or not all(known for _, known, _, _ in strata):
        return None
    random, totals = np.random.default_rng(0), np.zeros(_DRAWS)
    for size, known, only_a, only_b in strata:
        chances = random.dirichlet(np.array([only_a, only_b, known - only_a - only_b]) + 0.5, _DRAWS)
        unknown = random.multinomial(size - known, chances)
        totals += only_a - only_b + unknown[:, 0] - unknown[:, 1]
    population = sum(stratum[0] for stratum in strata)
    value = sum(size * (only_a - only_b) / known for size, known, only_a, only_b in strata) / population
    low, high = (float(end) for end in np.quantile(totals / population, [0.025, 0.975]))
    return Estimate(value, min(low, value), max(high, value), sum(stratum[1] for stratum in strata))


def _unknown_hits(stratum: Stratum) -> Any:
    """The chance of each number of hits among the cases that were not sampled."""
    import numpy as np

    unknown, a, b = stratum.size - stratum.known, stratum.hits + 0.5, stratum.known - stratum.hits + 0.5
    k = np.arange(unknown)
    logs = np.concatenate([[0], np.cumsum(np.log((unknown - k) * (k + a) / ((k + 1) * (unknown - k - 1 + b))))])
    chances = np.exp(logs - logs.max())
    return chances / chances.sum()
