from io import BytesIO
from typing import Any

import msgspec
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify

from benchmarks.cargo.golden import Golden, Point
from benchmarks.cargo.splitting import points_of
from benchmarks.cargo.traces import trace_of
from benchmarks.cargo_site.forms import ItemForm, PointForms, UploadForm
from benchmarks.cargo_site.golden_sets import as_lines, change_item, upload_golden
from benchmarks.cargo_site.models import GoldenVersion, judged_evaluations
from benchmarks.models import Entry
from harnesslab.accounts.access import UserRequest, lead_required
from harnesslab.forms import refusal_shown_on
from harnesslab.paging import PAGE_SIZE


@lead_required
def golden_sets(request: UserRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with refusal_shown_on(form):
            file = form.cleaned_data["file"]
            return redirect(upload_golden(request.user, form.cleaned_data["name"], file, file.name))
    context = {"form": form, "sets": GoldenVersion.objects.newest(), "evaluations": judged_evaluations()[:20]}
    return render(request, "benchmarks/cargo/sets.html", context)


@lead_required
def golden(request: UserRequest, golden_id: int) -> HttpResponse:
    version = get_object_or_404(GoldenVersion, pk=golden_id)
    versions = list(GoldenVersion.objects.history(version.name).select_related("created_by")[:PAGE_SIZE])
    page = Paginator(version.items, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"golden": version, "versions": versions, "latest": versions[0], "page": page}
    return render(request, "benchmarks/cargo/golden.html", context)


@lead_required
def golden_download(request: UserRequest, golden_id: int) -> FileResponse:
    version = get_object_or_404(GoldenVersion, pk=golden_id)
    name = f"{slugify(str(version))}.jsonl"
    return FileResponse(BytesIO(as_lines(version)), as_attachment=True, filename=name, content_type="application/jsonl")


@lead_required
def golden_item(request: UserRequest, golden_id: int) -> HttpResponse:
    """Edits the item `id`, or adds one, which starts from the trace of `entry` if that is given."""
    version, old_id = get_object_or_404(GoldenVersion, pk=golden_id), request.GET.get("id")
    item = None if old_id is None else version.item(old_id)
    if old_id is not None and not item:
        raise Http404
    shown = points_of(item) if item else []
    data = request.POST if request.method == "POST" else None
    form = ItemForm(data, initial=msgspec.structs.asdict(item) if item else _promoted(request))
    points = PointForms(data, initial=[msgspec.structs.asdict(point) for point in shown])
    removing = bool(item) and "remove" in request.POST
    if removing or (form.is_valid() and points.is_valid()):
        with refusal_shown_on(form):
            saved = change_item(request.user, version, old_id, None if removing else _edited(item, form, points))
            messages.success(request, f"The set is now {saved}.")
            return redirect(saved)
    context = {"golden": version, "item": item, "form": form, "points": points, "promoting": "entry" in request.GET}
    return render(request, "benchmarks/cargo/item.html", context)


def _edited(item: Golden | None, form: ItemForm, points: Any) -> Golden:
    """A split by rule that nobody touched is not stored, so it follows the reference."""
    typed = [Point(**one) for one in points.cleaned_data if one.get("text")]
    return form.golden([] if item and not item.points and typed == points_of(item) else typed)


def _promoted(request: UserRequest) -> dict[str, str]:
    if not (number := request.GET.get("entry", "")).isdecimal():
        return {}
    trace = trace_of(get_object_or_404(Entry, pk=number[:20]).trajectory.record)
    return {"id": trace.id, "question": trace.question, "reference": trace.answer}
