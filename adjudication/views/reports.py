from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from adjudication.models import Audit
from adjudication.reports import build_report, build_reports
from adjudication.reports.figures import Figures
from adjudication.reports.report import audits_of
from benchmarks.views.runs import get_run
from harnesslab.accounts.access import UserRequest, lead_required


@lead_required
def run_report(request: UserRequest, run_id: int) -> HttpResponse:
    run = get_run(run_id)
    audits = list(audits_of(run).order_by("-pk"))
    report = build_report(run, next((one for one in audits if str(one.pk) == request.GET.get("audit")), None))
    context = {"run": run, "report": report, "audits": audits, "figures": Figures(report)}
    return render(request, "adjudication/report.html", context)


@lead_required
def audit_report(request: UserRequest, audit_id: int) -> HttpResponse:
    audit = get_object_or_404(Audit, pk=audit_id)
    runs = list(audit.runs.select_related("official").order_by("pk"))
    if len(runs) == 1:
        return redirect(reverse("run_report", args=[runs[0].pk], query={"audit": audit.pk}))
    reports = build_reports(runs, audit)
    return render(request, "adjudication/audit_report.html", {"audit": audit, "reports": reports})
