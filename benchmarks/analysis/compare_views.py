from itertools import product
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from benchmarks.actions.verdicts import open_verdicts
from benchmarks.analysis.cases import Attempt, attempts_at
from benchmarks.analysis.comparison import Comparison
from benchmarks.analysis.definitions import differing_parts, redefined
from benchmarks.analysis.divergence import CONVERSATION, diverge, linked_cards
from benchmarks.analysis.pages import explaining, page_number, pager
from benchmarks.analysis.selection import runs_numbered, select
from benchmarks.display.steps import StepsView
from benchmarks.models import Entry
from benchmarks.models.findings import conduct_of
from harnesslab.accounts.access import UserRequest, lead_required
from harnesslab.charts import Interval
from harnesslab.dot_plots import around_zero
from harnesslab.errors import Refusal

_CHECKED_WITH_THE_PAGE = 10_000
"""Past this many trajectories, the page asks for the check of definitions after it has loaded."""


@lead_required
@explaining
def compare(request: UserRequest) -> HttpResponse:
    runs = runs_numbered(request.GET.getlist("run"))
    if len(runs) != 2:
        raise Refusal("Choose exactly two runs to compare.")
    selection = select(runs, request.GET.get("evaluator", ""))
    context: dict[str, Any] = {"a": runs[0], "b": runs[1], "selection": selection}
    if "definitions" in request.GET or sum(run.size for run in runs) <= _CHECKED_WITH_THE_PAGE:
        context["redefined"] = redefined(*runs)
    if "definitions" in request.GET:
        return render(request, "benchmarks/analysis/redefined.html", context)
    found = Comparison(selection, request.GET.get("show", ""), page_number(request))
    attempts = attempts_at(found.keys, [passes[:1] for passes in selection.judgements])
    context |= {"found": found, "page": pager(request, found.listed)}
    context["rows"] = [_row(of_case, runs[0].pk) for of_case in attempts.values()]
    if found.difference:
        context["plot"] = around_zero("Difference", [Interval("A minus B, in points", found.difference, True)], 100, 1)
    return render(request, "benchmarks/analysis/compare.html", context)


def _row(attempts: list[Attempt], run_a: int) -> dict[str, Any]:
    sides = [[one for one in attempts if (one.entry.run_id == run_a) == is_a] for is_a in (True, False)]
    pairs = list(product(*({one.outcomes[0]: one for one in reversed(side)}.values() for side in sides)))
    telling = max(pairs, key=lambda pair: {one.outcomes[0] for one in pair} == {"pass", "fail"}, default=None)
    return {"entry": attempts[0].entry, "sides": sides, "pair": telling}


@lead_required
def side_by_side(request: UserRequest, run_id: int, trajectory_id: int, run_b: int, trajectory_b: int) -> HttpResponse:
    stored = Entry.objects.select_related("run", "trajectory__conduct")
    entries = [
        get_object_or_404(stored, run=run, trajectory=one)
        for run, one in ((run_id, trajectory_id), (run_b, trajectory_b))
    ]
    a, b = (entry.trajectory.record for entry in entries)
    by_calls = request.GET.get("at") == "calls"
    starts = diverge(a.steps, b.steps, ("call",) if by_calls else CONVERSATION)
    sides = []
    for name, entry, start in zip("AB", entries, starts or (0, 0), strict=True):
        steps, url = entry.trajectory.record.steps, entry.get_absolute_url()
        view = StepsView(steps, conduct_of(entry.trajectory))
        before, after = (linked_cards(view, *span, url, name) for span in ((0, start), (start, len(steps))))
        sides.append(
            {
                "name": name,
                "entry": entry,
                "verdicts": open_verdicts(request.user, entry.run, entry.trajectory_id),
                "start": start,
                "first": steps[start] if start < len(steps) else None,
                "before": before,
                "after": after,
                "more": len(steps) - len(before) - len(after),
            }
        )
    context = {
        "sides": sides,
        "diverges": starts is not None,
        "by_calls": by_calls,
        "turn": next((side["first"].turn for side in sides if side["first"]), 0),  # type: ignore[attr-defined]
        "parts": differing_parts(a.task, b.task),
        "prompts_differ": diverge(a.steps, b.steps, ("system",)) is not None,
    }
    return render(request, "benchmarks/analysis/side_by_side.html", context)
