"""A finished sampled audit, weighted by each trajectory's chance of being drawn."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import Count

from adjudication.models import Audit
from adjudication.reports.comparison import CELLS, Comparison
from benchmarks.models import Run
from harnesslab import bulk, stats
from harnesslab.stats.sampled import Stratum, stratified_rate, weighted_kappa


@dataclass
class WeightedComparison(Comparison):
    """Its table and causes are as counted in the sample; its rates and kappa are for the whole run."""

    strata: list[tuple[stats.Confusion, float]] = field(default_factory=list)
    """Each table with the number of trajectories that one sampled trajectory stands for."""

    @cached_property
    def kappa(self) -> stats.Estimate | None:
        return weighted_kappa(self.strata)

    @property
    def kappa_value(self) -> float | None:
        return self.kappa.value if self.kappa else None

    def _rate(self, *cells: str) -> stats.Estimate | None:
        return stratified_rate(
            [
                Stratum(round(weight * table.total), table.total, sum(getattr(table, cell) for cell in cells))
                for table, weight in self.strata
            ]
        )


@dataclass
class Sample:
    sizes: dict[str, int] = field(default_factory=dict)
    rulings: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    tables: dict[int, dict[str, stats.Confusion]] = field(default_factory=lambda: defaultdict(dict))
    """By evaluation id, then by stratum."""

    @property
    def partial(self) -> bool:
        return any(self.rulings[name].total() < size for name, size in self.sizes.items())

    def weight(self, stratum: str) -> float:
        return self.sizes[stratum] / self.rulings[stratum].total()

    @cached_property
    def score(self) -> stats.Estimate | None:
        """Among the trajectories that can be decided."""
        strata = []
        for name in sorted(self.sizes):
            passes, fails = self.rulings[name]["pass"], self.rulings[name]["fail"]
            strata.append(Stratum(round(self.weight(name) * (passes + fails)), passes + fails, passes))
        return stratified_rate(strata)

    def weighted(self, plain: dict[int, Comparison]) -> dict[int, Comparison]:
        return {
            pk: WeightedComparison(
                plain[pk].cases,
                plain[pk].causes,
                plain[pk].diagnosed,
                [(table, self.weight(name)) for name, table in sorted(tables.items())],
            )
            for pk, tables in self.tables.items()
            if pk in plain
        }


def samples_of(audit: Audit, runs: Sequence[Run]) -> dict[int, Sample]:
    """By run id, for those of the runs that the audit's strata still cover: a run may have grown since."""
    if not (audit.sampled and runs):
        return {}
    samples: dict[int, Sample] = defaultdict(Sample)
    for run_id, name, size in audit.strata.values_list("run", "name", "size"):
        samples[run_id].sizes[name] = size
    for run_id, name, outcome, count in audit.items.values_list("run", "stratum", "outcome").annotate(n=Count("*")):
        samples[run_id].rulings[name][outcome] = count
    cells = ", ".join(f"count(*) FILTER (WHERE (v.outcome, i.outcome) = {cell!r})" for cell in CELLS)
    for run_id, evaluation_id, name, *table in bulk.query(
        f"""SELECT i.run_id, n.id, i.stratum, {cells} FROM adjudication_item i
            JOIN benchmarks_evaluation n ON n.run_id = i.run_id
            JOIN benchmarks_verdict v ON v.evaluation_id = n.id AND v.trajectory_id = i.trajectory_id
            WHERE i.audit_id = %s GROUP BY 1, 2, 3""",
        [audit.pk],
    ):
        samples[run_id].tables[evaluation_id][name] = stats.Confusion(*table)
    return {run.pk: samples[run.pk] for run in runs if speaks_for(samples[run.pk], run)}


def speaks_for(sample: Sample, run: Run) -> bool:
    return sum(sample.sizes.values()) == run.size and all(sample.rulings[name].total() for name in sample.sizes)
