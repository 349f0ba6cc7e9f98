from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from msgspec import Raw

from benchmarks import codec
from benchmarks.models import Entry, Evaluation, Trajectory
from benchmarks.search.display import hit_list, marked
from benchmarks.search.finding import search
from benchmarks.search.indexing import job_under_way
from benchmarks.search.matching import first_matches
from benchmarks.search.query import parse
from benchmarks.search.text import Transcript
from harnesslab.accounts.access import UserRequest, lead_required
from harnesslab.errors import Refusal

_PAGE_SECONDS = 2
_EXCERPT_ZOOM = 6


def results_context(
    request: UserRequest, within: QuerySet[Entry] | None = None, evaluation: Evaluation | None = None
) -> dict[str, Any]:
    """For search/results.html. Verdicts are the official ones, unless `evaluation` names another's."""
    skip = request.GET.get("skip", "")
    try:
        results = search(
            request.GET.get("q", ""),
            within,
            skip=int(skip) if skip.isdecimal() and len(skip) < 12 else 0,
            seconds=_PAGE_SECONDS,
        )
    except Refusal as refusal:
        return {"refusal": str(refusal)}
    if evaluation:
        verdicts = evaluation.verdicts.filter(trajectory__in=[hit.entry.trajectory_id for hit in results.hits])
        outcomes = dict(verdicts.values_list("trajectory", "outcome"))
        for hit in results.hits:
            hit.verdict = outcomes.get(hit.entry.trajectory_id, "")
    return {
        "results": results,
        "hits": hit_list(results.hits, name_runs=within is None),
        "indexing": job_under_way() if results.waiting else None,
    }


@lead_required
def everywhere(request: UserRequest) -> HttpResponse:
    typed = request.GET.get("q", "").strip()
    context = results_context(request) if typed else {}
    return render(request, "benchmarks/search/page.html", context | {"typed": typed})


@lead_required
def excerpt(request: UserRequest, trajectory_id: int) -> HttpResponse:
    """The text around a step's matches, for when its card is cut short before them."""
    steps = get_object_or_404(Trajectory, pk=trajectory_id).record.steps
    only = Transcript("", [Raw(codec.encode(step)) for step in steps if step.id == request.GET.get("step")])
    found = first_matches(only, parse(request.GET.get("q", "")), _EXCERPT_ZOOM)
    return HttpResponse("".join(f"<pre>{marked(snippet)}</pre>" for snippet in found))
