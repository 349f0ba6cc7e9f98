"""A report as one HTML file that loads nothing and links nowhere."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version

from django.template.loader import render_to_string
from django.utils import timezone

from adjudication.reports.examples import Example
from adjudication.reports.figures import Figures
from adjudication.reports.ranking import rank_evaluators, ranking_table
from adjudication.reports.report import Report
from adjudication.taxonomy import all_causes


def published_html(report: Report, examples: Sequence[Example], *, names: bool = False) -> str:
    report = replace(report, rows=Figures(report).main_rows)
    audit, official = report.audit, report.official
    queues = list(audit.queues.filter(done__gt=0).select_related("annotator").order_by("pk")) if audit else []
    called = {queue.pk: queue.name if names else f"Annotator {n}" for n, queue in enumerate(queues, 1)}
    against, known = official and official.comparison, all_causes()
    ranking = rank_evaluators(report)
    evaluations = [row.evaluation for row in report.rows]
    context = {
        "report": report,
        "run": report.run,
        "audit": audit,
        "progress": report.progress,
        "official": official,
        "against": against,
        "figures": Figures(report, linked=False),
        "ranking": ranking,
        "ranking_table": ranking_table(report, ranking),
        "corrections": {"errata" if one.applies_errata else "rules" for one in evaluations if one.corrects},
        "evaluators": sum(not one.row.evaluation.corrects for one in ranking),
        "causes": [known[key] for key, _ in against.causes.most_common()] if against else [],
        "examples": [
            (one, [(called.get(queue, "An annotator"), value, note) for queue, value, note in one.labels])
            for one in examples
        ],
        "annotators": list(called.values()),
        "named": names,
        "strata": audit.strata.filter(run=report.run).defer("order").order_by("name") if audit else [],
        "files": report.run.files.order_by("name"),
        "version": version("harness-lab"),
        "today": timezone.now(),
        "published": True,
    }
    return render_to_string("adjudication/published/report.html", context)
