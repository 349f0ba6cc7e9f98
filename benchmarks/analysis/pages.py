"""What the two pages share."""

from collections.abc import Callable
from functools import wraps

from django.core.paginator import Page, Paginator
from django.http import HttpResponse
from django.shortcuts import render

from harnesslab.accounts.access import UserRequest
from harnesslab.errors import Refusal
from harnesslab.paging import PAGE_SIZE

PARTS = {
    "judge": "Judge",
    "agent": "Agent",
    "case": "Case",
    "agent_and_judge": "Agent and judge together",
    "case_and_agent": "Case and agent together",
}


def explaining(view: Callable[[UserRequest], HttpResponse]) -> Callable[[UserRequest], HttpResponse]:
    @wraps(view)
    def explained(request: UserRequest) -> HttpResponse:
        try:
            return view(request)
        except Refusal as refusal:
            return render(request, "benchmarks/analysis/refused.html", {"refusal": refusal}, status=400)

    return explained


def page_number(request: UserRequest) -> int:
    asked = request.GET.get("page", "")
    return max(int(asked), 1) if asked.isdecimal() and len(asked) < 9 else 1


def pager(request: UserRequest, count: int) -> Page[int]:
    return Paginator(range(count), PAGE_SIZE).get_page(page_number(request))
