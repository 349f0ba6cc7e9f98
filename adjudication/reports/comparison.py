"""Verdicts against rulings, counted case by case so that repeated trials do not narrow an interval."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from adjudication.models import Audit
from benchmarks.models import Run
from harnesslab import bulk, stats

_RULED = """adjudication_item i JOIN benchmarks_entry e ON e.trajectory_id = i.trajectory_id
            AND e.run_id = ANY(%(runs)s::bigint[])"""
_DECIDED = "i.audit_id = %(audit)s AND i.outcome IN ('pass', 'fail')"
CELLS = [("pass", "pass"), ("pass", "fail"), ("fail", "pass"), ("fail", "fail")]


@dataclass
class Comparison:
    """One evaluator, on the trajectories that both it and the audit decided."""

    cases: Counter[stats.Confusion] = field(default_factory=Counter)
    causes: Counter[str] = field(default_factory=Counter)
    diagnosed: int = 0

    @cached_property
    def table(self) -> stats.Confusion:
        return stats.Confusion(*(sum(case.cells[cell] * n for case, n in self.cases.items()) for cell in range(4)))

    @property
    def undiagnosed(self) -> int:
        return self.table.disagreements - self.diagnosed

    @property
    def kappa_value(self) -> float | None:
        return self.table.kappa

    @cached_property
    def error_rate(self) -> stats.Estimate | None:
        return self._rate("false_positives", "false_negatives")

    @cached_property
    def agreement(self) -> stats.Estimate | None:
        return self._rate("true_positives", "true_negatives")

    @cached_property
    def evaluator_score(self) -> stats.Estimate | None:
        return self._rate("true_positives", "false_positives")

    @cached_property
    def kappa(self) -> stats.Estimate | None:
        return stats.kappa_interval(self.cases)

    def _rate(self, *cells: str) -> stats.Estimate | None:
        shares: Counter[tuple[int, int]] = Counter()
        for case, count in self.cases.items():
            shares[sum(getattr(case, cell) for cell in cells), case.total] += count
        return stats.clustered_rate(shares)


def ruled_scores(audit: Audit, runs: Sequence[Run]) -> dict[int, stats.Estimate | None]:
    """By run id."""
    cases: dict[int, dict[tuple[int, int], int]] = {run.pk: {} for run in runs}
    for run_id, passes, trials, count in bulk.query(
        f"""SELECT run_id, passes, trials, count(*) FROM (
                SELECT e.run_id, count(*) FILTER (WHERE i.outcome = 'pass') AS passes, count(*) AS trials
                FROM {_RULED} WHERE {_DECIDED} GROUP BY 1, e."case", e.suite) per_case
            GROUP BY 1, 2, 3""",
        {"audit": audit.pk, "runs": list(cases)},
    ):
        cases[run_id][passes, trials] = count
    return {run_id: stats.clustered_rate(own) for run_id, own in cases.items()}


def compare(audit: Audit, runs: Sequence[Run]) -> dict[int, Comparison]:
    """By evaluation id; one that shares no decided trajectory with the audit is left out."""
    parameters = {"audit": audit.pk, "runs": [run.pk for run in runs]}
    source = f"""{_RULED} JOIN benchmarks_evaluation n ON n.run_id = e.run_id
                 JOIN benchmarks_verdict v ON v.trajectory_id = i.trajectory_id AND v.evaluation_id = n.id
                 AND v.outcome IN ('pass', 'fail')"""
    cells = [f"(v.outcome = '{verdict}' AND i.outcome = '{ruling}')::int" for verdict, ruling in CELLS]
    if all(run.size == run.cases for run in runs):
        per_case = f"SELECT v.evaluation_id, {', '.join(cells)} FROM {source} WHERE {_DECIDED}"
    else:
        per_case = f"""SELECT v.evaluation_id, {", ".join(f"sum({cell})" for cell in cells)}
                       FROM {source} WHERE {_DECIDED} GROUP BY 1, e."case", e.suite"""
    comparisons: dict[int, Comparison] = defaultdict(Comparison)
    for evaluation_id, *table, count in bulk.query(
        f"SELECT *, count(*) FROM ({per_case}) t (evaluation, tp, fp, fn, tn) GROUP BY 1, 2, 3, 4, 5", parameters
    ):
        comparisons[evaluation_id].cases[stats.Confusion(*table)] = count
    for evaluation_id, causes, count in bulk.query(
        f"""SELECT v.evaluation_id, d.causes, count(*) FROM {source}
            JOIN adjudication_diagnosis d ON d.item_id = i.id AND d.evaluation_id = v.evaluation_id AND d.current
            WHERE {_DECIDED} AND v.outcome <> i.outcome GROUP BY 1, 2""",
        parameters,
    ):
        comparisons[evaluation_id].diagnosed += count
        comparisons[evaluation_id].causes.update(dict.fromkeys(causes, count))
    return dict(comparisons)
