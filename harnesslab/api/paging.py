"""Keyset paging: the last page costs what the first does, and rows added meanwhile shift nothing."""

from typing import Annotated, Any, Generic, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Query, Schema
from ninja.errors import HttpError

from harnesslab.api.bodies import Shape
from harnesslab.forms import FilterForm

T = TypeVar("T")
MAX_LIMIT = 1_000


class _Cursor(Schema):
    limit: int = Field(100, ge=1, le=MAX_LIMIT, description=f"Rows on a page, up to {MAX_LIMIT:,}.")
    after: int = Field(-1, ge=-1, lt=2**63, description="Where the previous page ended; `next` sets it.")


Cursor = Annotated[_Cursor, Query(...)]


class Page(Shape, Generic[T]):
    items: list[T]
    next: str | None
    """The path and query of the following page; null on the last."""


def page(
    request: HttpRequest, cursor: Cursor, rows: QuerySet[Any], shown: QuerySet[Any] | None = None, key: str = "id"
) -> dict[str, Any]:
    """`key` is a whole number, unique among `rows`. `shown` adds joins to the page's own rows only."""
    wanted = rows.filter(**{f"{key}__gt": cursor.after}).order_by(key)[: cursor.limit + 1]
    items = list(wanted if shown is None else shown.filter(pk__in=wanted.values("pk")).order_by(key))
    if len(items) <= cursor.limit:
        return {"items": items, "next": None}
    return {"items": items[:-1], "next": next_page(request, getattr(items[-2], key))}


def next_page(request: HttpRequest, after: int) -> str:
    query = request.GET.copy()
    query["after"] = str(after)
    return f"{request.path}?{query.urlencode()}"


def filtered_by(form: type[FilterForm]) -> dict[str, Any]:
    """The `openapi_extra` of an operation that shares a page's filters."""
    parameters = []
    for name, field in form.base_fields.items():
        fixed = [value for value, _ in getattr(field, "choices", []) if value]
        parameters.append(
            {"in": "query", "name": name, "schema": {"type": "string"} | ({"enum": fixed} if fixed else {})}
        )
    return {"parameters": parameters}


def check_filters(form: FilterForm) -> None:
    """A page shows no rows for a value that it does not offer; a program is told."""
    for name, errors in form.errors.items():
        offered = [str(value) for value, _ in getattr(form.fields[name], "choices", []) if value]
        hint = f"here it can be {', '.join(offered[:50])}." if offered else errors[0]
        raise HttpError(422, f"`{name}` is not valid: {hint}")
