from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Exists, F, OuterRef, QuerySet, TextField
from django.db.models.functions import Coalesce
from django.shortcuts import get_object_or_404
from ninja import Router

from adjudication.api import shapes
from adjudication.item_filter import ItemFilter
from adjudication.models import Audit, Label, Ruling
from adjudication.reports import build_report
from adjudication.reports.as_data import report_data
from adjudication.reports.report import audits_of
from benchmarks.api.reading import case_columns
from benchmarks.views.runs import get_run
from harnesslab.accounts.access import UserRequest
from harnesslab.api.bodies import spliced
from harnesslab.api.paging import Cursor, Page, check_filters, filtered_by, page

router = Router(tags=["Audits and reports"])


def _audits() -> QuerySet[Audit]:
    run_ids = Audit.runs.through.objects.filter(audit=OuterRef("pk")).order_by("run_id").values("run_id")
    return Audit.objects.annotate(run_ids=ArraySubquery(run_ids))


def _item_columns(item: str) -> dict[str, Any]:
    trajectory = f"{item}__trajectory"
    return {"trajectory_id": F(trajectory), **case_columns(OuterRef(f"{item}__run"), trajectory)}


@router.get("/runs/{int:run_id}/report", response=dict[str, Any], summary="Read a run's report")
def report(request: UserRequest, run_id: int, audit: int | None = None) -> Any:
    """The JSON of `harnesslab report --json`. It draws on `audit`, or else on the latest audit with rulings."""
    run = get_run(run_id)
    chosen = None if audit is None else get_object_or_404(audits_of(run), pk=audit)
    return spliced(report_data(build_report(run, chosen)))


@router.get("/audits", response=Page[shapes.Audit], summary="List audits")
def audits(request: UserRequest, cursor: Cursor, run: int | None = None) -> Any:
    return page(request, cursor, _audits() if run is None else _audits().filter(runs__id=run))


@router.get("/audits/{int:audit_id}", response=shapes.Audit, summary="Read an audit")
def audit(request: UserRequest, audit_id: int) -> Any:
    return get_object_or_404(_audits(), pk=audit_id)


@router.get(
    "/audits/{int:audit_id}/items",
    response=Page[shapes.Item],
    summary="List an audit's items, each with the ruling in force",
    openapi_extra=filtered_by(ItemFilter),
)
def items(request: UserRequest, audit_id: int, cursor: Cursor) -> Any:
    """Takes the filters of the audit's items page. `run` and `evaluation` are ids."""
    filters = ItemFilter(request.GET, get_object_or_404(Audit, pk=audit_id))
    check_filters(filters)
    return page(request, cursor, filters.items(), filters.shown())


@router.get("/audits/{int:audit_id}/labels", response=Page[shapes.Label], summary="List every label and revision")
def labels(request: UserRequest, audit_id: int, cursor: Cursor) -> Any:
    queues = get_object_or_404(Audit, pk=audit_id).queues.values_list("pk", flat=True)
    rows = Label.objects.filter(assignment__queue__in=list(queues))  # given the ids, Postgres walks labels in order
    queue = "assignment__queue"
    shown = Label.objects.annotate(
        **_item_columns("assignment__item"),
        item_id=F("assignment__item"),
        annotator=Coalesce(f"{queue}__annotator__username", f"{queue}__imported_name", output_field=TextField()),
        current=~Exists(Label.objects.filter(assignment=OuterRef("assignment"), pk__gt=OuterRef("pk"))),
    )
    return page(request, cursor, rows, shown)


@router.get("/audits/{int:audit_id}/rulings", response=Page[shapes.Ruling], summary="List every ruling ever made")
def rulings(request: UserRequest, audit_id: int, cursor: Cursor) -> Any:
    rows = Ruling.objects.filter(item__audit=get_object_or_404(Audit, pk=audit_id))
    shown = Ruling.objects.annotate(
        **_item_columns("item"),
        by=F("created_by__username"),
        current=~Exists(Ruling.objects.filter(item=OuterRef("item"), pk__gt=OuterRef("pk"))),
    )
    return page(request, cursor, rows, shown)
