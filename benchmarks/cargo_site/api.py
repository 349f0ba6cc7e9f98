from typing import Any

import msgspec
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from ninja import Router

from benchmarks.cargo_site.golden_sets import MOST_BYTES, as_lines, upload_golden
from benchmarks.cargo_site.judging import start_cargo
from benchmarks.cargo_site.models import GoldenVersion
from benchmarks.views.runs import get_run
from harnesslab.accounts.access import UserRequest
from harnesslab.api.bodies import Shape, check_length, read_body, takes
from harnesslab.api.operations import Job
from harnesslab.api.paging import Cursor, Page, page
from harnesslab.text import storable

router = Router(tags=["CARGO"])
_TABLE = {kind: {"schema": {"type": "string"}} for kind in ("application/x-ndjson", "text/csv")}


class GoldenSet(Shape):
    id: int
    name: str
    number: int
    """Its version."""
    size: int
    note: str


class Judging(msgspec.Struct, forbid_unknown_fields=True):
    golden: str
    version: int | None = None
    endpoint: str = ""
    model: str = ""
    threshold: float | None = None
    audit: int | None = None
    max_calls: int | None = None


@router.get("/golden", response=Page[GoldenSet], summary="List golden sets' versions")
def golden_sets(request: UserRequest, cursor: Cursor) -> Any:
    return page(request, cursor, GoldenVersion.objects.defer("packed"))


@router.post(
    "/golden",
    response=GoldenSet,
    summary="Push a golden set",
    openapi_extra={"requestBody": {"required": True, "content": _TABLE}},
)
def push_golden(request: UserRequest, name: str) -> Any:
    """The body is JSON Lines or CSV of `id`, `question` and `reference`. It becomes the set's next version."""
    check_length(request, MOST_BYTES)
    return upload_golden(request.user, name, request, "request")


@router.get("/golden/{int:golden_id}", summary="Download a version as JSON Lines")
def golden(request: UserRequest, golden_id: int) -> HttpResponse:
    return HttpResponse(as_lines(get_object_or_404(GoldenVersion, pk=golden_id)), content_type="application/x-ndjson")


@router.post("/runs/{int:run_id}/cargo", response={202: Job}, summary="Judge a run", openapi_extra=takes(Judging))
def run_cargo(request: UserRequest, response: HttpResponse, run_id: int) -> Any:
    """`golden` is a set's name. Only admins may give `endpoint` and `model`. Push traces as you push any run."""
    run, given = get_run(run_id), read_body(request, Judging)
    version = GoldenVersion.objects.named(storable(given.golden), given.version)
    model = (given.endpoint, given.model) if given.endpoint or given.model else None
    job = start_cargo(
        request.user, run, version, model=model, threshold=given.threshold, audit=given.audit, max_calls=given.max_calls
    )
    response["Location"] = reverse("api:job", args=[job.pk])
    return job
