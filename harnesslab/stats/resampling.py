"""A seeded bootstrap over cases that are grouped by their values, so its cost does not grow with the cases."""

from collections.abc import Iterable
from typing import Any

_SEED = 0
_MOST_CELLS = 2_000_000


def resampled_means(rows: Iterable[tuple[tuple[float, ...], int]], resamples: int) -> Any:
    """For each of a row's values, an array of its mean in every resample. A row is values and how many have them."""
    import numpy as np

    values, counts = map(np.array, zip(*sorted(rows), strict=True))
    n = counts.sum()
    generator = np.random.default_rng(_SEED)
    batch = max(1, _MOST_CELLS // len(counts))
    sizes = [min(batch, resamples - start) for start in range(0, resamples, batch)]
    return np.concatenate([generator.multinomial(n, counts / n, size) @ values / n for size in sizes]).T


def percentiles(draws: Any) -> tuple[float, float]:
    """The middle 95% of the draws that are defined."""
    import numpy as np

    low, high = np.quantile(draws[np.isfinite(draws)], [0.025, 0.975])
    return float(low), float(high)
