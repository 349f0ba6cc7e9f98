"""A few of the official evaluator's disagreements, to quote in a published report."""

from dataclasses import dataclass
from itertools import chain, zip_longest

from adjudication.models import Diagnosis, Label, Ruling
from adjudication.reports.report import Report
from adjudication.taxonomy import all_causes
from benchmarks.models import Entry, Verdict

_OF_EACH_KIND = 3


@dataclass(frozen=True)
class Example:
    entry: Entry
    reasoning: str
    ruling_reason: str
    labels: list[tuple[int, str, str]]
    """Each one's queue id, value and note."""
    causes: list[str]
    findings: list[str]

    @property
    def task(self) -> str:
        task = self.entry.trajectory.record.task
        return task.prompt or task.user_instructions or self.entry.trajectory.title

    @property
    def last_words(self) -> str:
        steps = reversed(self.entry.trajectory.record.steps)
        return next((step.text for step in steps if step.kind == "assistant" and step.text), "")


def examples_of(report: Report) -> list[Example]:
    """The first of each kind in the run's order, so that nobody chose them."""
    if not (report.audit and report.run.official):
        return []
    entries = report.run.entries.select_related("trajectory").order_by("position")
    kinds = [
        entries.filter(outcome=verdict, trajectory__items__audit=report.audit, trajectory__items__outcome=ruling)
        for verdict, ruling in (("pass", "fail"), ("fail", "pass"))
    ]
    chosen = [one for one in chain(*zip_longest(*(kind[:_OF_EACH_KIND] for kind in kinds))) if one]
    ids, official = [entry.trajectory_id for entry in chosen], report.run.official.pk
    theirs = {"item__audit": report.audit, "item__trajectory__in": ids}
    verdicts = {one.trajectory_id: one for one in Verdict.objects.filter(evaluation=official, trajectory__in=ids)}
    reasons = dict(Ruling.objects.filter(**theirs).order_by("pk").values_list("item__trajectory", "reason"))
    diagnoses = Diagnosis.objects.filter(**theirs, evaluation=official, current=True)
    causes, known = dict(diagnoses.values_list("item__trajectory", "causes")), all_causes()
    labels = Label.objects.filter(assignment__item__audit=report.audit, assignment__item__trajectory__in=ids)
    latest = list(
        labels.order_by("assignment", "-pk")
        .distinct("assignment")
        .values_list("assignment__item__trajectory", "assignment__queue", "value", "note")
    )
    doubts = report.run.findings.filter(entry__in=chosen, evaluator=report.run.official.name).order_by("kind", "pk")
    findings = list(doubts.values_list("entry", "sentence"))
    return [
        Example(
            entry,
            verdicts[pk].evidence.reason,
            reasons.get(pk, ""),
            sorted((queue, value, note) for own, queue, value, note in latest if own == pk),
            [known[key].name for key in causes.get(pk, [])],
            [sentence for own, sentence in findings if own == entry.pk],
        )
        for pk, entry in zip(ids, chosen, strict=True)
    ]
