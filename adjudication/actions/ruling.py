"""What a lead decides about an item."""

from collections.abc import Sequence

from django.db import transaction

from adjudication.models import Diagnosis, Item, Ruling, State
from adjudication.taxonomy import all_causes
from benchmarks.models import Evaluation, Sighting, Verdict
from harnesslab.accounts.models import User
from harnesslab.errors import Refusal

OUTCOMES = ("pass", "fail", "undecidable")


def awaits_lead(item: Item) -> bool:
    """Once an audit is closed, no more labels will come for the items that still lack some."""
    return item.state == State.DISPUTED or (item.state == State.OPEN and item.audit.closed_at is not None)


@transaction.atomic
def rule(lead: User, item: Item, outcome: str, reason: str, version: int) -> None:
    _lock(item, version)
    if not awaits_lead(item):
        raise Refusal(f"This item is {item.get_state_display()}, so it takes no ruling now.")
    if outcome not in OUTCOMES or not reason.strip():
        raise Refusal("A ruling is pass, fail or undecidable, with a reason.")
    item.unblinded = Sighting.objects.filter(user=lead, trajectory=item.trajectory_id).exists()
    item.state, item.outcome, item.ever_ruled = State.RULED, outcome, True
    _record(lead, item, Ruling.Kind.LEAD, reason)


@transaction.atomic
def reopen(lead: User, item: Item, reason: str, version: int) -> None:
    _lock(item, version)
    if item.state != State.RULED:
        raise Refusal("This item has no ruling to reopen.")
    item.state, item.outcome, item.unblinded = State.DISPUTED, "", False
    _record(lead, item, Ruling.Kind.REOPENED, reason)


@transaction.atomic
def diagnose(lead: User, item: Item, evaluations: Sequence[Evaluation], causes: Sequence[str], note: str = "") -> None:
    _lock(item)
    if not causes or not set(causes) <= all_causes().keys():
        raise Refusal("Choose at least one of the listed root causes.")
    verdicts = Verdict.objects.filter(trajectory=item.trajectory_id, evaluation__in=evaluations)
    if sum(disagrees(item, verdict) for verdict in verdicts) != len(evaluations):
        raise Refusal("This evaluator does not disagree with the item's ruling.")
    item.diagnoses.filter(evaluation__in=evaluations, current=True).update(current=False)
    Diagnosis.objects.bulk_create(
        Diagnosis(item=item, evaluation=evaluation, causes=list(dict.fromkeys(causes)), note=note, created_by=lead)
        for evaluation in evaluations
    )


def disagrees(item: Item, verdict: Verdict) -> bool:
    return {item.outcome, verdict.outcome} == {"pass", "fail"}


def _lock(item: Item, version: int | None = None) -> None:
    item.refresh_from_db(from_queryset=Item.objects.select_for_update(no_key=True))
    if version not in (None, item.version):
        raise Refusal("This item changed while you were reading it; look at it again.")


def _record(lead: User, item: Item, kind: Ruling.Kind, reason: str) -> None:
    item.with_lead = True
    item.version += 1
    item.save()
    item.rulings.create(
        kind=kind, outcome=item.outcome, reason=reason.strip(), unblinded=item.unblinded, created_by=lead
    )
