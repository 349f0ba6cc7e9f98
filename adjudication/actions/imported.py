"""Labels that were given elsewhere. They form audits of their own, a model's apart from people's."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from adjudication.actions.settling import settle
from adjudication.models import Assignment, Audit, Item, Label, Queue
from adjudication.sampling import add_items
from benchmarks import trajectory
from benchmarks.models import Run
from harnesslab import bulk
from harnesslab.accounts.models import User
from harnesslab.text import storable

Found = Sequence[tuple[int, trajectory.Label]]
"""Labels, each with its trajectory's id."""
_BATCH = 5_000


def on_labels_found(sender: Any, *, run: Run, user: User | None, labels: Found, **_: Any) -> int:
    return import_labels(user, run, labels, "Labels that came with the run")


@transaction.atomic
def import_labels(actor: User | None, run: Run, labels: Found, audit_name: str) -> int:
    """Returns how many were new. A changed label revises the earlier one by the same annotator."""
    Run.objects.select_for_update(no_key=True).get(pk=run.pk)
    added = 0
    for by_model in (False, True):
        latest = {(pk, storable(one.annotator[:200])): one for pk, one in labels if one.by_model == by_model}
        if latest:
            audit = _audit(actor, run, audit_name, by_model)
            add_items(audit, run, dict.fromkeys(pk for pk, _ in latest))
            added += _add_labels(audit, latest)
    if added >= _BATCH:
        bulk.analyze(Item, Assignment, Label)
    return added


def _audit(actor: User | None, run: Run, name: str, by_model: bool) -> Audit:
    if audit := run.audits.filter(imported=True, by_model=by_model, name=name).first():
        return audit
    return run.audits.create(
        name=name, imported=True, by_model=by_model, labels_per_item=1, demo=run.demo, created_by=actor
    )


def _add_labels(audit: Audit, labels: dict[tuple[int, str], trajectory.Label]) -> int:
    items = {item.trajectory_id: item for item in audit.items.select_for_update(no_key=True).order_by("pk")}
    names = dict.fromkeys(name for _, name in labels)
    queues = {name: Queue.objects.get_or_create(audit=audit, annotator=None, imported_name=name)[0] for name in names}
    stored = {
        (item_id, queue_id): (assignment_id, value, note)
        for item_id, queue_id, assignment_id, value, note in bulk.query(
            """SELECT DISTINCT ON (a.id) a.item_id, a.queue_id, a.id, l.value, l.note
               FROM adjudication_assignment a JOIN adjudication_label l ON l.assignment_id = a.id
               WHERE a.queue_id = ANY(%s::bigint[]) ORDER BY a.id, l.id DESC""",
            [[queue.pk for queue in queues.values()]],
        )
    }
    unplaced = sum((items[pk].pk, queues[name].pk) not in stored for pk, name in labels)
    free_ids = iter(bulk.reserve_ids(Assignment, unplaced))
    places, revisions, rows, changed = [], [], [], {}
    for (trajectory_id, name), label in labels.items():
        item, queue, note = items[trajectory_id], queues[name], storable(label.note)
        if earlier := stored.get((item.pk, queue.pk)):
            assignment_id = earlier[0]
            if earlier[1:] == (label.value, note):
                continue
            revisions.append(Assignment(id=assignment_id, value=label.value, independent_value=label.value))
        else:
            assignment_id = next(free_ids)
            queue.size = queue.done = queue.last_position = queue.last_position + 1
            places.append((assignment_id, queue.pk, item.pk, queue.last_position, label.value, label.value))
        rows.append((assignment_id, label.value, note))
        changed[item.pk] = item
    bulk.insert(Assignment, ("id", "queue_id", "item_id", "position", "value", "independent_value"), places)
    # No ruling of this site can have swayed a label that was given elsewhere.
    bulk.update(revisions, ("value", "independent_value"))
    bulk.insert(Label, ("assignment_id", "value", "note"), rows)
    bulk.update(list(queues.values()), ("size", "done", "last_position"))
    touched = list(changed.values())
    for start in range(0, len(touched), _BATCH):
        settle(touched[start : start + _BATCH], labels_changed=True)
    return len(rows)
