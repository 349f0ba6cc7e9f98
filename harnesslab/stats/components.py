"""Splits a verdict's variance among judge, agent and case. With complete data these are the nested ANOVA's figures."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from harnesslab.stats.estimate import Estimate
from harnesslab.stats.resampling import percentiles, resampled_means

_RESAMPLES = 1_000


class CaseSums(NamedTuple):
    """Sums over a case's trajectories, each with m scored judgements of which a share p pass."""

    trajectories: int
    shares: float
    squares: float
    inverse_judgements: float
    rejudged: int
    """Those with m > 1."""
    judge_variances: float
    """Of p (1 - p) m / (m - 1), over those."""


def split_variance(cases: Mapping[CaseSums, int]) -> dict[str, Estimate]:
    """Parts that the data cannot separate come as their sum: `agent_and_judge`, or `case_and_agent`."""
    import numpy as np

    rows = [(_moments(sums), count) for sums, count in cases.items() if sums.trajectories]
    n = sum(count for _, count in rows)
    if n < 2:
        return {}
    means = np.average([moments for moments, _ in rows], axis=0, weights=[count for _, count in rows])
    rerun, rejudged = (any(sums[i] > least for sums in cases) for i, least in ((0, 1), (4, 0)))
    with np.errstate(divide="ignore", invalid="ignore"):  # a resample may hold no repeated case
        drawn = _parts(resampled_means(rows, _RESAMPLES), n, rerun, rejudged)
    return {
        name: Estimate(round(float(value), 12) + 0.0, *percentiles(drawn[name].round(12) + 0.0), n)
        for name, value in _parts(means, n, rerun, rejudged).items()
    }


def _moments(sums: CaseSums) -> tuple[float, ...]:
    r = sums.trajectories
    mean, inverse = sums.shares / r, sums.inverse_judgements / r
    between = (sums.squares - r * mean**2) / (r - 1) if r > 1 else 0.0
    within = sums.judge_variances / sums.rejudged if sums.rejudged else 0.0
    return mean, mean**2, 1 / r, inverse / r, r > 1, between, inverse * (r > 1), sums.rejudged > 0, within


def _parts(means: Any, n: int, rerun: bool, rejudged: bool) -> dict[str, Any]:
    mean, square, per_run, per_judgement, has_between, between, inverse, has_within, within = means
    total = (square - mean**2) * n / (n - 1)
    judge = within / has_within if rejudged else 0.0
    if not rerun:
        return {"judge": judge, "case_and_agent": total - judge * per_judgement} if rejudged else {}
    agent = (between - judge * inverse) / has_between
    case = total - agent * per_run - judge * per_judgement
    return {"judge": judge, "agent": agent, "case": case} if rejudged else {"agent_and_judge": agent, "case": case}
