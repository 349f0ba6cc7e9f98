"""Each run's official, corrected and human scores on each of its suites."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from adjudication.models import Stratum as DrawnStratum
from adjudication.reports.standing import Standing, standings
from benchmarks.models import Evaluation, Run
from harnesslab import bulk, stats
from harnesslab.stats.sampled import Stratum, stratified_rate

MEASURES = ("official", "corrected", "human")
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
    stratum_at = _strata_by_position([one for one in audited.values() if one.sample])
    entrants: dict[tuple[int, str], Entrant] = {}
    for pk, suite, case, position, *outcomes in bulk.query(
        """SELECT e.run_id, e.suite, e."case", e.position, e.outcome, v.outcome, i.outcome
           FROM unnest(%s::bigint[], %s::bigint[], %s::bigint[]) chosen (run_id, evaluation_id, audit_id)
           JOIN benchmarks_entry e USING (run_id)
           LEFT JOIN benchmarks_verdict v ON v.evaluation_id = chosen.evaluation_id
                AND v.trajectory_id = e.trajectory_id
           LEFT JOIN adjudication_item i ON (i.audit_id, i.trajectory_id) = (chosen.audit_id, e.trajectory_id)""",
        [
            list(by_id),
            [corrections[pk].pk if pk in corrections else 0 for pk in by_id],
            [audited[pk].audit.pk if pk in audited else 0 for pk in by_id],
        ],
    ):
        if not (entrant := entrants.get((pk, suite))):
            entrant = entrants[pk, suite] = Entrant(by_id[pk], suite, corrections.get(pk), audited.get(pk))
        for measure, outcome in zip(MEASURES, outcomes, strict=True):
            if outcome in ("pass", "fail"):
                passes, trials = entrant.cases[measure].get(case, (0, 0))
                entrant.cases[measure][case] = passes + (outcome == "pass"), trials + 1
        if (pk, position) in stratum_at:
            entrant.strata[stratum_at[pk, position]][outcomes[-1] or ""] += 1
    return list(entrants.values())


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
