from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

PAGE_SIZE = 50


def page_of(request: HttpRequest, rows: QuerySet[Any], shown: QuerySet[Any] | None = None) -> Page[Any]:
    """The requested page. `shown` adds joins to the page's own rows, sparing all the rows skipped before them."""
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    if shown is not None:
        ids = rows.values("pk")[max(page.start_index() - 1, 0) : page.end_index()]
        page.object_list = shown.filter(pk__in=ids).order_by(*rows.query.order_by)
    return page
