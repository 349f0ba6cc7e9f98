from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import slugify

from adjudication.models import Audit
from adjudication.reports import Report, build_report, build_reports
from adjudication.reports.examples import examples_of
from adjudication.reports.figures import Figures
from adjudication.reports.published import published_html
from adjudication.reports.ranking import rank_evaluators, ranking_table
from adjudication.reports.report import audits_of
from benchmarks.actions.judging import Judging
from benchmarks.evaluators.judges import JUDGES
from benchmarks.models import JudgeSetup, Sighting
from benchmarks.views.judging import JudgeForm, ask_judge
from benchmarks.views.runs import get_run
from harnesslab.accounts.access import UserRequest, admin_required, lead_required
from harnesslab.forms import refusal_shown_on
from harnesslab.jobs.models import Job
from harnesslab.text import storable


@lead_required
def run_report(request: UserRequest, run_id: int) -> HttpResponse:
    report, audits = _asked_for(request, run_id)
    context = {"run": report.run, "report": report, "audits": audits, "figures": Figures(report)}
    return render(request, "adjudication/report.html", context)


@lead_required
def run_ranking(request: UserRequest, run_id: int) -> HttpResponse:
    report, _ = _asked_for(request, run_id)
    ranking = rank_evaluators(report)
    job = Job.objects.filter(kind=Judging.name, params__run=run_id).order_by("pk").last()
    context = {"run": report.run, "report": report, "ranking": ranking, "table": ranking_table(report, ranking)}
    return render(request, "adjudication/ranking.html", context | {"job": job})


@admin_required
def judge_rulings(request: UserRequest, run_id: int) -> HttpResponse:
    report, _ = _asked_for(request, run_id)
    run, audit = report.run, report.audit
    if not (audit and report.decided):
        return redirect("run_ranking", run.pk)
    form = JudgeForm(request.POST if request.POST.get("action") == "start" else None)
    setups = JudgeSetup.objects.filter(judge__in=JUDGES).alias(own=Q(run=run))
    if last := setups.order_by("own", "pk").last():
        form.initial = {**last.settings, "judge": last.judge, "model": f"{last.endpoint}: {last.model}"}
    if form.is_valid():
        ruled = audit.items.filter(outcome__in=("pass", "fail"), trajectory__entries__run=run)
        with refusal_shown_on(form):
            ask_judge(request, run, form, list(ruled.values_list("trajectory", flat=True)))
            return redirect(reverse("run_ranking", args=[run.pk], query={"audit": audit.pk}))
    context = {"run": run, "audit": audit, "form": form, "ruled": report.decided}
    return render(request, "adjudication/judge_rulings.html", context)


@lead_required
def report_download(request: UserRequest, run_id: int) -> HttpResponse:
    report, _ = _asked_for(request, run_id)
    examples = examples_of(report)
    seen = [Sighting(user=request.user, trajectory_id=one.entry.trajectory_id) for one in examples]
    Sighting.objects.bulk_create(seen, ignore_conflicts=True)
    html = published_html(report, examples, names=request.GET.get("names") == "1")
    saved_as = f'attachment; filename="{slugify(report.run.name) or "run"}-report.html"'
    return HttpResponse(storable(html), headers={"Content-Disposition": saved_as})


def _asked_for(request: UserRequest, run_id: int) -> tuple[Report, list[Audit]]:
    run = get_run(run_id)
    audits = list(audits_of(run).order_by("-pk"))
    return build_report(run, next((one for one in audits if str(one.pk) == request.GET.get("audit")), None)), audits


@lead_required
def audit_report(request: UserRequest, audit_id: int) -> HttpResponse:
    audit = get_object_or_404(Audit, pk=audit_id)
    runs = list(audit.runs.select_related("official").order_by("pk"))
    if len(runs) == 1:
        return redirect(reverse("run_report", args=[runs[0].pk], query={"audit": audit.pk}))
    reports = build_reports(runs, audit)
    return render(request, "adjudication/audit_report.html", {"audit": audit, "reports": reports})
