"""Each run's official, corrected and human scores on each of its suites."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from adjudication.models import Stratum as DrawnStratum
from adjudication.reports.standing import Standing, standings
from benchmarks.models import Evaluation, Run
from harnesslab import bulk, stats
from harnesslab.stats.sampled import Stratum, stratified_rate

MEASURES = ("official", "corrected", "human")
_PASSED_AND_SCORED = ("= 'pass'", "IN ('pass', 'fail')")
Cases = dict[str, tuple[int, int]]
"""Each case's passes and scored trials."""


@dataclass
class Entrant:
    run: Run
    suite: str
    correction: Evaluation | None
    standing: Standing | None
    """Only where people's rulings speak for the run."""
    cases: dict[str, Cases] = field(default_factory=lambda: {measure: {} for measure in MEASURES})
    strata: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """The suite's rulings in each stratum of a sample; what was not drawn has an empty one."""

    @property
    def sampled(self) -> bool:
        return bool(self.standing and self.standing.sample)

    def score(self, measure: str) -> stats.Estimate | None:
        if measure != "human" or not self.sampled:
            return stats.clustered_rate(Counter(self.cases[measure].values()))
        strata = []
        for _, rulings in sorted(self.strata.items()):
            drawn, decided = rulings.total() - rulings[""], rulings["pass"] + rulings["fail"]
            size = round(rulings.total() * decided / drawn) if drawn else rulings.total()
            strata.append(Stratum(size, decided, rulings["pass"]))
        return stratified_rate(strata)


def entrants_of(runs: Sequence[Run]) -> list[Entrant]:
    by_id, corrections = {run.pk: run for run in runs}, _corrections(runs)
    audited = {pk: one for pk, one in standings(runs).items() if not one.lack}
    entrants: dict[tuple[int, str], Entrant] = {}
    for pk, suite, names, *counts in _alike_cases(runs, corrections, audited):
        if not (entrant := entrants.get((pk, suite))):
            entrant = entrants[pk, suite] = Entrant(by_id[pk], suite, corrections.get(pk), audited.get(pk))
        for measure, passes, trials in zip(MEASURES, counts[::2], counts[1::2], strict=True):
            if trials:
                entrant.cases[measure].update(dict.fromkeys(names, (passes, trials)))
    sampled = [one for one in audited.values() if one.sample]
    stratum_at = _strata_by_position(sampled)
    for pk, suite, position, ruling in bulk.query(
        """SELECT e.run_id, e.suite, e.position, coalesce(i.outcome, '')
           FROM unnest(%s::bigint[], %s::bigint[]) chosen (run_id, audit_id) JOIN benchmarks_entry e USING (run_id)
           LEFT JOIN adjudication_item i ON (i.audit_id, i.trajectory_id) = (chosen.audit_id, e.trajectory_id)
           WHERE e.run_id = ANY(%s::bigint[])""",
        [ids := [one.run.pk for one in sampled], [one.audit.pk for one in sampled], ids],
    ):
        if (pk, position) in stratum_at:
            entrants[pk, suite].strata[stratum_at[pk, position]][ruling] += 1
    return list(entrants.values())


@transaction.atomic
def _alike_cases(
    runs: Sequence[Run], corrections: dict[int, Evaluation], audited: dict[int, Standing]
) -> list[tuple[Any, ...]]:
    """A run's id, a suite, its cases that scored alike, and their passes and scored trials by each measure."""
    counts = [f"(({table}.outcome {test}) IS TRUE)::int" for table in "evi" for test in _PASSED_AND_SCORED]
    grouping = ""
    if any(run.size != run.cases for run in runs):
        counts, grouping = [f"sum({count})" for count in counts], "GROUP BY 1, 3, 2"
    bulk.work_in_memory()
    return bulk.query(
        f"""SELECT run_id, suite, json_agg(name), a, b, c, d, e, f FROM (
                SELECT e.run_id, e.suite, e."case", {", ".join(counts)}
                FROM unnest(%(runs)s::bigint[], %(mended)s::bigint[], %(audits)s::bigint[])
                     chosen (run_id, evaluation_id, audit_id)
                JOIN benchmarks_entry e USING (run_id)
                LEFT JOIN benchmarks_verdict v ON v.evaluation_id = chosen.evaluation_id
                     AND v.trajectory_id = e.trajectory_id AND v.evaluation_id = ANY(%(mended)s::bigint[])
                LEFT JOIN adjudication_item i ON (i.audit_id, i.trajectory_id) = (chosen.audit_id, e.trajectory_id)
                     AND i.audit_id = ANY(%(audits)s::bigint[])
                {grouping}) per_case (run_id, suite, name, a, b, c, d, e, f)
            GROUP BY 1, 2, 4, 5, 6, 7, 8, 9""",
        {
            "runs": [run.pk for run in runs],
            "mended": [corrections[run.pk].pk if run.pk in corrections else 0 for run in runs],
            "audits": [audited[run.pk].audit.pk if run.pk in audited else 0 for run in runs],
        },
    )


def _corrections(runs: Sequence[Run]) -> dict[int, Evaluation]:
    """By run id: the official evaluation with errata applied, or else with its known faults mended."""
    official = {run.pk: run.official.name for run in runs if run.official}
    found = [
        one
        for one in Evaluation.objects.current().filter(run__in=runs).defer("tally")
        if one.corrects == official[one.run_id]
    ]
    return {one.run_id: one for one in sorted(found, key=lambda one: one.applies_errata)}


def _strata_by_position(sampled: list[Standing]) -> dict[tuple[int, int], str]:
    wanted = {(one.run.pk, one.audit.pk) for one in sampled}
    strata = DrawnStratum.objects.filter(audit__in=[0, *(audit for _, audit in wanted)])
    return {
        (run_id, position): name
        for run_id, audit_id, name, order in strata.values_list("run", "audit", "name", "order")
        if (run_id, audit_id) in wanted
        for position in order
    }
