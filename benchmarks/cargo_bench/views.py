import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from benchmarks.cargo.bench.items import SHIPPED_BENCH, SHIPPED_GOLDEN, read_bench
from benchmarks.cargo.bench.trials import MOST_REPEATS, USUAL_JUDGES, chosen_judges, grouped
from benchmarks.cargo.golden import read_golden
from benchmarks.cargo.judges import JUDGES
from benchmarks.cargo_bench.asking import offered_models
from benchmarks.cargo_bench.job import Comparing, comparison_of, start_comparison
from benchmarks.evaluators.judges.judge import LONGEST_PROMPT
from benchmarks.formats.finding import named_file
from benchmarks.formats.reading import SourceFile
from harnesslab.accounts.access import UserRequest, admin_required, lead_required
from harnesslab.charts import Interval
from harnesslab.dot_plots import around_zero
from harnesslab.forms import refusal_shown_on
from harnesslab.jobs.models import Job
from harnesslab.uploading import scratch_folder

T = TypeVar("T")
_LISTED = 50


class CompareForm(forms.Form):
    judges = forms.MultipleChoiceField(
        choices=[(name, judge.title) for name, judge in JUDGES.items() if name != "custom"],
        initial=USUAL_JUDGES,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    prompt = forms.CharField(
        label="Your own prompt",
        required=False,
        max_length=LONGEST_PROMPT,
        widget=forms.Textarea(attrs={"rows": 3}),
        help_text="Optional. It runs as one more judge, which sees the question, reference, context and answer.",
    )
    bench = forms.FileField(required=False, help_text="Empty uses the shipped Cargo-Bench.")
    golden = forms.FileField(label="Its golden set", required=False, help_text="Empty uses the shipped one.")
    model = forms.ChoiceField(choices=lambda: [(label, label) for label in offered_models()])
    repeats = forms.IntegerField(initial=1, min_value=1, max_value=MOST_REPEATS, help_text="Each is asked afresh.")
    max_calls = forms.IntegerField(
        label="Cap on calls", required=False, min_value=1, help_text="Each judge makes one call per item and repeat."
    )


@lead_required
def comparisons(request: UserRequest) -> HttpResponse:
    jobs = Job.objects.filter(kind=Comparing.name).defer("params", "log").order_by("-pk")[:_LISTED]
    return render(request, "benchmarks/cargo_bench/comparisons.html", {"jobs": jobs})


@admin_required
def compare(request: UserRequest) -> HttpResponse:
    form = CompareForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        given = form.cleaned_data
        with refusal_shown_on(form):
            judges = chosen_judges(given["judges"], given["prompt"])
            golden = _read(read_golden, given["golden"], SHIPPED_GOLDEN)
            groups = grouped(golden, _read(read_bench, given["bench"], SHIPPED_BENCH))
            name = given["bench"].name if given["bench"] else "Cargo-Bench"
            endpoint, model = offered_models()[given["model"]]
            limits = given["repeats"], given["max_calls"]
            return redirect(start_comparison(request.user, name, groups, judges, endpoint, model, *limits))
    return render(request, "benchmarks/cargo_bench/compare.html", {"form": form, "offered": offered_models()})


@lead_required
def comparison(request: UserRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=job_id, kind=Comparing.name)
    if job.state != Job.State.DONE:
        return redirect(job)
    found = comparison_of(job)
    best = max(found.judges, key=lambda judge: judge.di.value if judge.di else -2)
    intervals = [Interval(judge.title, judge.di, judge is best) for judge in found.judges if judge.di]
    slices = [judge.families | judge.kinds for judge in found.judges]
    context = {
        "job": job,
        "found": found,
        "best": best,
        "chart": around_zero("Discrimination index", intervals, digits=2) if intervals else "",
        "rows": [(name.replace("/", ": "), [one[name] for one in slices]) for name in sorted(slices[0])],
        "differences": [(JUDGES[one.a].title, JUDGES[one.b].title, one) for one in found.differences],
    }
    return render(request, "benchmarks/cargo_bench/comparison.html", context)


def _read(reader: Callable[[SourceFile], T], upload: Any, shipped: Path) -> T:
    if not upload:
        return reader(named_file(shipped))
    with tempfile.NamedTemporaryFile(dir=scratch_folder()) as copy:
        copy.writelines(upload.chunks())
        copy.flush()
        return reader(SourceFile(Path(copy.name), upload.name))
