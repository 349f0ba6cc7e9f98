from typing import Any

from django.db.models import F, OuterRef, Subquery
from django.shortcuts import get_object_or_404
from msgspec import Raw
from ninja import Router

from benchmarks import codec
from benchmarks.actions.verdicts import open_verdicts
from benchmarks.api import shapes
from benchmarks.case_filter import CaseFilter
from benchmarks.models import Entry, Evaluation, Run, Trajectory, Verdict
from benchmarks.views.runs import get_run
from harnesslab.accounts.access import UserRequest
from harnesslab.api.bodies import spliced
from harnesslab.api.paging import Cursor, Page, check_filters, filtered_by, page
from harnesslab.text import storable

router = Router(tags=["Runs"])


def case_columns(run: Any, trajectory: str) -> dict[str, Subquery]:
    """Annotations that name a row's case as the harness does. `trajectory` is the path to the row's trajectory."""
    entry = Entry.objects.filter(run=run, trajectory=OuterRef(trajectory))
    return {name: Subquery(entry.values(name)) for name in ("suite", "case", "trial")}


def case_filter(request: UserRequest, run_id: int) -> CaseFilter:
    found = get_run(run_id)
    filters = CaseFilter(request.GET, found, list(found.evaluations.current()))
    check_filters(filters)
    return filters


@router.get("/runs", response=Page[shapes.Run], summary="List runs")
def runs(request: UserRequest, cursor: Cursor, name: str = "") -> Any:
    """`name` finds the one run with exactly that name."""
    rows = Run.objects.defer("provenance", "notices")
    return page(request, cursor, rows.filter(name=storable(name)) if name else rows)


@router.get("/runs/{int:run_id}", response=shapes.RunDetail, summary="Read a run and its evaluations")
def run(request: UserRequest, run_id: int) -> Any:
    found = get_run(run_id)
    return vars(found) | {"evaluation_list": list(found.evaluations.all())}


@router.get(
    "/runs/{int:run_id}/entries",
    response=Page[shapes.Entry],
    summary="List a run's trajectories",
    openapi_extra=filtered_by(CaseFilter),
)
def entries(request: UserRequest, run_id: int, cursor: Cursor) -> Any:
    """Takes the filters of the run's page. `evaluation` is an evaluation's id."""
    filters = case_filter(request, run_id)
    said = Verdict.objects.filter(evaluation=filters.chosen_evaluation, trajectory=OuterRef("trajectory"))
    shown = Entry.objects.annotate(
        title=F("trajectory__title"), calls=F("trajectory__calls"), verdict=Subquery(said.values("outcome"))
    )
    return page(request, cursor, filters.entries(), shown, key="position")


@router.get("/trajectories/{int:trajectory_id}", response=shapes.Trajectory, summary="Read a trajectory")
def trajectory(request: UserRequest, trajectory_id: int) -> Any:
    found = get_object_or_404(Trajectory, pk=trajectory_id)
    record = Raw(codec.decompress(found.packed))
    return spliced({"id": found.pk, "record_version": found.record_version, "record": record})


@router.get(
    "/runs/{int:run_id}/trajectories/{int:trajectory_id}/verdicts",
    response=shapes.Verdicts,
    summary="Open a trajectory's verdicts, with evidence",
)
def trajectory_verdicts(request: UserRequest, run_id: int, trajectory_id: int) -> Any:
    """As on its page, this is recorded: your later labels and rulings on the trajectory count as not blind."""
    entry = get_object_or_404(Entry.objects.select_related("run"), run=run_id, trajectory=trajectory_id)
    verdicts = [
        {name: getattr(verdict, name) for name in (*shapes.Verdict.model_fields, "evaluation_id")}
        | {
            "evaluator": verdict.evaluation.name,
            "official": verdict.evaluation_id == entry.run.official_id,
            "evidence": Raw(codec.decompress(verdict.packed)),
        }
        for verdict in open_verdicts(request.user, entry.run, trajectory_id)
    ]
    return spliced({"items": verdicts})


@router.get(
    "/evaluations/{int:evaluation_id}/verdicts",
    response=Page[shapes.ListedVerdict],
    summary="List an evaluation's verdicts",
)
def verdicts(request: UserRequest, evaluation_id: int, cursor: Cursor) -> Any:
    evaluation = get_object_or_404(Evaluation, pk=evaluation_id)
    shown = Verdict.objects.defer("packed").annotate(**case_columns(evaluation.run_id, "trajectory"))
    return page(request, cursor, evaluation.verdicts.all(), shown, key="trajectory_id")
