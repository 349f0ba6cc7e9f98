"""For many runs at once: the audit that says most about each, and whether it speaks for the whole run."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from django.urls import reverse

from adjudication.models import Audit, Design, State, Stratum
from adjudication.reports.sample import Sample, speaks_for
from benchmarks.models import Run
from harnesslab import bulk


@dataclass(frozen=True)
class Standing:
    run: Run
    audit: Audit
    sample: Sample | None
    """Where the audit is a random sample of part of the run."""
    lack: str
    """Why its rulings are not people's judgement of the whole run; empty where they are."""

    @property
    def report_url(self) -> str:
        return reverse("run_report", args=[self.run.pk], query={"audit": self.audit.pk})


def reportable_runs() -> QuerySet[Run]:
    return Run.objects.current().filter(diagnostic=False).select_related("official").order_by("benchmark", "pk")


def standings(runs: Sequence[Run]) -> dict[int, Standing]:
    """By run id, for those with rulings. The latest audit that lacks nothing comes before later ones that do."""
    by_id = {run.pk: run for run in runs}
    samples: dict[tuple[int, int], Sample] = defaultdict(Sample)
    states: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for run_id, audit_id, stratum, state, outcome, count in bulk.query(
        """SELECT e.run_id, i.audit_id, i.stratum, i.state, i.outcome, count(*)
           FROM adjudication_item i JOIN benchmarks_entry e USING (trajectory_id)
           WHERE e.run_id = ANY(%s::bigint[]) AND (e.run_id = ANY(%s::bigint[]) OR (i.audit_id, e.run_id) IN (
               SELECT audit_id, run_id FROM adjudication_audit_runs))
           GROUP BY 1, 2, 3, 4, 5""",
        [list(by_id), [run.pk for run in runs if run.launch.get("chosen_by")]],
    ):
        states[run_id, audit_id][state] += count
        samples[run_id, audit_id].rulings[stratum][outcome] += count
    for run_id, audit_id, name, size in Stratum.objects.values_list("run", "audit", "name", "size"):
        samples[run_id, audit_id].sizes[name] = size
    audits = Audit.objects.exclude(design=Design.CALIBRATION).in_bulk()
    found = [
        _standing(by_id[run_id], audits[audit_id], own, samples[run_id, audit_id])
        for (run_id, audit_id), own in states.items()
        if audit_id in audits and own[State.RULED]
    ]
    found.sort(key=lambda one: (not one.lack, not one.audit.by_model, one.audit.pk))
    return {one.run.pk: one for one in found}


def _standing(run: Run, audit: Audit, states: Counter[str], sample: Sample) -> Standing:
    finished, whole = states[State.RULED] == states.total(), states.total() == run.size
    weighted = finished and not whole and speaks_for(sample, run)
    lacks = {"a model's labels": audit.by_model, "unfinished": not finished, "hand-picked": not (whole or weighted)}
    return Standing(run, audit, sample if weighted else None, next((lack for lack in lacks if lacks[lack]), ""))
