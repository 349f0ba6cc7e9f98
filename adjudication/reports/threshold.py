"""Whether an evaluator agrees with people well enough, for a team's CI."""

from adjudication.reports.report import Report


def shortfall(report: Report, evaluator: str | None, min_agreement: float | None, min_kappa: float | None) -> str:
    """One sentence on why it does not, or nothing where it does. Missing evidence never passes."""
    wanted = report.run.evaluation_named(evaluator).pk if evaluator else report.run.official_id
    row = next((row for row in report.rows if row.evaluation.pk == wanted), None)
    if not row:
        return f"{report.run} has no official evaluator to check."
    if not (report.audit and report.decided) or report.audit.by_model:
        return f"{report.run} has no rulings by people to check an evaluator against."
    name, comparison = row.evaluation.name, row.comparison
    if not (comparison and comparison.agreement and report.covers_enough(comparison)):
        compared = comparison.table.total if comparison else 0
        return f"{name} decided only {compared:,} of the {report.decided:,} ruled {report.unit[1]}, which is too few."
    figures = [("agreement", comparison.agreement.value, min_agreement), ("kappa", comparison.kappa_value, min_kappa)]
    for figure, value, least in figures:
        if least is None:
            continue
        if value is None:
            return f"The {figure} of {name} is undefined, since it and people gave one verdict throughout."
        if round(value, 12) < least:
            return f"The {figure} of {name} with people is {value:.4f}, below {least:g}."
    return ""
