from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from benchmarks.cargo_site.chart import risk_coverage
from benchmarks.cargo_site.models import GoldenVersion, Judgement
from benchmarks.cargo_site.topics import by_topic
from harnesslab.accounts.access import UserRequest, lead_required
from harnesslab.paging import PAGE_SIZE

MOST_GROUPED = 5_000


@lead_required
def judged(request: UserRequest, evaluation_id: int) -> HttpResponse:
    judgement = get_object_or_404(
        Judgement.objects.select_related("evaluation__run", "golden"), evaluation=evaluation_id
    )
    evaluation, run = judgement.evaluation, judgement.evaluation.run
    abstained = run.entries.filter(trajectory__in=evaluation.verdicts.filter(outcome="abstain").values("trajectory"))
    entries = list(abstained.annotate(title=F("trajectory__title")).order_by("position")[:MOST_GROUPED])
    topics = by_topic(entries, (item.question for item in judgement.golden.items))
    cases = urlencode({"evaluation": evaluation.pk, "verdict": "abstain"})
    context = {
        "run": run,
        "evaluation": evaluation,
        "judgement": judgement,
        "latest": GoldenVersion.objects.named(judgement.golden.name),
        "page": Paginator(topics, PAGE_SIZE).get_page(request.GET.get("page")),
        "grouped": len(entries),
        "chart": risk_coverage(judgement.curve, judgement.threshold or 0) if judgement.curve else "",
        "cases_url": reverse("run", args=[run.pk], query={"evaluation": evaluation.pk}),
        "audit_url": reverse("audit_new", query={"run": run.pk, "cases": cases}),
    }
    return render(request, "benchmarks/cargo/judged.html", context)
