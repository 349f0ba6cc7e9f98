"""Who labels what."""

import heapq
import random
from collections.abc import Sequence

from django.db import transaction

from adjudication.actions.settling import settle
from adjudication.models import Assignment, Audit, Item, Queue, State
from harnesslab import bulk
from harnesslab.accounts.actions import log_event
from harnesslab.accounts.models import User
from harnesslab.errors import Refusal
from harnesslab.text import counted


def share_out(queues: Sequence[Queue], item_ids: Sequence[int], labels_per_item: int) -> None:
    """Even loads, with ties broken at random so that everyone is compared with everyone."""
    everyone = labels_per_item >= len(queues)
    shares = [list(item_ids) if everyone else [] for _ in queues]
    for item_id in () if everyone else item_ids:
        for share in heapq.nsmallest(labels_per_item, shares, key=lambda share: len(share) + random.random()):
            share.append(item_id)
    for queue, share in zip(queues, shares, strict=True):
        append_work(queue, share)


def append_work(queue: Queue, item_ids: Sequence[int]) -> None:
    """In an order of the queue's own, which tells nothing about the items."""
    order = enumerate(random.sample(item_ids, len(item_ids)), queue.last_position + 1)
    bulk.insert(Assignment, ("queue_id", "position", "item_id"), ((queue.pk, *place) for place in order))
    queue.last_position += len(item_ids)
    queue.size += len(item_ids)
    queue.save(update_fields=["last_position", "size"])


@transaction.atomic
def call_third(item: Item) -> None:
    """With nobody left to ask, the item stays with the lead."""
    audit = Audit.objects.select_for_update(no_key=True).get(pk=item.audit_id)
    item.refresh_from_db(from_queryset=Item.objects.select_for_update(no_key=True))
    if audit.closed_at or item.state != State.DISPUTED or item.with_lead or item.assignments.filter(tiebreak=True):
        return
    free = audit.queues.filter(annotator__is_active=True).exclude(assignments__item=item)
    if queue := free.order_by("size", "pk").first():
        append_work(queue, [item.pk])
        item.assignments.filter(queue=queue).update(tiebreak=True)
        settle([item], labels_changed=False)


@transaction.atomic
def reassign(actor: User, queue: Queue, to: User | None, limit: int | None = None) -> int:
    """Moves unlabelled items, from the end of the queue. With nobody to take them, they do with one label fewer."""
    audit = Audit.objects.select_for_update(no_key=True).get(pk=queue.audit_id)
    if audit.closed_at or audit.imported:
        raise Refusal("Only an open audit's work can be reassigned.")
    target = Queue.objects.get_or_create(audit=audit, annotator=to)[0] if to else None
    movable = queue.assignments.filter(value="").order_by("-position")
    if target:
        movable = movable.exclude(item__in=target.assignments.values("item"))
    # Items are locked first, as a save locks them, so a label that is being saved is never taken away.
    wanted = list(movable.values_list("item", flat=True)[:limit])
    items = Item.objects.select_for_update(no_key=True).order_by("pk").in_bulk(wanted)
    taken = bulk.query(
        """DELETE FROM adjudication_assignment WHERE queue_id = %s AND value = '' AND item_id = ANY(%s::bigint[])
           RETURNING item_id, tiebreak""",
        [queue.pk, wanted],
    )
    moved = [item_id for item_id, _ in taken]
    if not moved:
        others = f" that {to.username} does not already have" if to else ""
        raise Refusal(f"{queue.name} has no unlabelled item{others}.")
    bulk.execute("UPDATE adjudication_queue SET size = size - %s WHERE id = %s", [len(moved), queue.pk])
    if target:
        append_work(target, moved)
        target.assignments.filter(item__in=[item_id for item_id, tiebreak in taken if tiebreak]).update(tiebreak=True)
    else:
        settle([items[item_id] for item_id in moved], labels_changed=False)
    taker = to.username if to else "nobody"
    log_event(actor, "reassigned work", f"{audit.name}: {counted(len(moved), 'item')} from {queue.name} to {taker}")
    return len(moved)
