from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from benchmarks.actions.runs import correct_run, set_archived
from benchmarks.models import Evaluation, Run
from benchmarks.models.runs import LONGEST_NAME
from benchmarks.views.runs import get_run
from harnesslab.accounts.access import UserRequest, lead_required
from harnesslab.forms import refusal_shown_on


class CorrectionForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME, help_text="Commands know the run by this name.")
    model = forms.CharField(max_length=LONGEST_NAME, required=False)
    official = forms.ModelChoiceField(
        Evaluation.objects.none(),
        label="Official evaluator",
        empty_label=None,
        required=False,
        help_text="Its verdicts give the run's score. Every evaluator's verdicts are kept.",
    )

    def __init__(self, data: Any, run: Run) -> None:
        super().__init__(data, initial={"name": run.name, "model": run.model, "official": run.official_id})
        field: Any = self.fields["official"]
        field.queryset = run.evaluations.filter(corrects="")
        field.label_from_instance = lambda evaluation: evaluation.name
        if not run.official_id:
            del self.fields["official"]


@lead_required
def run_settings(request: UserRequest, run_id: int) -> HttpResponse:
    run = get_run(run_id)
    form = CorrectionForm(request.POST or None, run)
    if form.is_valid():
        with refusal_shown_on(form):
            changes = correct_run(request.user, get_run(run_id), **form.cleaned_data)
            messages.success(request, f"Changed {'; '.join(changes)}." if changes else "Nothing changed.")
            return redirect("run_settings", run_id)
    return render(request, "benchmarks/run_settings.html", {"run": run, "form": form})


@lead_required
@require_POST
def run_archive(request: UserRequest, run_id: int) -> HttpResponse:
    set_archived(request.user, get_run(run_id), request.POST.get("archived") == "1")
    return redirect("run_settings", run_id)
