from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from harnesslab import stats


@dataclass(frozen=True)
class Score:
    """An evaluation's figures. Rates are over passes and fails: what could not be scored is counted apart."""

    outcomes: Counter[str]
    cases: dict[tuple[int, int], int]
    """How many cases have each (passes, scored trials)."""

    @property
    def passed(self) -> int:
        return self.outcomes["pass"]

    @property
    def failed(self) -> int:
        return self.outcomes["fail"]

    @property
    def errors(self) -> int:
        return self.outcomes["error"]

    @property
    def abstained(self) -> int:
        return self.outcomes["abstain"]

    @property
    def scored(self) -> int:
        return self.passed + self.failed

    @cached_property
    def rate(self) -> stats.Estimate | None:
        return stats.clustered_rate(self.cases)

    @cached_property
    def pass_k(self) -> dict[int, stats.Estimate]:
        return stats.pass_k(self.cases)
