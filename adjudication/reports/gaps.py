"""The difference between two rates, and whether it is more than chance."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

from adjudication.reports.table import points_text
from harnesslab.stats import Estimate
from harnesslab.stats.paired import mcnemar, paired_bootstrap, paired_difference


@dataclass(frozen=True)
class Gap:
    estimate: Estimate
    p_value: float | None = None

    @property
    def clear(self) -> bool:
        excludes_zero = self.estimate.low > 0 or self.estimate.high < 0
        return excludes_zero and (self.p_value is None or self.p_value < 0.05)

    def __str__(self) -> str:
        return f"{points_text(self.estimate)}, {'clear' if self.clear else 'unclear'}"

    def as_data(self) -> dict[str, Any]:
        return asdict(self.estimate) | {"p_value": self.p_value, "clear": self.clear}


def paired_gap(differences: Counter[float]) -> Gap | None:
    """`differences` counts the cases that have each difference, from -1 to 1."""
    if not differences:
        return None
    if set(differences) <= {-1, 0, 1}:
        ahead, behind = differences[1], differences[-1]
        return Gap(paired_difference(ahead, behind, differences.total()), mcnemar(ahead, behind))
    return Gap(*paired_bootstrap(dict(sorted(differences.items()))))
