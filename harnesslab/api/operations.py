"""Who is asking, and background jobs."""

from datetime import datetime
from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Router
from pydantic import AliasPath, Field

from harnesslab.accounts.access import UserRequest
from harnesslab.api.auth import AnyToken
from harnesslab.api.bodies import Shape
from harnesslab.api.paging import Cursor, Page, page
from harnesslab.jobs import models

router = Router()


class Person(Shape):
    username: str
    role: str


class Job(Shape):
    id: int
    kind: str
    title: str
    state: models.Job.State
    active: bool
    """Queued or running: ask again later."""
    fraction: float
    """How far it has come, from 0 to 1."""
    message: str
    """What it came to, or why it stopped."""
    notes: list[str] = Field([], validation_alias=AliasPath("result", "notes"))
    result: dict[str, Any] = Field({}, validation_alias=AliasPath("result", "data"))
    created_at: datetime
    ended_at: datetime | None


@router.get("/me", response=Person, auth=AnyToken(), tags=["Account"], summary="Read the token's owner")
def me(request: UserRequest) -> Any:
    return request.user


@router.get("/jobs", response=Page[Job], tags=["Jobs"], summary="List jobs")
def jobs(request: UserRequest, cursor: Cursor) -> Any:
    return page(request, cursor, models.Job.objects.defer("log", "params"))


@router.get("/jobs/{int:job_id}", response=Job, tags=["Jobs"], summary="Read a job")
def job(request: UserRequest, job_id: int) -> Any:
    return get_object_or_404(models.Job, pk=job_id)
