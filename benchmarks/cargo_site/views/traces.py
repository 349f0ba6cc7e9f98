from collections.abc import Iterator, Sequence

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render

from benchmarks.actions.verdicts import open_verdicts
from benchmarks.cargo.judgement import UNCHECKED, Claim
from benchmarks.cargo.traces import trace_of
from benchmarks.cargo_site.models import GoldenVersion, Judgement
from benchmarks.cargo_site.verdicts import judgement_in
from benchmarks.models import Entry
from harnesslab.accounts.access import UserRequest, lead_required


@lead_required
def trace(request: UserRequest, evaluation_id: int, trajectory_id: int) -> HttpResponse:
    judgement = get_object_or_404(
        Judgement.objects.select_related("evaluation__run", "golden"), evaluation=evaluation_id
    )
    run = judgement.evaluation.run
    entry = get_object_or_404(Entry.objects.select_related("trajectory"), run=run, trajectory=trajectory_id)
    verdicts = open_verdicts(request.user, run, trajectory_id)
    if not (verdict := next((one for one in verdicts if one.evaluation_id == evaluation_id), None)):
        raise Http404
    shown, found = trace_of(entry.trajectory.record), judgement_in(verdict.evidence)
    context = {
        "run": run,
        "entry": entry,
        "trace": shown,
        "judgement": judgement,
        "verdict": verdict,
        "found": found,
        "pieces": list(_pieces(shown.answer, found.claims if found else [])),
        "unchecked": [UNCHECKED.get(name, name) for name in found.unchecked] if found else [],
        "item": judgement.golden.item(found.golden_id) if found else None,
        "latest": GoldenVersion.objects.named(judgement.golden.name),
    }
    return render(request, "benchmarks/cargo/trace.html", context)


def _pieces(answer: str, claims: Sequence[Claim]) -> Iterator[tuple[str, str]]:
    """The whole answer in order, each stretch with its claim's status or none."""
    at = 0
    for claim in sorted(claims, key=lambda one: one.start):
        if at <= claim.start < claim.end:
            yield answer[at : claim.start], ""
            yield answer[claim.start : claim.end], claim.status
            at = claim.end
    yield answer[at:], ""
