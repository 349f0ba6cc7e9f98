from django.db.models import Max, Min, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from benchmarks.actions.verdicts import open_verdicts
from benchmarks.models import Entry, Trajectory
from benchmarks.views.diagnostics import diagnostics_context
from benchmarks.views.steps import part_response, viewer_context
from harnesslab.accounts.access import UserRequest, lead_required


@lead_required
def trajectory(request: UserRequest, run_id: int, trajectory_id: int) -> HttpResponse:
    entry = get_object_or_404(Entry.objects.select_related("run", "trajectory"), run=run_id, trajectory=trajectory_id)
    record = entry.trajectory.record
    beside = Entry.objects.filter(run=run_id, position__in=[entry.position - 1, entry.position + 1]).aggregate(
        previous=Max("trajectory", filter=Q(position__lt=entry.position)),
        next=Min("trajectory", filter=Q(position__gt=entry.position)),
    )
    verdicts = open_verdicts(request.user, entry.run, trajectory_id)
    context = viewer_context(entry.trajectory, reverse("trajectory_part", args=[trajectory_id])) | {
        "entry": entry,
        "run": entry.run,
        "record": record,
        "beside": beside,
        "verdicts": verdicts,
        **diagnostics_context(entry, record, verdicts),
    }
    return render(request, "benchmarks/trajectory.html", context)


@lead_required
def trajectory_part(request: UserRequest, trajectory_id: int) -> HttpResponse:
    return part_response(request, get_object_or_404(Trajectory, pk=trajectory_id))
