"""A report's charts."""

from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from adjudication.reports.report import Report, Row
from adjudication.reports.table import Table, coefficient_text
from adjudication.taxonomy import all_causes
from harnesslab import charts
from harnesslab.commands import rate_text


@dataclass(frozen=True)
class Figures:
    report: Report
    linked: bool = True

    @cached_property
    def main_rows(self) -> list[Row]:
        """Corrections of the other evaluators are left to the table."""
        official = self.report.official
        return [
            row for row in self.report.rows if row.evaluation.corrects in ("", official and official.evaluation.name)
        ]

    def scores(self) -> str:
        """With rulings on only a part of the run, every score is on that part, so that like is compared with like."""
        report = self.report
        ruled = report.human_score or report.ruled_score
        rows = [charts.Interval(report.judges.capitalize(), ruled, strong=True)] if ruled else []
        for row in self.main_rows:
            on_ruled = ruled and not report.human_score
            score = (row.comparison and row.comparison.evaluator_score) if on_ruled else row.evaluation.score.rate
            if score:
                rows.append(charts.Interval(row.evaluation.name, score, strong=row.official))
        return charts.intervals("Pass rate by evaluator", rows, rule=ruled.value if ruled else None)

    def errors(self) -> str:
        bars = []
        for row in self.main_rows:
            if row.comparison:
                url = f"{self.report.items_url}&evaluation={row.evaluation.pk}&against="
                table = row.comparison.table
                parts = [
                    (table.false_positives, self._link(url + "false_positive")),
                    (table.false_negatives, self._link(url + "false_negative")),
                ]
                bars.append(charts.Bar(row.evaluation.name, parts, strong=row.official))
        return charts.bars("Disagreements by evaluator", bars, ["False positives", "False negatives"])

    @cached_property
    def causes(self) -> list[tuple[str, str]]:
        """A chart for each evaluator whose disagreements have root causes, with its name."""
        known = all_causes()
        drawn: list[tuple[str, str]] = []
        for row in self.report.rows:
            if row.comparison and row.comparison.diagnosed:
                url = f"{self.report.items_url}&evaluation={row.evaluation.pk}&cause="
                counts = [(known[key].name, count, quote(key)) for key, count in row.comparison.causes.most_common()]
                counts += [("No root cause yet", row.comparison.undiagnosed, "none")]
                bars = [charts.Bar(name, [(count, self._link(url + key))]) for name, count, key in counts if count]
                drawn.append((row.evaluation.name, charts.bars(f"Root causes for {row.evaluation.name}", bars)))
        return drawn

    @cached_property
    def table(self) -> Table:
        headings = ["Evaluator", "Passed", "Not scored", "Score"]
        if self.report.ruled_score:
            headings += ["Compared", "Disagreement", "False positives", "False negatives", "Kappa"]
        rows = []
        for row in self.report.rows:
            score, against = row.evaluation.score, row.comparison
            name = row.evaluation.name + (" (official)" if row.official else "")
            cells = [name, f"{score.passed:,}/{score.scored:,}", score.errors + score.abstained, rate_text(score.rate)]
            if against:
                counts = against.table
                cells += [counts.total, rate_text(against.error_rate), counts.false_positives, counts.false_negatives]
                cells.append(coefficient_text(against.kappa))
            rows.append(cells + ["–"] * (len(headings) - len(cells)))
        return Table("scores", headings, rows, range(1, len(headings)))

    def _link(self, url: str) -> str:
        return url if self.linked else ""
