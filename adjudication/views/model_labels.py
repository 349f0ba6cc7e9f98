from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from adjudication.actions.model_labels import start_model_labelling
from adjudication.models import Audit
from benchmarks.cargo_bench.asking import offered_models
from benchmarks.views.runs import get_run
from harnesslab.accounts.access import UserRequest, admin_required
from harnesslab.errors import Refusal
from harnesslab.forms import Choices, refusal_shown_on


def _models() -> Choices:
    return [(label, label) for label in offered_models()]


class ModelLabelsForm(forms.Form):
    audit = forms.ChoiceField(label="Trajectories", required=False, help_text="An audit brings its own guideline.")
    model = forms.ChoiceField(label="First annotator", choices=_models, help_text="It also reconciles.")
    second = forms.ChoiceField(label="Second annotator", choices=_models)
    max_calls = forms.IntegerField(
        label="Cap on calls", required=False, min_value=1, help_text="A trajectory takes two calls, or three."
    )


@admin_required
def run_model_labels(request: UserRequest, run_id: int) -> HttpResponse:
    run, form, offered = get_run(run_id), ModelLabelsForm(request.POST or None), offered_models()
    field = form.fields["audit"]
    assert isinstance(field, forms.ChoiceField)
    field.choices = [("", "The whole run"), *run.audits.order_by("-pk").values_list("pk", "name")]
    if form.is_valid():
        given = form.cleaned_data
        with refusal_shown_on(form):
            (endpoint, model), (other_endpoint, second) = offered[given["model"]], offered[given["second"]]
            if endpoint != other_endpoint:
                raise Refusal("Choose two models of one endpoint.")
            source = get_object_or_404(Audit, pk=given["audit"]) if given["audit"] else run
            return redirect(start_model_labelling(request.user, source, endpoint, model, second, given["max_calls"]))
    return render(request, "adjudication/model_labels.html", {"run": run, "form": form, "offered": offered})
