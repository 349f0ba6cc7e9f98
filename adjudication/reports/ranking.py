"""A run's evaluators, ranked by how often they agree with an audit's rulings."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from adjudication.reports.comparison import Comparison
from adjudication.reports.gaps import Gap, paired_gap
from adjudication.reports.report import Report, Row
from adjudication.reports.table import Link, Table, coefficient_text
from harnesslab import bulk
from harnesslab.commands import rate_text
from harnesslab.stats import Estimate
from harnesslab.stats.sampled import stratified_difference


@dataclass(frozen=True)
class Ranked:
    rank: int | None
    """None where it decided too few of the ruled trajectories."""
    row: Row
    comparison: Comparison
    agreement: Estimate
    to_best: Gap | None
    to_official: Gap | None


def rank_evaluators(report: Report) -> list[Ranked]:
    found = [
        (report.covers_enough(row.comparison), row.comparison.agreement, row, row.comparison)
        for row in report.rows
        if row.comparison and row.comparison.agreement
    ]
    if not found:
        return []
    found.sort(key=lambda one: (not one[0], -round(one[1].value, 12)))
    best, official = found[0][2].evaluation.pk, report.run.official_id or 0
    gaps = _gaps(report, [best, official])
    values = [round(agreement.value, 12) for _, agreement, _, _ in found]
    return [
        Ranked(
            values.index(value) + 1 if enough else None,
            row,
            comparison,
            agreement,
            gaps.get((row.evaluation.pk, best)),
            gaps.get((row.evaluation.pk, official)),
        )
        for value, (enough, agreement, row, comparison) in zip(values, found, strict=True)
    ]


def _gaps(report: Report, references: list[int]) -> dict[tuple[int, int], Gap | None]:
    """By evaluation and reference, on the ruled trajectories that both decided."""
    pairs = defaultdict(list)
    counts = ["1", "(v.outcome = i.outcome AND r.outcome <> i.outcome)::int"]
    counts.append("(v.outcome <> i.outcome AND r.outcome = i.outcome)::int")
    grouping = ""
    if report.run.size != report.run.cases:
        counts, grouping = [f"sum({count})" for count in counts], 'GROUP BY 1, 2, 3, e."case", e.suite'
    for evaluation, reference, *found in bulk.query(
        f"""SELECT *, count(*) FROM (
               SELECT v.evaluation_id, r.evaluation_id, CASE WHEN %(weighted)s THEN i.stratum ELSE '' END,
                      {", ".join(counts)}
               FROM adjudication_item i
               JOIN benchmarks_entry e ON e.trajectory_id = i.trajectory_id AND e.run_id = %(run)s
               JOIN benchmarks_verdict v ON v.trajectory_id = i.trajectory_id
                    AND v.evaluation_id = ANY(%(evaluations)s::bigint[]) AND v.outcome IN ('pass', 'fail')
               JOIN benchmarks_verdict r ON r.trajectory_id = i.trajectory_id AND r.evaluation_id <> v.evaluation_id
                    AND r.evaluation_id = ANY(%(references)s::bigint[]) AND r.outcome IN ('pass', 'fail')
               WHERE i.audit_id = %(audit)s AND i.outcome IN ('pass', 'fail')
               {grouping}) per_case (evaluation, reference, stratum, trials, ahead, behind)
           GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY 3""",
        {
            "weighted": report.estimated,
            "run": report.run.pk,
            "audit": report.audit and report.audit.pk,
            "evaluations": [row.evaluation.pk for row in report.rows],
            "references": references,
        },
    ):
        pairs[evaluation, reference].append(found)
    return {pair: _gap(report, own) for pair, own in pairs.items()}


def _gap(report: Report, counts: list[list[Any]]) -> Gap | None:
    differences: Counter[float] = Counter()
    known, only_own, only_other = Counter[str](), Counter[str](), Counter[str]()
    for stratum, trials, ahead, behind, cases in counts:
        differences[(ahead - behind) / trials] += cases
        known[stratum] += trials * cases
        only_own[stratum] += ahead * cases
        only_other[stratum] += behind * cases
    if not (report.sample and report.estimated):
        return paired_gap(differences)
    weight = report.sample.weight
    strata = [(round(weight(name) * n), n, only_own[name], only_other[name]) for name, n in known.items()]
    return Gap(estimate) if (estimate := stratified_difference(strata)) else None


def ranking_table(report: Report, ranking: list[Ranked]) -> Table:
    rows = []
    for one in ranking:
        evaluation, table = one.row.evaluation, one.comparison.table
        url = f"{report.items_url}&evaluation={evaluation.pk}&against="
        rows.append(
            [
                one.rank or "–",
                evaluation.name + (" (official)" if one.row.official else ""),
                Link(f"{table.total:,}", url + "compared"),
                rate_text(one.agreement),
                coefficient_text(one.comparison.kappa),
                one.to_official or "–",
                one.to_best or "–",
            ]
        )
    headings = ["Rank", "Evaluator", "Compared", "Agreement", "Kappa", "Against official", "Against first"]
    return Table("ranking", headings, rows, range(2, 7))


def ranking_data(ranking: list[Ranked]) -> list[dict[str, Any]]:
    return [
        {
            "rank": one.rank,
            "name": one.row.evaluation.name,
            "compared": one.comparison.table.total,
            "agreement": asdict(one.agreement),
            "over_official": one.to_official and one.to_official.as_data(),
            "over_first": one.to_best and one.to_best.as_data(),
        }
        for one in ranking
    ]
