import shutil
from tempfile import TemporaryFile
from typing import Annotated, Any

import msgspec
from django.core.files import File
from django.http import HttpResponse
from django.urls import reverse
from ninja import Query, Router
from ninja.errors import HttpError

from benchmarks.actions.outside_verdicts import add_verdicts
from benchmarks.actions.uploads import start_upload
from benchmarks.api import shapes
from benchmarks.formats.chat.mapping import parse_fields
from benchmarks.formats.reading import EvaluatorKind, ReadOptions
from benchmarks.views.runs import get_run
from harnesslab.accounts.access import UserRequest
from harnesslab.api.bodies import check_length, read_body, takes
from harnesslab.api.operations import Job
from harnesslab.uploading import MAX_UPLOAD_BYTES, scratch_folder

router = Router(tags=["Pushing"])

MAX_ROWS = 250_000
_MULTIPART = "multipart/form-data"
_RECORD_FILES = {"application/json": "records.json", "application/x-ndjson": "records.jsonl"}
_FILES = {"type": "array", "items": {"type": "string", "format": "binary"}, "description": "Files or zips."}
_CHAT_RECORD = {
    "type": "object",
    "required": ["messages"],
    "properties": {
        "messages": {"type": "array", "description": "OpenAI or Anthropic messages."},
        "id": {"type": "string", "description": "The case."},
        "trial": {"type": "integer"},
        "verdict": {"type": "string"},
        "tools": {"type": "array"},
        "context": {"type": "object"},
    },
}
_RUN_BODIES = {
    _MULTIPART: {"schema": {"type": "object", "required": ["files"], "properties": {"files": _FILES}}},
    "application/json": {"schema": {"type": "array", "items": _CHAT_RECORD}},
    "application/x-ndjson": {"schema": _CHAT_RECORD},
}


class AboutCase(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    case: str | int
    trial: int | None = None
    suite: str | None = None


class NewVerdict(AboutCase):
    verdict: str | bool | int
    score: float | None = None
    reason: str | None = None


class NewVerdicts(msgspec.Struct, forbid_unknown_fields=True):
    evaluator: str
    verdicts: Annotated[list[NewVerdict], msgspec.Meta(max_length=MAX_ROWS)]
    kind: EvaluatorKind = "mixed"


@router.post(
    "/uploads",
    response={202: Job},
    summary="Push a run",
    openapi_extra={"requestBody": {"required": True, "content": _RUN_BODIES}},
)
def push_run(request: UserRequest, response: HttpResponse, name: str = "", field: Query[list[str]] = []) -> Any:  # noqa: B006 - ninja copies it
    """Send a harness's files, or chat records as the body. The job's `result.runs` names what it imported.

    Each `field` says where chat records keep one, as in `messages=request.messages`.
    """
    check_length(request, MAX_UPLOAD_BYTES)
    if request.content_type == _MULTIPART:
        files = [file for _, listed in request.FILES.lists() for file in listed]
        options = ReadOptions(parse_fields(field + request.POST.getlist("field")))
        job = start_upload(request.user, files, name or request.POST.get("name", ""), options)
    elif request.content_type in _RECORD_FILES:
        options = ReadOptions(parse_fields(field))
        with TemporaryFile(dir=scratch_folder()) as body:
            shutil.copyfileobj(request, body)
            body.flush()
            job = start_upload(request.user, [File(body, _RECORD_FILES[request.content_type])], name, options)
    else:
        raise HttpError(415, f"The Content-Type must be one of {', '.join(_RUN_BODIES)}.")
    response["Location"] = reverse("api:job", args=[job.pk])
    return job


@router.post(
    "/runs/{int:run_id}/verdicts",
    response=shapes.AddedVerdicts,
    summary="Push an evaluator's verdicts",
    openapi_extra=takes(NewVerdicts),
)
def push_verdicts(request: UserRequest, run_id: int) -> Any:
    """All are stored or none. Verdicts that differ from the evaluator's earlier ones become a repeat beside them."""
    run, given = get_run(run_id), read_body(request, NewVerdicts)
    return add_verdicts(request.user, run, given.evaluator, map(msgspec.structs.asdict, given.verdicts), given.kind)
