"""Two runs, aligned by case."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from benchmarks.analysis.cases import PASSED, SCORED, count_and_list, verdict_rows
from benchmarks.analysis.selection import Selection
from harnesslab.errors import Refusal
from harnesslab.stats import Estimate
from harnesslab.stats.paired import mcnemar, paired_bootstrap, paired_difference

GROUPS = ("only_a", "only_b", "both_pass", "both_fail", "tied", "unscored", "missing")
_GROUP = """CASE WHEN NOT (in_a AND in_b) THEN 6 WHEN scored_a = 0 OR scored_b = 0 THEN 5
                 WHEN passes_a * scored_b > passes_b * scored_a THEN 0
                 WHEN passes_a * scored_b < passes_b * scored_a THEN 1
                 WHEN passes_a = scored_a THEN 2 WHEN passes_a = 0 THEN 3 ELSE 4 END"""
_TITLES = ("Only A passes", "Only B passes", "Both pass", "Both fail", "Same share", "Not scored", "Missing in one")
_WITH_TRIALS = ("A passes more often", "B passes more often", "Both always pass", "Both always fail", *_TITLES[4:])


class Comparison:
    def __init__(self, selection: Selection, show: str = "", page: int = 1) -> None:
        if len(selection.runs) != 2:
            raise Refusal("Choose exactly two runs to compare.")
        self.selection = selection
        self.a, self.b = selection.runs
        rows = self._count(show, page)
        self.listed = sum(row["cases"] for row in rows if row["listed"])
        self.counts = dict.fromkeys(GROUPS, 0)
        for row in rows:
            self.counts[GROUPS[row["kind"]]] += row["cases"]
        if self.counts["missing"] == sum(self.counts.values()):
            raise Refusal(f"{self.a} and {self.b} have no case in common.")
        paired = [row for row in rows if row["scored_a"] and row["scored_b"]]
        self.paired = sum(row["cases"] for row in paired)
        self.has_trials = any(max(row["scored_a"], row["scored_b"]) > 1 for row in paired)
        self.score_a, self.score_b = (
            sum(_share(row, side) * row["cases"] for row in paired) / self.paired if paired else None for side in "ab"
        )
        self.difference: Estimate | None = None
        self.p_value: float | None = None
        if self.has_trials:
            differences: Counter[float] = Counter()
            for row in paired:
                differences[round(_share(row, "a") - _share(row, "b"), 12)] += row["cases"]
            self.difference, self.p_value = paired_bootstrap(differences)
        elif paired:
            flips = self.counts["only_a"], self.counts["only_b"]
            self.difference, self.p_value = paired_difference(*flips, self.paired), mcnemar(*flips)

    def _count(self, show: str, page: int) -> list[dict[str, Any]]:
        terms = {}
        for side, run in zip("ab", self.selection.runs, strict=True):
            own = f"run_id = {run.pk:d}"
            terms[f"in_{side}"] = f"bool_or({own})"
            terms[f"passes_{side}"] = f"count(*) FILTER (WHERE {own} AND {PASSED})"
            terms[f"scored_{side}"] = f"count(*) FILTER (WHERE {own} AND {SCORED})"
        kind = _GROUP
        for name, term in terms.items():
            kind = kind.replace(name, term)
        source = verdict_rows([passes[0] for passes in self.selection.judgements])
        where = f"kind = {GROUPS.index(show)}" if show in GROUPS else "true"
        rows, self.keys = count_and_list(source, terms | {"kind": kind}, where, "kind, place", page)
        return rows

    @property
    def groups(self) -> list[tuple[str, str, int]]:
        titled = zip(GROUPS, _WITH_TRIALS if self.has_trials else _TITLES, strict=True)
        return [(key, title, self.counts[key]) for key, title in titled if self.has_trials or key != "tied"]

    @property
    def test(self) -> str:
        return "paired bootstrap over cases" if self.has_trials else "exact McNemar"

    @property
    def headline(self) -> str:
        if not self.difference or self.p_value is None:
            return "No case was scored in both runs."
        points = self.difference.value * 100
        cases = f"on the {self.paired:,} case{'s' * (self.paired != 1)} that both scored"
        if abs(points) < 1e-9:
            return f"A and B score the same {cases}."
        doubt = "is unlikely to be chance" if self.p_value < 0.05 else "could be chance"
        p = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        return f"{'A' if points > 0 else 'B'} is ahead by {abs(points):.1f} points {cases}, which {doubt} ({p})."

    def as_data(self) -> dict[str, Any]:
        return {
            "a": self.a.name,
            "b": self.b.name,
            "evaluator": self.selection.evaluator,
            **self.counts,
            "score_a": self.score_a,
            "score_b": self.score_b,
            "difference": asdict(self.difference) if self.difference else None,
            "p_value": self.p_value,
            "test": self.test,
            "warnings": self.selection.warnings(),
        }


def _share(row: dict[str, Any], side: str) -> float:
    return row[f"passes_{side}"] / row[f"scored_{side}"]
