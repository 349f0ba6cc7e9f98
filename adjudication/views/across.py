from django.http import HttpResponse
from django.shortcuts import render

from adjudication.reports.across import across_runs
from adjudication.reports.across_table import across_sentences, across_table
from adjudication.reports.leaderboard import leaderboards
from adjudication.reports.standing import reportable_runs
from benchmarks.models.runs import BENCHMARK_TITLES
from harnesslab.accounts.access import UserRequest, lead_required


@lead_required
def across(request: UserRequest) -> HttpResponse:
    found = across_runs()
    context = {"sentences": across_sentences(found), "table": across_table(found)}
    return render(request, "adjudication/across.html", context)


@lead_required
def leaderboard(request: UserRequest) -> HttpResponse:
    names = reportable_runs().exclude(official=None).order_by("benchmark").values_list("benchmark", flat=True)
    titles = {name: BENCHMARK_TITLES.get(name, name) for name in names.distinct()}
    chosen = request.GET["benchmark"] if request.GET.get("benchmark") in titles else next(iter(titles), None)
    context = {"titles": titles.items(), "chosen": chosen, "boards": leaderboards(chosen)}
    return render(request, "adjudication/leaderboard.html", context)
