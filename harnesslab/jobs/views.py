from django import forms
from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from harnesslab.accounts.access import UserRequest, lead_required
from harnesslab.accounts.models import User
from harnesslab.celery import LONG, SHORT
from harnesslab.errors import Refusal
from harnesslab.jobs import actions
from harnesslab.jobs.kinds import housekeeping_kinds
from harnesslab.jobs.models import Job, Unit, Worker
from harnesslab.paging import page_of

_ERRORS_SHOWN = 20


class CapsForm(forms.Form):
    max_calls = forms.IntegerField(label="Cap on model calls", required=False, min_value=1, max_value=10**15)
    max_tokens = forms.IntegerField(label="Cap on tokens", required=False, min_value=1, max_value=10**15)


def _controlled_by(user: User) -> QuerySet[Job]:
    """Leads watch every job, and control their own."""
    return Job.objects.all() if user.is_admin else Job.objects.filter(created_by=user)


@lead_required
def jobs(request: UserRequest) -> HttpResponse:
    workers = list(Worker.objects.alive().order_by("queue", "name"))
    counts = Job.objects.filter(state__in=Job.ACTIVE).values("queue")
    counted = counts.annotate(queued=Count("pk", Q(state="queued")), running=Count("pk", Q(state="running")))
    by_queue = {row["queue"]: row for row in counted}
    queues = [
        by_queue.get(name, {}) | {"name": name, "workers": [one for one in workers if one.queue == name]}
        for name in (SHORT, LONG)
    ]
    routine = Q(kind__in=housekeeping_kinds(), state=Job.State.DONE, units_failed=0)
    show_all = "all" in request.GET
    listed = Job.objects.all() if show_all else Job.objects.exclude(routine)
    listed = listed.alias(is_active=Q(state__in=Job.ACTIVE)).order_by("-is_active", "-pk")
    page = page_of(request, listed.select_related("created_by").defer("log", "params", "result"))
    context = {"queues": queues, "page": page, "show_all": show_all, "routine": Job.objects.filter(routine).count()}
    return render(request, "jobs/jobs.html", context)


@lead_required
def job(request: UserRequest, job_id: int) -> HttpResponse:
    shown = get_object_or_404(Job.objects.select_related("created_by"), pk=job_id)
    context = {
        "job": shown,
        "no_worker": shown.active and not (Worker.objects.alive().filter(queue=shown.queue) or shown.leases.exists()),
        "errors": shown.units.filter(state=Unit.State.ERROR).exclude(key=Unit.CONCLUSION)[:_ERRORS_SHOWN],
        "in_control": _controlled_by(request.user).filter(pk=job_id).exists(),
        "resumable": actions.can_resume(shown),
        "caps": CapsForm(initial={"max_calls": shown.max_calls, "max_tokens": shown.max_tokens}),
    }
    return render(request, "jobs/job.html", context)


@lead_required
@require_POST
def job_cancel(request: UserRequest, job_id: int) -> HttpResponse:
    actions.cancel(request.user, get_object_or_404(_controlled_by(request.user), pk=job_id))
    return redirect("job", job_id)


@lead_required
@require_POST
def job_resume(request: UserRequest, job_id: int) -> HttpResponse:
    shown = get_object_or_404(_controlled_by(request.user), pk=job_id)
    caps = CapsForm(request.POST)
    if not caps.is_valid():
        raise Refusal("A cap is a whole number above zero, or empty for none.")
    actions.resume(request.user, shown, **caps.cleaned_data)
    return redirect(shown)
