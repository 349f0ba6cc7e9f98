from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from benchmarks.actions.launching import readiness, start_launch
from benchmarks.actions.launching.rescoring import MOST_TIMES, start_rescoring, why_not_rescorable
from benchmarks.actions.launching.spec import Spec, changes_since, launch_of, offered_models, settings_to_repeat
from benchmarks.actions.retrying import settings_of, start_retry
from benchmarks.launch_forms import LaunchForm, RetryForm
from benchmarks.models import Run
from benchmarks.runners import runner_named
from benchmarks.views.runs import get_run
from harnesslab.accounts.access import UserRequest, admin_required
from harnesslab.errors import Refusal
from harnesslab.forms import refusal_shown_on


@admin_required
def launch(request: UserRequest) -> HttpResponse:
    if "benchmark" in request.GET:
        return _launch_form(request, Spec(benchmark=request.GET["benchmark"]))
    return render(request, "benchmarks/launch/choose.html", {"harnesses": readiness(), "models": offered_models()})


@admin_required
def run_again(request: UserRequest, run_id: int) -> HttpResponse:
    run = get_run(run_id)
    return _launch_form(request, settings_to_repeat(run), run)


def _launch_form(request: UserRequest, start: Spec, again: Run | None = None) -> HttpResponse:
    runner = runner_named(start.benchmark)
    form = LaunchForm(request.POST or None, runner, start)
    if form.is_valid():
        with refusal_shown_on(form):
            return redirect(start_launch(request.user, form.spec(), again))
    before = launch_of(again) if again else None
    context = {"form": form, "runner": runner, "again": again, "changes": before and changes_since(before, runner)}
    return render(request, "benchmarks/launch/launch.html", context)


@admin_required
def retry(request: UserRequest, run_id: int) -> HttpResponse:
    run = get_run(run_id)
    before, start = launch_of(run), settings_of(run)
    context: dict[str, object] = {
        "run": run,
        "launch": before,
        "no_rescoring": why_not_rescorable(run),
        "most_times": MOST_TIMES,
    }
    context["judges"] = [] if run.job_id else offered_models()
    try:
        runner = runner_named(start.benchmark)
    except Refusal as refusal:
        return render(request, "benchmarks/launch/retry.html", context | {"lacks": str(refusal)})
    form = RetryForm(request.POST or None, runner, start, run)
    if form.is_valid():
        with refusal_shown_on(form):
            return redirect(start_retry(request.user, run, form.cleaned_data["which"], form.spec()))
    changes = before and changes_since(before, runner)
    return render(request, "benchmarks/launch/retry.html", context | {"form": form, "changes": changes})


@admin_required
@require_POST
def rescore(request: UserRequest, run_id: int) -> HttpResponse:
    times, judge = request.POST.get("times", ""), request.POST.get("judge", "")
    return redirect(start_rescoring(request.user, get_run(run_id), int(times[:9]) if times.isdecimal() else 0, judge))
