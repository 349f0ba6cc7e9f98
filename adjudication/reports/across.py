"""Every audited run's official evaluator against its rulings, with a total."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from adjudication.reports.comparison import CELLS, Comparison
from adjudication.reports.sample import WeightedComparison
from adjudication.reports.standing import Standing, reportable_runs, standings
from harnesslab import bulk, stats


class Compared(NamedTuple):
    case: tuple[str, str, str]
    stratum: str
    cell: int
    causes: list[str] | None
    weight: float


@dataclass
class Line:
    standing: Standing
    compared: dict[int, Compared] = field(default_factory=dict)
    """By trajectory id."""
    left_out: str = ""
    """Why it is not in the total."""

    @cached_property
    def comparison(self) -> Comparison:
        return _pooled(self.compared.values())


@dataclass(frozen=True)
class Across:
    lines: list[Line]
    total: Comparison
    repeated: int
    """How many times a trajectory was met again, in another run, and not counted."""

    @property
    def weighted(self) -> bool:
        return isinstance(self.total, WeightedComparison)


def across_runs() -> Across:
    runs = list(reportable_runs().exclude(official=None))
    chosen = standings(runs)
    lines = {run.pk: Line(chosen[run.pk]) for run in runs if run.pk in chosen}
    _read_rulings(lines)
    overlaps = set(
        bulk.query(
            """SELECT DISTINCT a.run_id, b.run_id FROM benchmarks_entry a JOIN benchmarks_entry b USING (trajectory_id)
               WHERE a.run_id = ANY(%(runs)s::bigint[]) AND b.run_id = ANY(%(runs)s::bigint[])
               AND a.run_id <> b.run_id""",
            {"runs": list(lines)},
        )
    )
    pooled: dict[int, Compared] = {}
    counted: dict[int, int] = {}
    # Whole audits come first: a sample's weights hold only for its entire run, so no part of it can be dropped.
    for pk, line in sorted(lines.items(), key=lambda pair: (bool(pair[1].standing.sample), pair[0])):
        one = line.standing
        if one.run.demo or one.audit.demo:
            line.left_out = "demo data"
        elif one.lack:
            line.left_out = one.lack
        elif one.sample and any((pk, other) in overlaps for other in counted):
            line.left_out = "a sample that overlaps a counted run"
        else:
            counted[pk] = len(line.compared)
            pooled.update({key: value for key, value in line.compared.items() if key not in pooled})
    return Across(list(lines.values()), _pooled(pooled.values()), sum(counted.values()) - len(pooled))


def _read_rulings(lines: dict[int, Line]) -> None:
    for run_id, trajectory_id, suite, case, stratum, verdict, ruling, causes in bulk.query(
        """SELECT e.run_id, e.trajectory_id, e.suite, e."case", i.stratum, e.outcome, i.outcome, d.causes
           FROM unnest(%s::bigint[], %s::bigint[]) chosen (run_id, audit_id)
           JOIN benchmarks_run r ON r.id = chosen.run_id
           JOIN adjudication_item i ON i.audit_id = chosen.audit_id AND i.outcome IN ('pass', 'fail')
           JOIN benchmarks_entry e ON e.run_id = r.id AND e.trajectory_id = i.trajectory_id
                AND e.outcome IN ('pass', 'fail')
           LEFT JOIN adjudication_diagnosis d ON d.item_id = i.id AND d.evaluation_id = r.official_id AND d.current
                AND e.outcome <> i.outcome""",
        [list(lines), [line.standing.audit.pk for line in lines.values()]],
    ):
        one = lines[run_id].standing
        name, weight = (f"{run_id}/{stratum}", one.sample.weight(stratum)) if one.sample else ("", 1.0)
        cell = CELLS.index((verdict, ruling))
        lines[run_id].compared[trajectory_id] = Compared((one.run.benchmark, suite, case), name, cell, causes, weight)


def _pooled(compared: Iterable[Compared]) -> Comparison:
    cases: dict[tuple[str, str, str], list[int]] = defaultdict(lambda: [0] * 4)
    strata: dict[tuple[str, float], list[int]] = defaultdict(lambda: [0] * 4)
    causes, diagnosed = Counter[str](), 0
    for one in compared:
        cases[one.case][one.cell] += 1
        strata[one.stratum, one.weight][one.cell] += 1
        if one.causes is not None:
            causes.update(one.causes)
            diagnosed += 1
    tables = Counter(stats.Confusion(*cells) for cells in cases.values())
    if not any(name for name, _ in strata):
        return Comparison(tables, causes, diagnosed)
    weighted = [(stats.Confusion(*cells), weight) for (_, weight), cells in sorted(strata.items())]
    return WeightedComparison(tables, causes, diagnosed, weighted)
