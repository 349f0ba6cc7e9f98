"""The annotator's pages. Nothing here may read a verdict, a ruling, a run or another person's label."""

import msgspec
from django.db.models import F
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST
from django.views.decorators.vary import vary_on_headers

from adjudication.access import access_assignment, access_queue
from adjudication.actions import labelling
from adjudication.models import Assignment, Queue
from benchmarks.views.steps import part_response, viewer_context
from harnesslab.accounts.access import UserRequest
from harnesslab.errors import Refusal
from harnesslab.paging import page_of


def home(request: UserRequest) -> HttpResponse:
    return redirect("runs" if request.user.is_lead else "queues")


def queues(request: UserRequest) -> HttpResponse:
    own = Queue.objects.filter(annotator=request.user, size__gt=0).select_related("audit")
    page = page_of(request, own.order_by(F("audit__closed_at").desc(nulls_first=True), "-pk"))
    return render(request, "adjudication/queues.html", {"page": page})


def queue(request: UserRequest, queue_id: int) -> HttpResponse:
    own = access_queue(request.user, queue_id)
    shown = Assignment.objects.annotate(title=F("item__trajectory__title"))
    page = page_of(request, own.assignments.order_by("position"), shown, own.size)
    return render(request, "adjudication/queue.html", {"queue": own, "audit": own.audit, "page": page})


def resume(request: UserRequest, queue_id: int) -> HttpResponse:
    own = access_queue(request.user, queue_id)
    return redirect(next(iter(_upcoming(own, 1)), own.get_absolute_url()))


@vary_on_headers("X-Requested-With")
@ensure_csrf_cookie
def review(request: UserRequest, queue_id: int, position: int) -> HttpResponse:
    assignment = access_assignment(request.user, queue_id, position, to_read=True)
    own, record, label = assignment.queue, assignment.item.trajectory.record, assignment.label
    positions = own.assignments.values_list("position", flat=True)
    gapless = own.size == own.last_position
    context = viewer_context(assignment.item.trajectory, reverse("review_part", args=[queue_id, position])) | {
        "queue": own,
        "audit": own.audit,
        "position": position,
        "previous": position - 1 if gapless else positions.filter(position__lt=position).order_by("position").last(),
        "next": (position + 1) % (own.size + 1)
        if gapless
        else positions.filter(position__gt=position).order_by("position").first(),
        "guideline": own.audit.guideline,
        "reference": record.task.reference if own.audit.show_reference else None,
        "value": assignment.value,
        "state": {
            "url": assignment.get_absolute_url(),
            "draft": f"draft:{own.audit.created_at.timestamp()}:{queue_id}:{position}",
            "upcoming": next(iter(_upcoming(own, 1, besides=position)), None),
            "closed": own.audit.closed_at is not None,
            "saved": label and {"note": label.note, "step_notes": label.step_notes, "broken": label.broken},
        },
    }
    fragment = request.headers.get("X-Requested-With") == "fetch"
    return render(request, f"adjudication/{'review_panes' if fragment else 'review'}.html", context)


def review_part(request: UserRequest, queue_id: int, position: int) -> HttpResponse:
    assignment = access_assignment(request.user, queue_id, position, to_read=True)
    return part_response(request, assignment.item.trajectory)


@require_POST
def label(request: UserRequest, queue_id: int, position: int) -> JsonResponse:
    assignment = access_assignment(request.user, queue_id, position)
    try:
        given = msgspec.json.decode(request.body, type=labelling.Submission)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Refusal(f"The label could not be read: {error}.") from error
    labelling.save_label(assignment, given)
    return _what_follows(assignment)


@require_POST
def skip(request: UserRequest, queue_id: int, position: int) -> JsonResponse:
    assignment = access_assignment(request.user, queue_id, position)
    labelling.skip(assignment)
    return _what_follows(assignment)


def _what_follows(assignment: Assignment) -> JsonResponse:
    own = assignment.queue
    following, after_that, *_ = [*_upcoming(own, 2, besides=assignment.position), None, None]
    return JsonResponse(
        {"next": following, "upcoming": after_that, "done": own.done, "size": own.size, "queue": own.get_absolute_url()}
    )


def _upcoming(own: Queue, count: int, besides: int = 0) -> list[str]:
    return [reverse("review", args=[own.pk, position]) for position in own.upcoming(count, besides)]
