"""Estimates with 95% intervals, from counts grouped by case. Undefined is None. See docs/statistics.md."""

from harnesslab.stats.annotators import Agreement, agreement
from harnesslab.stats.confusion import Confusion, kappa_interval
from harnesslab.stats.estimate import Estimate
from harnesslab.stats.rates import clustered_rate, pass_k, wilson

__all__ = ["Agreement", "Confusion", "Estimate", "agreement", "clustered_rate", "kappa_interval", "pass_k", "wilson"]
