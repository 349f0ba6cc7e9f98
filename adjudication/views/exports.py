from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_GET

from adjudication.exchange.exporting import export
from adjudication.exchange.tables import TABLES
from benchmarks.views.runs import get_run
from harnesslab.accounts.access import UserRequest, lead_required


@lead_required
def run_export(request: UserRequest, run_id: int) -> HttpResponse:
    return render(request, "adjudication/export.html", {"run": get_run(run_id), "tables": TABLES})


@lead_required
@require_GET
def download(request: UserRequest) -> StreamingHttpResponse:
    """`run` may be given several times, or not at all for the whole site."""
    table, asked = request.GET.get("table", ""), request.GET.getlist("run")
    if (table and table not in TABLES) or not all(one.isdecimal() and len(one) < 19 for one in asked):
        raise Http404
    runs = [get_run(int(one)) for one in asked]
    stem = (slugify(runs[0].name, allow_unicode=True) if len(runs) == 1 else "") or "harness-lab"
    headers = {
        "Content-Type": "text/csv; charset=utf-8" if table else "application/jsonl",
        "Content-Disposition": content_disposition_header(True, f"{stem}-{table}.csv" if table else f"{stem}.jsonl"),
        "Content-Encoding": "identity",  # GZipMiddleware would take several times as long as the export
        "Cache-Control": "no-store",
    }
    return StreamingHttpResponse(export(request.user, runs, table), headers=headers)
