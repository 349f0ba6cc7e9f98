"""What a few scores of the same cases say about the next one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, fsum, sqrt
from statistics import NormalDist, fmean, stdev

from harnesslab.stats.estimate import Z

_POWER = 0.8


@dataclass(frozen=True)
class Scores:
    n: int
    mean: float
    sd: float | None
    spread: float
    noise: float | None
    """The SD to plan with. A few scores can agree by luck, so it is no less than the cases' own flips imply."""


def summarise(scores: Sequence[float], cases: Mapping[tuple[int, int], int]) -> Scores | None:
    """`cases` maps (passes, scored repeats) to how many cases have them."""
    if not scores:
        return None
    sd = stdev(scores) if len(scores) > 1 else None
    noise = None if sd is None else max(sd, _implied_sd(cases))
    return Scores(len(scores), fmean(scores), sd, max(scores) - min(scores), noise)


def _implied_sd(cases: Mapping[tuple[int, int], int]) -> float:
    repeated = [(wins * (n - wins) / (n * (n - 1)), count) for (wins, n), count in cases.items() if n > 1]
    if not repeated:
        return 0.0
    within = fsum(variance * count for variance, count in repeated) / sum(count for _, count in repeated)
    return sqrt(within / sum(count for (_, n), count in cases.items() if n))


def repeats_needed(sd: float, difference: float) -> int:
    """Of each of two agents, for a two-sided 5% test to find that difference four times in five."""
    return max(1, ceil(2 * ((Z + NormalDist().inv_cdf(_POWER)) * sd / difference) ** 2))


def flip_chance(ahead: Scores, behind: Scores) -> float | None:
    """That one new repeat of each reverses their order, allowing for the error in both means."""
    if ahead.noise is None or behind.noise is None:
        return None
    sd = sqrt(ahead.noise**2 * (1 + 1 / ahead.n) + behind.noise**2 * (1 + 1 / behind.n))
    return NormalDist().cdf((behind.mean - ahead.mean) / sd) if sd else 0.0
