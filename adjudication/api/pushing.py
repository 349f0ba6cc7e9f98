from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Annotated, Any

import msgspec
from ninja import Router
from pydantic import AliasPath, Field

from adjudication.actions.label_tables import import_label_table
from benchmarks.api.pushing import MAX_ROWS, AboutCase
from benchmarks.formats.reading import SourceFile
from benchmarks.views.runs import get_run
from harnesslab.accounts.access import UserRequest
from harnesslab.api.bodies import Shape, read_body, takes
from harnesslab.uploading import scratch_folder

router = Router(tags=["Pushing"])


class OutsideLabel(AboutCase):
    annotator: str
    label: str | bool | int
    note: str | None = None


class OutsideLabels(msgspec.Struct, forbid_unknown_fields=True):
    labels: Annotated[list[OutsideLabel], msgspec.Meta(min_length=1, max_length=MAX_ROWS)]
    by_model: bool = False
    audit_name: str = ""


class AddedLabels(Shape):
    audit_id: int = Field(validation_alias=AliasPath("audit", "id"))
    labels: int
    added: int
    """How many of them were new or changed."""


@router.post(
    "/runs/{int:run_id}/labels",
    response=AddedLabels,
    summary="Push labels that were given elsewhere",
    openapi_extra=takes(OutsideLabels),
)
def push_labels(request: UserRequest, run_id: int) -> Any:
    """All are stored or none. They form an imported audit. Set `by_model` if a model gave them."""
    run, given = get_run(run_id), read_body(request, OutsideLabels)
    with NamedTemporaryFile(dir=scratch_folder()) as table:  # kept with the run, as an imported table is
        table.write(msgspec.json.Encoder().encode_lines(given.labels))
        table.flush()
        file = SourceFile(Path(table.name), "labels.jsonl")
        return import_label_table(request.user, run, file, by_model=given.by_model, audit_name=given.audit_name)
