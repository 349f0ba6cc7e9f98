from typing import Annotated, Literal
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, OuterRef
from msgspec import Meta, Struct

from adjudication.actions.settling import settle
from adjudication.models import Assignment, Item, Label
from benchmarks.models import Sighting
from harnesslab import bulk
from harnesslab.errors import Refusal
from harnesslab.text import storable

MAX_NOTE = 20_000
Note = Annotated[str, Meta(max_length=MAX_NOTE)]
_MAX_SECONDS = 24 * 3600


class Submission(Struct):
    value: Literal["pass", "fail", "unsure"]
    submission: UUID
    note: Note = ""
    step_notes: dict[str, Note] = {}
    broken: bool = False
    seconds: Annotated[float, Meta(ge=0)] = 0


@transaction.atomic
def save_label(assignment: Assignment, given: Submission) -> None:
    """Saying the same again, or repeating a request, changes nothing. Refreshes `assignment.queue`'s progress."""
    queue = assignment.queue
    seen = Sighting.objects.filter(user=queue.annotator_id, trajectory=OuterRef("trajectory"))
    locked = Item.objects.select_for_update(no_key=True, of=["self"])
    item = locked.annotate(seen=Exists(seen), closed_at=F("audit__closed_at")).get(pk=assignment.item_id)
    earlier = list(assignment.labels.order_by("pk"))
    said = {
        "value": given.value,
        "note": storable(given.note.strip()),
        "step_notes": _step_notes(assignment, given.step_notes),
        "broken": given.broken,
    }
    if any(label.submission == given.submission for label in earlier):
        return
    if earlier and all(getattr(earlier[-1], name) == value for name, value in said.items()):
        return
    if item.closed_at:
        raise Refusal("This audit is closed, so its labels can no longer change.")

    seconds = min(given.seconds, _MAX_SECONDS)
    summary = {"value": given.value, "broken": given.broken, "unblinded": item.seen}
    if not (earlier and item.ever_ruled):
        summary["independent_value"] = given.value
    if not Assignment.objects.filter(pk=assignment.pk).update(**summary, seconds=F("seconds") + seconds):
        raise Refusal("This item has just been given to someone else.")
    Label.objects.create(
        assignment=assignment,
        **said,
        seconds=seconds,
        unblinded=item.seen,
        guideline_version=queue.audit.guideline_version,
        submission=given.submission,
    )
    settle([item], labels_changed=True)
    if not earlier:
        statement = "UPDATE adjudication_queue SET done = done + 1 WHERE id = %s RETURNING done"
        queue.done = bulk.query(statement, [queue.pk])[0][0]


def skip(assignment: Assignment) -> None:
    """Moves an unlabelled item behind the rest of its queue."""
    Assignment.objects.filter(pk=assignment.pk, value="").update(skips=F("skips") + 1)


def _step_notes(assignment: Assignment, notes: dict[str, str]) -> dict[str, str]:
    written = {step: storable(text.strip()) for step, text in notes.items() if text.strip()}
    if written and not written.keys() <= {step.id for step in assignment.item.trajectory.record.steps}:
        raise Refusal("A note points at a step that this trajectory does not have.")
    return written
