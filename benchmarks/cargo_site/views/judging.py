from django.http import HttpResponse
from django.shortcuts import redirect, render

from benchmarks.cargo_site.forms import JudgeForm
from benchmarks.cargo_site.judging import start_cargo
from benchmarks.cargo_site.models import judged_evaluations
from benchmarks.views.runs import get_run
from harnesslab.accounts.access import UserRequest, lead_required
from harnesslab.forms import refusal_shown_on


@lead_required
def run_cargo(request: UserRequest, run_id: int) -> HttpResponse:
    run, form = get_run(run_id), JudgeForm(request.POST or None, request.user)
    if form.is_valid():
        with refusal_shown_on(form):
            return redirect(start_cargo(request.user, run, **form.options()))
    context = {"run": run, "form": form, "evaluations": judged_evaluations().filter(run=run)}
    return render(request, "benchmarks/cargo/run.html", context)
