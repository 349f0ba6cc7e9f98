"""The root-cause queue: each verdict that a ruling contradicts."""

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
    evaluations = Evaluation.objects.filter(run__audits=audit).select_related("run").defer("tally", "run__provenance")
    return sorted(evaluations, key=lambda evaluation: (not evaluation.is_official, evaluation.pk))


def next_undiagnosed(audit: Audit, evaluation: Evaluation | None = None) -> tuple[int, int] | None:
    """An item's id and an evaluation's. One evaluator's disagreements are finished before the next one's begin."""
    waiting = disagreements(audit).filter(causes=None).order_by("item_id").values_list("item_id", "evaluation")  # type: ignore[misc]
    candidates = [*([evaluation] if evaluation else []), *evaluations_of(audit)]
    return next(filter(None, (waiting.filter(evaluation=one).first() for one in candidates)), None)
