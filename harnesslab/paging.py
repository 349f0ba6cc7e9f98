from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

PAGE_SIZE = 50


def page_of(
    request: HttpRequest, rows: QuerySet[Any], shown: QuerySet[Any] | None = None, count: int | None = None
) -> Page[Any]:
    """The requested page. `shown` adds joins to the page's own rows, sparing all the rows skipped before them.

    Give `count` where the number of rows is stored.
    """
    paginator = Paginator(rows, PAGE_SIZE)
    if count is not None:
        paginator.count = count
    page = paginator.get_page(request.GET.get("page"))
    if shown is not None:
        before, end, total = max(page.start_index() - 1, 0), page.end_index(), paginator.count
        ids = rows.values("pk")
        ids = (
            ids[before:end] if before <= total - end else ids.reverse()[total - end : total - before]
        )  # the nearer end
        page.object_list = shown.filter(pk__in=ids).order_by(*rows.query.order_by)
    return page
