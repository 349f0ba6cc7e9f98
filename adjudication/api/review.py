"""The annotator's operations. Nothing here may read a verdict, a ruling, a run or another person's label."""

from datetime import datetime
from typing import Annotated, Any
from uuid import UUID, uuid4

import msgspec
from django.conf import settings
from django.db.models import F
from ninja import Router
from pydantic import AliasPath, Field

from adjudication.access import access_assignment, access_queue
from adjudication.actions.labelling import Submission, save_label
from adjudication.models import Assignment, Queue
from benchmarks import trajectory
from harnesslab.accounts.access import UserRequest
from harnesslab.api.auth import AnyToken
from harnesslab.api.bodies import Shape, described_as, read_body, spliced, takes
from harnesslab.api.paging import Cursor, Page, page

router = Router(tags=["Your own review work"], auth=AnyToken())


class Progress(Shape):
    size: int
    done: int


class OwnQueue(Progress):
    id: int
    name: str = Field(validation_alias=AliasPath("audit", "blind_name"))
    closed_at: datetime | None = Field(validation_alias=AliasPath("audit", "closed_at"))


class Place(Shape):
    position: int
    title: str
    value: str
    """Your latest label; empty without one."""


class OwnLabel(Shape):
    value: str
    note: str
    step_notes: dict[str, str]
    broken: bool


class BlindRecord(msgspec.Struct):
    """All that annotators may see of a record. A field added to the record stays hidden until it is named here."""

    prompt: str
    user_instructions: str
    policy: str
    tools: list[trajectory.Tool]
    steps: list[trajectory.Step]
    states: list[trajectory.Snapshot]
    context: dict[str, Any]
    ending: str
    lacks: list[str]


class BlindItem(Shape):
    position: int
    guideline: str
    record: Annotated[Any, described_as(BlindRecord)]
    reference: Annotated[Any, described_as(trajectory.Reference | None)]
    """Null unless the audit opts in."""
    label: OwnLabel | None


class NewLabel(Submission, forbid_unknown_fields=True):
    submission: UUID = msgspec.field(default_factory=uuid4)


@router.get("/queues", response=Page[OwnQueue], summary="List your queues")
def queues(request: UserRequest, cursor: Cursor) -> Any:
    return page(request, cursor, Queue.objects.filter(annotator=request.user, size__gt=0).select_related("audit"))


@router.get("/queues/{int:queue_id}/items", response=Page[Place], summary="List a queue's items")
def queue_items(request: UserRequest, queue_id: int, cursor: Cursor, unlabelled: bool = False) -> Any:
    rows = access_queue(request.user, queue_id).assignments.all()
    shown = Assignment.objects.annotate(title=F("item__trajectory__title"))
    return page(request, cursor, rows.filter(value="") if unlabelled else rows, shown, key="position")


@router.get("/queues/{int:queue_id}/items/{int:position}", response=BlindItem, summary="Read an item, blind")
def queue_item(request: UserRequest, queue_id: int, position: int) -> Any:
    assignment = access_assignment(request.user, queue_id, position, to_read=True)
    audit, record = assignment.queue.audit, assignment.item.trajectory.record
    guideline, label = audit.guideline, assignment.label
    fields = msgspec.structs.asdict(record) | msgspec.structs.asdict(record.task)
    item = {
        "position": position,
        "guideline": guideline.text if guideline else "",
        "record": BlindRecord(*(fields[name] for name in BlindRecord.__struct_fields__)),
        "reference": record.task.reference if audit.show_reference else None,
        "label": label and OwnLabel.model_validate(label).model_dump(),
    }
    return spliced(item)


@router.post(
    "/queues/{int:queue_id}/items/{int:position}/label",
    response=Progress,
    summary="Label an item, or revise your label",
    openapi_extra=takes(NewLabel),
)
def label(request: UserRequest, queue_id: int, position: int) -> Any:
    """It counts as the token's owner's own. Requests with the same `submission` count once."""
    assignment = access_assignment(request.user, queue_id, position)
    save_label(assignment, read_body(request, NewLabel, settings.DATA_UPLOAD_MAX_MEMORY_SIZE))
    return assignment.queue
