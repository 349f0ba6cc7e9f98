from typing import Any

from ninja import Router
from ninja.errors import HttpError
from pydantic import AliasPath, Field

from benchmarks.api.reading import case_filter
from benchmarks.case_filter import CaseFilter
from benchmarks.search import finding
from harnesslab.accounts.access import UserRequest
from harnesslab.api.bodies import Shape
from harnesslab.api.paging import Cursor, Page, filtered_by, next_page

router = Router(tags=["Runs"])
_SECONDS = 5


class Snippet(Shape):
    place: str
    step: str | None = Field(None, validation_alias=AliasPath("step", "id"))
    pieces: list[tuple[str, bool]] = Field(validation_alias="runs")
    """Pairs of text and whether it matches."""


class Hit(Shape):
    run_id: int = Field(validation_alias=AliasPath("entry", "run_id"))
    trajectory_id: int = Field(validation_alias=AliasPath("entry", "trajectory_id"))
    case: str = Field(validation_alias=AliasPath("entry", "case"))
    trial: int = Field(validation_alias=AliasPath("entry", "trial"))
    title: str
    snippets: list[Snippet]


class Hits(Page[Hit]):
    waiting: int
    """Trajectories that are not indexed yet, and so not found."""


@router.get("/search", response=Hits, summary="Search transcripts", openapi_extra=filtered_by(CaseFilter))
def search(request: UserRequest, q: str, cursor: Cursor, run: int | None = None) -> Any:
    """The filters need `run`. A slow search returns a short page; follow `next` until it is null."""
    if run is None and (filters := request.GET.keys() & CaseFilter.base_fields.keys()):
        raise HttpError(422, f"`{min(filters)}` needs `run`.")
    within = None if run is None else case_filter(request, run).entries()
    results = finding.search(q, within, skip=max(cursor.after, 0), limit=cursor.limit, seconds=_SECONDS)
    following = next_page(request, results.read) if results.more else None
    return {"items": results.hits, "next": following, "waiting": results.waiting}
