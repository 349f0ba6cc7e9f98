"""A report as `report --json` gives it. Scripts depend on these keys."""

from dataclasses import asdict
from typing import Any

from adjudication.reports.comparison import Comparison
from adjudication.reports.ranking import Ranked, rank_evaluators, ranking_data
from adjudication.reports.report import Report, Row
from benchmarks.finding_list import findings_data
from benchmarks.models import Checkup
from harnesslab.stats import Agreement, Estimate


def report_data(report: Report, ranking: list[Ranked] | None = None) -> dict[str, Any]:
    by_model = bool(report.audit and report.audit.by_model)
    agreement = _agreement(report.progress.agreement if report.progress else None)
    checkup = Checkup.objects.filter(run=report.run, finished=True).first()
    return {
        "run": report.run.name,
        "benchmark": report.run.benchmark,
        "model": report.run.model,
        "demo": report.run.demo,
        "diagnostic": report.run.diagnostic,
        "retry_of": report.run.retry_of and report.run.retry_of.name,
        "headline_run": (headline_run := report.run.headline_run) and headline_run.name,
        "trajectories": report.run.size,
        "cases": report.run.cases,
        "headline": report.headline,
        "caveats": report.caveats,
        "audit": _audit(report),
        "evaluators": [_evaluator(row, by_model) for row in report.rows],
        "ranking": ranking_data(rank_evaluators(report) if ranking is None else ranking),
        "findings": findings_data(report.run.findings.all()),
        "examined": checkup is not None,
        "parts": checkup and checkup.totals["parts"],
        "annotators": None if by_model else agreement,
        "model_annotators": agreement if by_model else None,
    }


def _audit(report: Report) -> dict[str, Any] | None:
    if not (report.audit and report.progress):
        return None
    counts = ("items", "waiting", "disputed", "ruled", "undecidable", "flagged", "unblinded_rulings", "complete")
    return {
        **{name: getattr(report.audit, name) for name in ("id", "name", "imported", "by_model")},
        **{name: getattr(report.progress, name) for name in counts},
        "unblinded_labels": report.unblinded_labels,
        "design": report.audit.design,
        "seed": report.audit.seed,
        "exploratory": report.audit.exploratory,
        "score": _estimate(report.human_score),
        "score_bounds": report.score_bounds,
        "score_on_ruled": _estimate(report.ruled_score),
    }


def _evaluator(row: Row, by_model: bool) -> dict[str, Any]:
    score = row.evaluation.score
    against = _comparison(row.comparison) if row.comparison else None
    return {
        "name": row.evaluation.name,
        "kind": row.evaluation.kind,
        "official": row.official,
        "corrects": row.evaluation.corrects or None,
        "passed": score.passed,
        "failed": score.failed,
        "errors": score.errors,
        "abstained": score.abstained,
        "score": _estimate(score.rate),
        "pass_k": {str(k): estimate.value for k, estimate in score.pass_k.items()},
        "vs_human": None if by_model else against,
        "vs_model": against if by_model else None,
    }


def _comparison(comparison: Comparison) -> dict[str, Any]:
    kappa = comparison.kappa
    return {
        "labelled": comparison.table.total,
        "false_positives": comparison.table.false_positives,
        "false_negatives": comparison.table.false_negatives,
        "kappa": comparison.kappa_value,
        "kappa_interval": [kappa.low, kappa.high] if kappa else None,
        "disagreement_rate": _estimate(comparison.error_rate),
        "root_causes": dict(comparison.causes.most_common()),
        "undiagnosed": comparison.undiagnosed,
    }


def _agreement(agreement: Agreement | None) -> dict[str, Any] | None:
    if not agreement:
        return None
    estimates = {name: getattr(agreement, name) for name in ("raw", "fleiss", "alpha", "ac1")}
    return {
        "items": agreement.items,
        **{name: estimate and estimate.value for name, estimate in estimates.items()},
        "intervals": {name: estimate and [estimate.low, estimate.high] for name, estimate in estimates.items()},
    }


def _estimate(estimate: Estimate | None) -> dict[str, float] | None:
    return asdict(estimate) if estimate else None
