"""The root-cause queue: each verdict that a ruling contradicts."""

from itertools import chain

from django.db.models import F, FilteredRelation, OuterRef, Q, QuerySet, Subquery

from adjudication.models import Audit, Diagnosis
from benchmarks.models import Evaluation, Verdict


def disagreements(audit: Audit) -> QuerySet[Verdict]:
    """Annotated with `item_id` and with `causes`, which is None until a lead has given some."""
    diagnosis = Diagnosis.objects.filter(item=OuterRef("item_id"), evaluation=OuterRef("evaluation"), current=True)
    return (
        Verdict.objects.filter(evaluation__in=[evaluation.pk for evaluation in evaluations_of(audit)])
        .alias(item=FilteredRelation("trajectory__items", condition=Q(trajectory__items__audit=audit)))
        .filter(Q(outcome="pass", item__outcome="fail") | Q(outcome="fail", item__outcome="pass"))
        .annotate(item_id=F("item__pk"), causes=Subquery(diagnosis.values("causes")))
        .defer("packed")
    )


def evaluations_of(audit: Audit) -> list[Evaluation]:
    """The official ones first."""
    evaluations = (
        Evaluation.objects.current().filter(run__audits=audit).select_related("run").defer("tally", "run__provenance")
    )
    return sorted(evaluations, key=lambda evaluation: (not evaluation.is_official, evaluation.pk))


def next_undiagnosed(audit: Audit, evaluation: Evaluation | None = None) -> tuple[int, int] | None:
    """An item's id and an evaluation's. One evaluator's disagreements are finished before the next one's begin."""
    waiting = disagreements(audit).filter(causes=None).values_list("item_id", "evaluation")  # type: ignore[misc]
    order = [one.pk for one in sorted(evaluations_of(audit), key=lambda one: one != evaluation)]
    firsts = [waiting.filter(evaluation=pk).order_by("item_id")[:1] for pk in order]  # type: ignore[misc]
    first_of_each = firsts[0].union(*firsts[1:], all=True) if firsts[1:] else chain(*firsts)
    return min(first_of_each, key=lambda found: order.index(found[1]), default=None)
