from functools import partial
from typing import Annotated, Any, Literal
from uuid import UUID

from django.db import transaction
from django.db.models import F
from msgspec import Meta, Struct
from psycopg.types.json import Jsonb

from adjudication.actions.allocation import call_third
from adjudication.actions.settling import settle
from adjudication.models import Assignment, Item, State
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


# Annotators wait on a save, and the ORM takes longer to write these two statements than Postgres to run them.
_LOCK = """
    SELECT i.*, a.value AS own_value, u.closed_at, u.guideline_version, u.third_on_split,
           EXISTS (SELECT FROM benchmarks_sighting WHERE user_id = %s AND trajectory_id = i.trajectory_id) AS seen
    FROM adjudication_item i JOIN adjudication_assignment a ON a.item_id = i.id
    JOIN adjudication_audit u ON u.id = i.audit_id
    WHERE a.id = %s FOR NO KEY UPDATE OF i, a"""
_SAVE = """
    WITH summary AS (
        UPDATE adjudication_assignment
        SET value = %(value)s, broken = %(broken)s, unblinded = %(unblinded)s, seconds = seconds + %(seconds)s,
            independent_value = CASE WHEN %(independent)s THEN %(value)s ELSE independent_value END
        WHERE id = %(assignment)s
    ), label AS (
        INSERT INTO adjudication_label
            (assignment_id, value, note, step_notes, broken, seconds, unblinded, guideline_version, submission)
        VALUES (%(assignment)s, %(value)s, %(note)s, %(step_notes)s, %(broken)s, %(seconds)s, %(unblinded)s,
                %(guideline_version)s, %(submission)s)
    )
    UPDATE adjudication_queue SET done = done + %(first)s::int WHERE id = %(queue)s RETURNING done"""


@transaction.atomic
def save_label(assignment: Assignment, given: Submission) -> None:
    """Saying the same again, or repeating a request, changes nothing. Refreshes `assignment.queue`'s progress."""
    queue = assignment.queue
    item: Any = next(iter(Item.objects.raw(_LOCK, [queue.annotator_id, assignment.pk])), None)
    if item is None:
        raise Refusal("This item has just been given to someone else.")
    earlier = list(assignment.labels.order_by("pk")) if item.own_value else []
    said: dict[str, Any] = {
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
    row = said | {
        "step_notes": Jsonb(said["step_notes"]),
        "assignment": assignment.pk,
        "queue": queue.pk,
        "seconds": min(given.seconds, _MAX_SECONDS),
        "submission": given.submission,
        "unblinded": item.seen,
        "guideline_version": item.guideline_version,
        "first": not earlier,
        "independent": not (earlier and item.ever_ruled),
    }
    queue.done = bulk.query(_SAVE, row)[0][0]
    settle([item], labels_changed=True)
    if item.third_on_split and item.state == State.DISPUTED:
        transaction.on_commit(partial(call_third, item), robust=True)


def skip(assignment: Assignment) -> None:
    """Moves an unlabelled item behind the rest of its queue."""
    Assignment.objects.filter(pk=assignment.pk, value="").update(skips=F("skips") + 1)


def _step_notes(assignment: Assignment, notes: dict[str, str]) -> dict[str, str]:
    written = {step: storable(text.strip()) for step, text in notes.items() if text.strip()}
    if written and not written.keys() <= {step.id for step in assignment.item.trajectory.record.steps}:
        raise Refusal("A note points at a step that this trajectory does not have.")
    return written
