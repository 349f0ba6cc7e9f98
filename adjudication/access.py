"""The only ways from an annotator to their work. Another person's is a 404, exactly like work that does not exist."""

from django.shortcuts import get_object_or_404

from adjudication.models import Assignment, Queue
from harnesslab.accounts.models import User


def access_queue(user: User, queue_id: int) -> Queue:
    return get_object_or_404(Queue.objects.select_related("audit"), pk=queue_id, annotator=user)


def access_assignment(user: User, queue_id: int, position: int, *, to_read: bool = False) -> Assignment:
    """`to_read` brings the audit and the trajectory along."""
    related = ["queue__audit", "item__trajectory__conduct"] if to_read else ["queue"]
    assignments = Assignment.objects.select_related(*related)
    return get_object_or_404(assignments, queue=queue_id, position=position, queue__annotator=user)
