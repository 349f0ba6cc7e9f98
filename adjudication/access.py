"""The only ways from an annotator to their work. Another person's is a 404, exactly like work that does not exist."""

from django.http import Http404
from django.shortcuts import get_object_or_404

from adjudication.models import Assignment, Audit, Guideline, Item, Queue
from benchmarks.models import Conduct, Trajectory
from harnesslab.accounts.models import User
from harnesslab.lookups import Lookup

_PLACE = "FROM adjudication_assignment a JOIN adjudication_queue q ON q.id = a.queue_id"
_OWN = "WHERE q.annotator_id = %s AND q.id = %s AND a.position = %s"
_TO_LABEL = Lookup(f"{_PLACE} {_OWN}", a=Assignment, q=Queue)
_TO_READ = Lookup(
    f"""{_PLACE} JOIN adjudication_audit u ON u.id = q.audit_id
        LEFT JOIN adjudication_guideline g ON g.audit_id = u.id AND g.version = u.guideline_version
        JOIN adjudication_item i ON i.id = a.item_id JOIN benchmarks_trajectory t ON t.id = i.trajectory_id
        LEFT JOIN benchmarks_conduct c ON c.trajectory_id = t.id {_OWN}""",
    a=Assignment,
    q=Queue,
    u=Audit,
    g=Guideline,
    i=Item,
    t=Trajectory,
    c=Conduct,
)


def access_queue(user: User, queue_id: int) -> Queue:
    return get_object_or_404(Queue.objects.select_related("audit"), pk=queue_id, annotator=user)


def access_assignment(user: User, queue_id: int, position: int, *, to_read: bool = False) -> Assignment:
    """`to_read` brings along all that the review page shows."""
    if not (found := (_TO_READ if to_read else _TO_LABEL).one(user.pk, queue_id, position)):
        raise Http404
    assignment, assignment.queue, *rest = found
    if rest:
        audit, audit.guideline, item, item.trajectory, conduct = rest
        assignment.queue.audit, assignment.item = audit, item
        Trajectory.conduct.related.set_cached_value(item.trajectory, conduct)
    return assignment
