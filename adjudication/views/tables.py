"""Adding a table of labels or verdicts to a run."""

import tempfile
from pathlib import Path
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from adjudication.actions.label_tables import DEFAULT_AUDIT, import_label_table
from benchmarks.actions.matching import BadRows
from benchmarks.actions.outside_verdicts import import_verdict_table
from benchmarks.formats.reading import SourceFile
from benchmarks.models import Run
from benchmarks.views.runs import get_run
from harnesslab.accounts.access import UserRequest, lead_required
from harnesslab.errors import Refusal

_MAX_MEGABYTES = 20
_FAULTS_SHOWN = 200


class _TableForm(forms.Form):
    file = forms.FileField(help_text=f"CSV, TSV, xlsx or JSON Lines, up to {_MAX_MEGABYTES} MB.")

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > _MAX_MEGABYTES * 10**6:
            raise forms.ValidationError(f"This file is over {_MAX_MEGABYTES} MB; import it by command.")
        return self.cleaned_data["file"]


class LabelsForm(_TableForm):
    prefix = "labels"
    audit = forms.CharField(initial=DEFAULT_AUDIT, max_length=200, help_text="Tables under one name form one audit.")
    by_model = forms.BooleanField(required=False, label="A model gave these labels, not people")


class VerdictsForm(_TableForm):
    prefix = "verdicts"
    evaluator = forms.CharField(required=False, max_length=200, help_text="Optional. The file's name otherwise.")
    kind = forms.ChoiceField(
        choices=[("mixed", "Mixed or unknown"), ("llm", "LLM judge"), ("deterministic", "Deterministic")]
    )


@lead_required
def run_tables(request: UserRequest, run_id: int) -> HttpResponse:
    run = get_run(run_id)
    context: dict[str, Any] = {"run": run, "labels": LabelsForm(), "verdicts": VerdictsForm()}
    if request.method == "POST":
        form = (VerdictsForm if "verdicts-kind" in request.POST else LabelsForm)(request.POST, request.FILES)
        context[str(form.prefix)] = form
        try:
            if form.is_valid():
                return _apply(request, run, form)
        except BadRows as refusal:
            context |= {"refusal": refusal, "faults": refusal.faults[:_FAULTS_SHOWN]}
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(request, "adjudication/run_tables.html", context)


def _apply(request: UserRequest, run: Run, form: _TableForm) -> HttpResponse:
    given = form.cleaned_data
    with tempfile.NamedTemporaryFile() as copy:
        copy.writelines(given["file"].chunks())
        copy.flush()
        file = SourceFile(Path(copy.name), given["file"].name)
        if isinstance(form, LabelsForm):
            done = import_label_table(request.user, run, file, by_model=given["by_model"], audit_name=given["audit"])
            messages.success(request, str(done))
            return redirect("audit", done.audit.pk)
        messages.success(request, str(import_verdict_table(run, file, given["evaluator"], given["kind"])))
        return redirect("run_report", run.pk)
