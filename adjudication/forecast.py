"""The hours that an audit will take, and the interval that it will give."""

from dataclasses import dataclass
from statistics import fmean

from django.db.models import Count

from adjudication.models import Design, Label
from adjudication.sampling import Plan, whole_entries
from benchmarks.models import Run
from harnesslab.stats.sampled import allocate, expected_margin

_EXPERT_MINUTES = 11
_ENOUGH_LABELS, _RECENT_LABELS = 30, 1_000
_SPLIT_SHARE = 0.2
_OTHER_SIZES = (20, 40, 60, 100, 200, 400)


@dataclass(frozen=True)
class Option:
    size: int
    hours: float
    points: float | None
    """The margin on the score, in percentage points, in the run where it is widest."""
    chosen: bool


@dataclass(frozen=True)
class Forecast:
    options: list[Option]
    minutes: float
    measured_here: bool


def forecast(runs: list[Run], plan: Plan, labels_per_item: int, third_on_split: bool) -> Forecast | None:
    if not runs:
        return None
    recent = list(
        Label.objects.filter(seconds__gt=0).order_by("-pk").values_list("seconds", flat=True)[:_RECENT_LABELS]
    )
    measured = len(recent) >= _ENOUGH_LABELS
    minutes = fmean(recent) / 60 if measured else _EXPERT_MINUTES
    hours_each = (2 + _SPLIT_SHARE if third_on_split else labels_per_item) * minutes / 60
    if plan.design in (Design.SAMPLE, Design.SUSPECTS):
        strata = [_stratum_sizes(run) for run in runs]
        sizes = sorted({plan.size, *(size for size in _OTHER_SIZES if size < max(run.size for run in runs))} - {0})
        options = []
        for size in sizes:
            drawn = sum(sum(allocate(own, size)) for own in strata)
            at_random = size if plan.design == Design.SAMPLE else size - size // 2
            margin = max(expected_margin(own, at_random) if size < sum(own) else 0 for own in strata)
            options.append(Option(drawn, drawn * hours_each, 100 * margin, size == plan.size))
        return Forecast(options, minutes, measured)
    counts = (
        min(plan.size, r.size) if plan.design == Design.CALIBRATION else whole_entries(r, plan).count() for r in runs
    )
    size = sum(counts)
    return Forecast(
        [Option(size, size * hours_each, 0 if plan.design == Design.ALL else None, True)], minutes, measured
    )


def _stratum_sizes(run: Run) -> list[int]:
    counts = dict(run.entries.values_list("outcome").annotate(n=Count("*")))
    passes, fails = counts.get("pass", 0), counts.get("fail", 0)
    return [fails, passes, run.size - passes - fails]
