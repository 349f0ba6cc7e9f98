import tempfile
from pathlib import Path
from typing import Any

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from benchmarks import codec
from benchmarks.actions.judging import start_judging
from benchmarks.actions.judging.batches import read_batch, write_batch
from benchmarks.actions.judging.storing import MOST_REPEATS
from benchmarks.actions.verdicts import open_verdicts
from benchmarks.evaluators.judges import JUDGES, judge_named
from benchmarks.evaluators.judges.judge import LONGEST_PROMPT
from benchmarks.formats.reading import SourceFile
from benchmarks.models import Entry, JudgeCalls, Run
from benchmarks.views.runs import get_run
from harnesslab.accounts.access import UserRequest, admin_required, lead_required
from harnesslab.config import load_config
from harnesslab.errors import Refusal
from harnesslab.forms import refusal_shown_on
from harnesslab.llm.messages import Exchange
from harnesslab.uploading import scratch_folder


class JudgeForm(forms.Form):
    judge = forms.ChoiceField(choices=lambda: [(name, judge.title) for name, judge in JUDGES.items()])
    prompt = forms.CharField(
        label="Your own rubric",
        required=False,
        max_length=LONGEST_PROMPT,
        widget=forms.Textarea(attrs={"rows": 4}),
        help_text="Optional. The transcript and the form of the answer are added to it.",
    )
    repeats = forms.IntegerField(initial=1, min_value=1, max_value=MOST_REPEATS, help_text="Each is asked afresh.")
    temperature = forms.FloatField(required=False, min_value=0, max_value=2, help_text="Empty leaves it to the model.")
    model = forms.ChoiceField(required=False)
    concurrency = forms.IntegerField(required=False, min_value=1, help_text="At most the endpoint's limit.")
    max_calls = forms.IntegerField(label="Cap on calls", required=False, min_value=1)
    max_tokens = forms.IntegerField(label="Cap on tokens", required=False, min_value=1)
    batch_model = forms.CharField(label="Model that will answer", required=False, max_length=200)

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        endpoints = load_config().endpoints
        self.offered = {f"{name}: {model}": (name, model) for name in endpoints for model in endpoints[name].models}
        field: Any = self.fields["model"]
        field.choices = [(label, label) for label in self.offered]


class AnswersForm(forms.Form):
    file = forms.FileField(label="The batch's output or error file")


@admin_required
def run_judge(request: UserRequest, run_id: int) -> HttpResponseBase:
    run, action = get_run(run_id), request.POST.get("action")
    form = JudgeForm(request.POST if action in ("start", "write") else None)
    answers = AnswersForm(request.POST, request.FILES) if action == "read" else AnswersForm()
    if form.is_valid():
        with refusal_shown_on(form):
            return ask_judge(request, run, form)
    if answers.is_valid():
        upload = answers.cleaned_data["file"]
        with refusal_shown_on(answers), tempfile.NamedTemporaryFile(dir=scratch_folder()) as copy:
            copy.writelines(upload.chunks())
            copy.flush()
            messages.success(request, str(read_batch(run, [SourceFile(Path(copy.name), upload.name)])))
            return redirect("run_report", run.pk)
    return render(request, "benchmarks/judge.html", {"run": run, "form": form, "answers": answers})


def ask_judge(request: UserRequest, run: Run, form: JudgeForm, only: list[int] | None = None) -> HttpResponseBase:
    given = form.cleaned_data
    judge = judge_named(given["judge"], {name: given[name] for name in ("prompt", "temperature")})
    if request.POST["action"] == "write":
        out = tempfile.TemporaryFile(dir=scratch_folder())  # noqa: SIM115 - closed with the response
        try:
            write_batch(run, judge, given["batch_model"], given["repeats"], out)
        except Refusal:
            out.close()
            raise
        out.seek(0)
        return FileResponse(out, as_attachment=True, filename="judge-requests.jsonl", content_type="application/jsonl")
    if not given["model"]:
        raise Refusal("Choose a model.")
    endpoint, model = form.offered[given["model"]]
    limits = {name: given[name] for name in ("repeats", "concurrency", "max_calls", "max_tokens")}
    return redirect(start_judging(request.user, run, judge, endpoint, model, trajectory_ids=only, **limits))


@lead_required
def judge_calls(request: UserRequest, run_id: int, trajectory_id: int) -> HttpResponse:
    entry = get_object_or_404(Entry.objects.select_related("run"), run=run_id, trajectory=trajectory_id)
    verdicts = open_verdicts(request.user, entry.run, trajectory_id)
    chosen = next((one for one in verdicts if str(one.pk) == request.GET.get("verdict")), None)
    calls = JudgeCalls.objects.filter(verdict=chosen).first() if chosen else None
    exchanges = codec.unpack(calls.packed, list[Exchange]) if calls else []
    context = {
        "run": entry.run,
        "entry": entry,
        "verdict": chosen,
        "exchanges": [(one, {k: v for k, v in one.request.items() if k != "messages"}) for one in exchanges],
    }
    return render(request, "benchmarks/judge_calls.html", context)
