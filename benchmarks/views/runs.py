from pathlib import PurePosixPath

from django.core.files.storage import default_storage
from django.db.models import F, OuterRef, Subquery
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from benchmarks.actions.examining import is_outdated, start_examining
from benchmarks.case_filter import CaseSearch
from benchmarks.models import Checkup, Entry, Run, RunFile, Verdict
from benchmarks.views.search import results_context
from harnesslab.accounts.access import UserRequest, admin_required, lead_required
from harnesslab.jobs.models import Job
from harnesslab.paging import page_of


def get_run(run_id: int) -> Run:
    return get_object_or_404(Run.objects.select_related("official"), pk=run_id)


@lead_required
def runs(request: UserRequest) -> HttpResponse:
    archive = "archived" in request.GET
    archived = Run.objects.exclude(archived_at=None)
    listed = archived if archive else Run.objects.current()
    page = page_of(request, listed.select_related("official").defer("provenance", "notices").order_by("-pk"))
    return render(request, "benchmarks/runs.html", {"page": page, "archive": archive, "archived": archived.count()})


@lead_required
def run(request: UserRequest, run_id: int) -> HttpResponse:
    shown_run = get_run(run_id)
    evaluations = list(shown_run.evaluations.current())
    filters = CaseSearch(request.GET, shown_run, evaluations)
    chosen = filters.chosen_evaluation
    outcome = Verdict.objects.filter(evaluation=chosen, trajectory=OuterRef("trajectory")).values("outcome")
    shown = Entry.objects.annotate(
        title=F("trajectory__title"),
        calls=F("trajectory__calls"),
        verdict=F("outcome") if chosen == shown_run.official else Subquery(outcome),
    )
    health = filters.health
    with_corrected = chosen != health.corrected and health.corrected is not None
    if health.corrected and with_corrected:
        corrected = health.corrected.verdicts.filter(trajectory=OuterRef("trajectory"))
        shown = shown.annotate(corrected=Subquery(corrected.values("outcome")))
    context: dict[str, object] = {"run": shown_run, "evaluation": chosen, "filters": filters, "health": health}
    context |= {"with_corrected": with_corrected, "with_trials": shown_run.cases != shown_run.size}
    context["by_cargo"] = chosen and chosen.evaluator.startswith("cargo:")
    context["outdated"] = is_outdated(health.checkup, shown_run)
    if filters.cleaned_data.get("q"):
        context |= results_context(request, filters.entries(), None if chosen == shown_run.official else chosen)
    else:
        context["page"] = page_of(request, filters.entries(), shown, filters.stored_count)
    return render(request, "benchmarks/run.html", context)


@lead_required
def examine(request: UserRequest, run_id: int) -> HttpResponse:
    """A POST starts the detectors. The run's page asks with GET, and reloads once they have ended."""
    shown_run = get_run(run_id)
    if request.method == "POST":
        start_examining(shown_run)
    elif request.htmx:
        running = Checkup.objects.filter(run=shown_run, job__state__in=Job.ACTIVE).exists()
        return HttpResponse(status=204) if running else HttpResponseClientRefresh()
    return redirect(shown_run)


@lead_required
def provenance(request: UserRequest, run_id: int) -> HttpResponse:
    shown_run = get_run(run_id)
    page = page_of(request, shown_run.files.select_related("artifact").order_by("pk"))
    return render(request, "benchmarks/provenance.html", {"run": shown_run, "page": page})


@admin_required
def original(request: UserRequest, run_id: int, file_id: int) -> FileResponse:
    """For admins only: a harness may have saved keys in it."""
    file = get_object_or_404(RunFile.objects.select_related("artifact"), run=run_id, pk=file_id)
    return FileResponse(
        default_storage.open(file.artifact.storage_name),
        as_attachment=True,
        filename=PurePosixPath(file.name).name,
        content_type="application/octet-stream",
    )
