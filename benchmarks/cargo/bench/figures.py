"""What a comparison's trials amount to. The golden item is the unit of every interval."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from msgspec import Struct

from benchmarks.cargo.bench.items import TRUTHS
from benchmarks.cargo.bench.trials import Trial, Tried
from benchmarks.cargo.judges import JUDGES
from harnesslab.stats.estimate import Estimate
from harnesslab.stats.rates import clustered_rate
from harnesslab.stats.resampling import percentiles, resampled_means

_RESAMPLES = 4_000
_Scored = dict[tuple[str, str, int], Trial]
"""Trials that passed or failed, by golden item, item and repeat."""


class Penalised(Struct):
    """How often the judge said fail."""

    failed: int
    scored: int
    rate: Estimate | None


class JudgeFigures(Struct):
    name: str
    title: str
    di: Estimate | None
    caught: Penalised
    false_penalties: Penalised
    families: dict[str, Penalised]
    kinds: dict[str, Penalised]
    """By "family/kind"."""
    trials: int
    abstained: int
    errors: int
    problems: dict[str, int]
    split_by_rule: int
    calls: int
    tokens: int
    wrong: list[Trial]


class Difference(Struct):
    """The DI of `a` minus that of `b`, on the trials that both scored."""

    a: str
    b: str
    trials: int
    di: Estimate | None


class Comparison(Struct):
    model: str
    items: int
    golden_items: int
    repeats: int
    judges: list[JudgeFigures]
    differences: list[Difference]


def compared(tried: Sequence[Tried], model: str, repeats: int) -> Comparison:
    by_judge = defaultdict(list)
    for one in tried:
        by_judge[one.judge].append(one)
    scored = {name: _scored(by_judge[name]) for name in JUDGES if name in by_judge}
    return Comparison(
        model,
        len({trial.item for one in tried for trial in one.trials}),
        len({one.golden_id for one in tried}),
        repeats,
        [_figures(name, by_judge[name], scored[name]) for name in scored],
        [_difference(a, b, scored[a], scored[b]) for b, a in combinations(scored, 2)],
    )


def _scored(tried: Sequence[Tried]) -> _Scored:
    return {(one.golden_id, t.item, t.repeat): t for one in tried for t in one.trials if t.verdict in ("pass", "fail")}


def _figures(name: str, tried: Sequence[Tried], scored: _Scored) -> JudgeFigures:
    trials = [trial for one in tried for trial in one.trials]
    slices = defaultdict(list)
    for (golden_id, _, _), trial in scored.items():
        for key in (trial.truth, trial.family, f"{trial.family}/{trial.kind}"):
            slices[key].append((golden_id, trial.verdict == "fail"))
    kinds = sorted({f"{trial.family}/{trial.kind}" for trial in trials if trial.kind})
    return JudgeFigures(
        name,
        JUDGES[name].title,
        _index((key[0], trial.truth, trial.verdict == "fail") for key, trial in scored.items()),
        _penalised(slices["fail"]),
        _penalised(slices["pass"]),
        {family: _penalised(slices[family]) for family in TRUTHS},
        {kind: _penalised(slices[kind]) for kind in kinds},
        len(trials),
        sum(trial.verdict == "abstain" for trial in trials),
        sum(trial.verdict == "error" for trial in trials),
        dict(Counter(trial.problem for trial in trials if trial.verdict == "error")),
        sum(one.split_by_rule for one in tried),
        sum(one.cost.calls for one in tried),
        sum(one.cost.tokens for one in tried),
        [trial for trial in scored.values() if trial.verdict != trial.truth],
    )


def _penalised(marks: Sequence[tuple[str, bool]]) -> Penalised:
    scored, failed = Counter(name for name, _ in marks), Counter(name for name, fail in marks if fail)
    return Penalised(failed.total(), len(marks), clustered_rate(Counter((failed[n], scored[n]) for n in scored)))


def _difference(a: str, b: str, first: _Scored, second: _Scored) -> Difference:
    marks = [
        (key[0], trial.truth, (trial.verdict == "fail") - (second[key].verdict == "fail"))
        for key, trial in first.items()
        if key in second
    ]
    return Difference(a, b, len(marks), _index(marks))


def _index(marks: Iterable[tuple[str, str, int]]) -> Estimate | None:
    """The mean mark where the truth is fail minus that where it is pass. A mark comes with its golden item."""
    import numpy as np

    sums: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
    for golden_id, truth, mark in marks:
        at = 0 if truth == "fail" else 2
        sums[golden_id][at] += mark
        sums[golden_id][at + 1] += 1
    caught, faulty, penalised, right = (sum(row[at] for row in sums.values()) for at in range(4))
    if not (faulty and right):
        return None
    value = caught / faulty - penalised / right
    if len(sums) == 1:
        return Estimate(value, min(value, -1.0), max(value, 1.0), 1)  # one unit says nothing of the spread
    draws = resampled_means(Counter(map(tuple, sums.values())).items(), _RESAMPLES)
    with np.errstate(invalid="ignore"):
        low, high = percentiles(draws[0] / draws[1] - draws[2] / draws[3])
    if low == high:
        # Resampling shows no spread where all scored alike, yet this share of golden items could differ unseen.
        unseen = 1 - 0.025 ** (1 / len(sums))
        low, high = max(value - unseen, min(value, -1.0)), min(value + unseen, max(value, 1.0))
    return Estimate(value, low, high, len(sums))
