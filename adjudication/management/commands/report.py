from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from rich.console import RenderableType

from adjudication.models import Audit
from adjudication.reports import Report, build_report
from adjudication.reports.as_data import report_data
from adjudication.reports.examples import examples_of
from adjudication.reports.figures import Figures
from adjudication.reports.published import published_html
from adjudication.reports.ranking import Ranked, rank_evaluators, ranking_table
from adjudication.reports.report import audits_of
from adjudication.reports.table import coefficient_text
from adjudication.reports.threshold import shortfall
from adjudication.taxonomy import all_causes
from benchmarks.actions.examining import examine_now
from benchmarks.models import Run
from harnesslab.commands import Command as Base
from harnesslab.commands import printable, rate_text, table
from harnesslab.errors import Refusal
from harnesslab.text import storable


class Command(Base):
    help = "Report on a run: each evaluator's score, and how often it disagrees with an audit's rulings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("name", metavar="RUN")
        parser.add_argument("--audit", help="its number or name (default: the latest with rulings)")
        parser.add_argument("--html", metavar="FILE", type=Path, help="also write one self-contained HTML file")
        parser.add_argument("--names", action="store_true", help="name the annotators in that file")
        parser.add_argument("--min-agreement", metavar="X", type=float, help="exit 1 below this fraction, such as 0.9")
        parser.add_argument("--min-kappa", metavar="X", type=float, help="exit 1 below this Cohen's kappa")
        parser.add_argument("--evaluator", metavar="NAME", help="the one to hold to those (default: the official one)")

    def handle(self, *, name: str, audit: str | None, evaluator: str | None, **options: Any) -> None:
        least = options["min_agreement"], options["min_kappa"]
        checked = least != (None, None)
        if not all(value is None or 0 <= value <= 1 for value in least):
            raise Refusal("A threshold is a fraction from 0 to 1, such as 0.9.")
        if evaluator and not checked:
            raise Refusal("--evaluator goes with --min-agreement or --min-kappa.")
        run = Run.objects.named(name)
        examine_now(run)
        report = build_report(run, _audit_named(run, audit) if audit else None)
        failure = shortfall(report, evaluator, *least) if checked else ""
        if path := options["html"]:
            _write(Path(path), published_html(report, examples_of(report), names=options["names"]))
            self.note(f"Wrote {path}.")
        ranking = rank_evaluators(report)
        self.answer(report_data(report, ranking), *_for_people(report, ranking))
        if failure:
            raise Refusal(printable(failure))


def _write(path: Path, html: str) -> None:
    try:
        path.write_text(storable(html), encoding="utf-8")
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from error


def _audit_named(run: Run, wanted: str) -> Audit:
    audits = list(audits_of(run).order_by("-pk"))
    if found := next((audit for audit in audits if wanted in (str(audit.pk), audit.name)), None):
        return found
    known = ", ".join(f"{audit.pk} ({audit.name})" for audit in audits) or "none"
    raise Refusal(f"{run.name} has no audit {wanted!r}; it has {known}.")


def _for_people(report: Report, ranking: list[Ranked]) -> list[RenderableType]:
    tables = [Figures(report).table, *([ranking_table(report, ranking)] if len(ranking) > 1 else [])]
    parts: list[RenderableType] = [report.headline, *report.caveats, *(table(t.headings, t.rows) for t in tables)]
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
                f"alpha {coefficient_text(agreement.alpha)}, Fleiss' kappa {coefficient_text(agreement.fleiss)}."
            )
    known = all_causes()
    for row in report.rows:
        if row.comparison and row.comparison.causes:
            causes = ", ".join(f"{known[key].name} {count}" for key, count in row.comparison.causes.most_common())
            parts.append(f"Root causes for {row.evaluation.name}: {causes}.")
    return [*parts, "Intervals are 95%" + ("." if report.sample else ", for performance on similar cases.")]
