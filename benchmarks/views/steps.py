"""The parts of a turn-by-turn page that are fetched on demand. Callers have already checked access."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from benchmarks.display.steps import FULL_LIMIT, PART_LIMIT, StepsView, raw_parts
from benchmarks.models import Trajectory
from benchmarks.models.findings import conduct_of


def viewer_context(trajectory: Trajectory, parts_url: str) -> dict[str, object]:
    """Only what annotators may see."""
    record = trajectory.record
    return {
        "steps": StepsView(record.steps, conduct_of(trajectory)),
        "panels_after": {},
        "parts_url": parts_url,
        "prompt": record.task.prompt,
        "user_instructions": record.task.user_instructions,
        "given_context": record.context,
        "has_policy": bool(record.policy),
        "tool_count": len(record.tools),
        "lacks": record.lacks,
        "ending": record.ending,
    }


def part_response(request: HttpRequest, trajectory: Trajectory) -> HttpResponse:
    record = trajectory.record
    show = request.GET.get("show")
    if show in ("policy", "tools"):
        return render(request, f"benchmarks/viewer/{show}.html", {"policy": record.policy, "tools": record.tools})
    wanted = request.GET.get("step")
    index = next((index for index, step in enumerate(record.steps) if step.id == wanted), None)
    if index is None:
        raise Http404
    view = StepsView(record.steps, conduct_of(trajectory))
    if show == "onward":
        return HttpResponse("".join(view.cards_from(index)))
    if show == "download":
        text = "\n\n".join(text for _, text in raw_parts(record.steps[index]))
        headers = {"Content-Disposition": f'attachment; filename="step-{index + 1}.txt"'}
        return HttpResponse(text, content_type="text/plain; charset=utf-8", headers=headers)
    return HttpResponse(view.card(index, FULL_LIMIT if "more" in request.GET else PART_LIMIT, raw=show == "raw"))
