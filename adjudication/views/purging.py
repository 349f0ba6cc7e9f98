from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from adjudication.actions.purging import plan_purge, purge_run
from benchmarks.views.runs import get_run
from harnesslab.accounts.access import UserRequest, admin_required
from harnesslab.errors import Refusal
from harnesslab.forms import refusal_shown_on


class ConfirmationForm(forms.Form):
    name = forms.CharField(label="Type the run's name to confirm", widget=forms.TextInput({"autocomplete": "off"}))
    labels = forms.IntegerField()


@admin_required
def run_delete(request: UserRequest, run_id: int) -> HttpResponse:
    run = get_run(run_id)
    form = ConfirmationForm(request.POST or None)
    if form.is_valid():
        with refusal_shown_on(form):
            if form.cleaned_data["name"] != run.name.strip():
                raise Refusal("That is not this run's name, so nothing was deleted.")
            purge_run(request.user, run, form.cleaned_data["labels"])
            messages.success(request, f"Deleted {run.name}.")
            return redirect("runs")
    return render(request, "adjudication/run_delete.html", {"run": run, "purge": plan_purge(run), "form": form})
