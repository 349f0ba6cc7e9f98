from django.contrib import messages
from django.db.models import OuterRef, Subquery
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from benchmarks.errata import actions, files
from benchmarks.errata.applying import definitions_of, errata_on
from benchmarks.errata.forms import ErratumForm, ImportForm, fields_of
from benchmarks.errata.models import DEFINITION, Erratum
from benchmarks.errata.shapes import Definition
from benchmarks.models import Entry, Run, Verdict
from benchmarks.trajectory import Reference
from harnesslab.accounts.access import UserRequest, lead_required
from harnesslab.forms import refusal_shown_on
from harnesslab.paging import page_of
from harnesslab.text import storable


@lead_required
def errata(request: UserRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        with refusal_shown_on(form):
            file = form.cleaned_data["file"]
            messages.success(request, str(actions.add_all(request.user, files.read(file, file.name))))
            return redirect("errata")
    page = page_of(request, Erratum.objects.latest_versions().defer("packed").order_by("-created_at", "-pk"))
    return render(request, "benchmarks/errata/list.html", {"form": form, "page": page})


@lead_required
def download(request: UserRequest) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="errata.json"'}
    return HttpResponse(files.exported(), "application/json", headers=headers)


@lead_required
def of_trajectory(request: UserRequest, run_id: int, trajectory_id: int) -> HttpResponse:
    for definition in definitions_of(Entry.objects.filter(run=run_id, trajectory=trajectory_id)).values():
        return redirect(reverse("erratum", query=definition._asdict()))
    raise Http404


@lead_required
def erratum(request: UserRequest) -> HttpResponse:
    definition = Definition(*(storable(request.GET.get(name, "")) for name in DEFINITION))
    history = list(Erratum.objects.of(definition).select_related("created_by"))
    named = Entry.objects.filter(run__benchmark=definition.benchmark, suite=definition.suite, case=definition.case)
    defined = [pk for pk, one in definitions_of(named).items() if one == definition]
    entry = Entry.objects.filter(pk__in=defined).order_by("pk").first()
    if not (entry or history):
        raise Http404
    task = entry.trajectory.record.task if entry else None
    was = task.reference if task else next((one.correction.was for one in history if one.correction.was), None)
    present = (history[-1].correction.expected if history else None) or was or Reference()
    initial = fields_of(present) | {"kind": history[-1].kind if history else "unreliable"}
    form = ErratumForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with refusal_shown_on(form):
            seen = len(history) if request.POST.get("versions") == str(len(history)) else -1
            messages.success(request, str(actions.revise(request.user, form.row(definition, was, present), seen)))
            return redirect(request.get_full_path())
    runs = Run.objects.filter(entries__in=defined).distinct().order_by("pk")
    context = {"definition": definition, "history": history, "form": form, "task": task, "runs": runs}
    return render(request, "benchmarks/errata/erratum.html", context)


@lead_required
def of_run(request: UserRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=run_id)
    on_entry = errata_on(run)
    evaluation = next((one for one in run.evaluations.current() if one.applies_errata), None)
    outcome = Verdict.objects.filter(evaluation=evaluation, trajectory=OuterRef("trajectory")).values("outcome")
    page = page_of(request, run.entries.filter(pk__in=on_entry).annotate(now=Subquery(outcome)).order_by("position"))
    rows = [(entry, on_entry[entry.pk]) for entry in page]
    return render(request, "benchmarks/errata/run.html", {"run": run, "page": page, "rows": rows})
