from dataclasses import dataclass

Z = 1.959963984540054  # the normal quantile of a two-sided 95% interval


@dataclass(frozen=True)
class Estimate:
    """A figure, its 95% interval and the number of independent units behind it."""

    value: float
    low: float
    high: float
    n: int
