from argparse import ArgumentParser
from typing import Any

from rich.console import RenderableType

from adjudication.models import Audit
from adjudication.reports import Report, build_report
from adjudication.reports.as_data import report_data
from adjudication.reports.report import Row, audits_of
from adjudication.taxonomy import all_causes
from benchmarks.actions.examining import examine_now
from benchmarks.models import Run
from harnesslab.commands import Command as Base
from harnesslab.commands import rate_text, table
from harnesslab.errors import Refusal
from harnesslab.stats import Estimate


class Command(Base):
    help = "Report on a run: each evaluator's score, and how often it disagrees with an audit's rulings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("name", metavar="RUN")
        parser.add_argument("--audit", help="its number or name (default: the latest with rulings)")

    def handle(self, *, name: str, audit: str | None, **options: Any) -> None:
        run = Run.objects.named(name)
        examine_now(run)
        report = build_report(run, _audit_named(run, audit) if audit else None)
        self.answer(report_data(report), *_for_people(report))


def _audit_named(run: Run, wanted: str) -> Audit:
    audits = list(audits_of(run).order_by("-pk"))
    if found := next((audit for audit in audits if wanted in (str(audit.pk), audit.name)), None):
        return found
    known = ", ".join(f"{audit.pk} ({audit.name})" for audit in audits) or "none"
    raise Refusal(f"{run.name} has no audit {wanted!r}; it has {known}.")


def _for_people(report: Report) -> list[RenderableType]:
    headings = ["Evaluator", "Passed", "Errors", "Score"]
    if report.ruled_score:
        headings += ["Disagrees", "False pos.", "False neg.", "Kappa"]
    rows = [_cells(row)[: len(headings)] for row in report.rows]
    parts: list[RenderableType] = [report.headline, *report.caveats, table(headings, rows)]
    if report.official and len(pass_k := report.official.evaluation.score.pass_k) > 1:
        parts.append(", ".join(f"pass^{k} {rate_text(estimate)}" for k, estimate in pass_k.items()))
    if report.audit and report.progress:
        progress = report.progress
        parts.append(f"Audit {report.audit.pk}, {report.audit.name}: {progress.ruled:,} of {progress.items:,} ruled.")
        if score := report.human_score:
            parts.append(f"Score by {report.judges}: {rate_text(score)}, n = {score.n:,}.")
        elif report.ruled_score and (ends := report.score_bounds):
            parts.append(f"Score by {report.judges}: not known; between {ends[0]:.1%} and {ends[1]:.1%}.")
        if agreement := progress.agreement:
            parts.append(
                f"Annotators, n = {agreement.items:,}: raw agreement {rate_text(agreement.raw)}, "
                f"alpha {_coefficient(agreement.alpha)}, Fleiss' kappa {_coefficient(agreement.fleiss)}."
            )
    known = all_causes()
    for row in report.rows:
        if row.comparison and row.comparison.causes:
            causes = ", ".join(f"{known[key].name} {count}" for key, count in row.comparison.causes.most_common())
            parts.append(f"Root causes for {row.evaluation.name}: {causes}.")
    return [*parts, "Intervals are 95%" + ("." if report.sample else ", for performance on similar cases.")]


def _cells(row: Row) -> list[object]:
    score, against = row.evaluation.score, row.comparison
    name = row.evaluation.name + (" (official)" if row.official else "")
    own = [name, f"{score.passed:,}/{score.scored:,}", score.errors, rate_text(score.rate)]
    if not against:
        return [*own, "–", "–", "–", "–"]
    wrong = against.table
    return [
        *own,
        rate_text(against.error_rate),
        wrong.false_positives,
        wrong.false_negatives,
        _coefficient(against.kappa),
    ]


def _coefficient(estimate: Estimate | None) -> str:
    return f"{estimate.value:.2f} ({estimate.low:.2f} to {estimate.high:.2f})" if estimate else "undefined"
