"""Runs ranked within each benchmark and suite, with the differences that hold up."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from math import hypot
from typing import Any

from django.urls import reverse

from adjudication.reports.entrants import MEASURES, Entrant, entrants_of
from adjudication.reports.gaps import Gap, paired_gap
from adjudication.reports.standing import reportable_runs
from adjudication.reports.table import Link, Table, points_text
from harnesslab import stats
from harnesslab.commands import rate_text


@dataclass(frozen=True)
class Place:
    rank: int
    entrant: Entrant
    scores: dict[str, stats.Estimate | None]
    leads: dict[str, Gap | None]
    """Over the next run down, by each measure."""

    @property
    def verdict(self) -> str:
        """The last measure that both runs have is the best informed, so it decides."""
        known = [(measure, gap) for measure, gap in self.leads.items() if gap]
        if not known:
            return "no shared cases" if self.leads else ""
        measure, gap = known[-1]
        word = "too close to call" if not gap.clear else "holds" if gap.estimate.value > 0 else "reversed"
        return f"{word}, by {measure} scores"


@dataclass(frozen=True)
class Board:
    places: list[Place]

    @property
    def title(self) -> str:
        first = self.places[0].entrant
        return ", ".join(filter(None, [first.run.benchmark_title, first.suite, "demo data" * first.run.demo]))

    def table(self) -> Table:
        rows = [
            [
                place.rank,
                Link(place.entrant.run.name, reverse("run_report", args=[place.entrant.run.pk])),
                f"{len(place.entrant.cases['official']):,}",
                rate_text(place.scores["official"]),
                rate_text(place.scores["corrected"]),
                _human_cell(place),
                points_text(gap.estimate) if (gap := place.leads.get("official")) else "–",
                place.verdict or "–",
            ]
            for place in self.places
        ]
        headings = ["Rank", "Run", "Cases", "Official", "Corrected", "Human", "Official lead over next", "That lead"]
        return Table("board", headings, rows, range(2, 7))

    def as_data(self) -> dict[str, Any]:
        first = self.places[0].entrant
        runs = [
            {
                "rank": place.rank,
                "run": place.entrant.run.name,
                "agent": place.entrant.run.model,
                **{measure: score and asdict(score) for measure, score in place.scores.items()},
                "corrected_by": place.entrant.correction and place.entrant.correction.name,
                "human_sampled": place.entrant.sampled,
                "lead": {measure: gap and gap.as_data() for measure, gap in place.leads.items()},
                "verdict": place.verdict or None,
            }
            for place in self.places
        ]
        return {"benchmark": first.run.benchmark, "suite": first.suite, "demo": first.run.demo, "runs": runs}


def leaderboards(benchmark: str | None = None) -> list[Board]:
    runs = reportable_runs().exclude(official=None)
    groups = defaultdict(list)
    for one in entrants_of(list(runs.filter(benchmark=benchmark) if benchmark else runs)):
        if score := one.score("official"):
            groups[one.run.demo, one.run.benchmark, one.suite].append((round(score.value, 12), one))
    return [_board(groups[key]) for key in sorted(groups)]


def _board(scored: list[tuple[float, Entrant]]) -> Board:
    values, entrants = zip(*sorted(scored, key=lambda pair: (-pair[0], pair[1].run.pk)), strict=True)
    return Board(
        [
            Place(
                values.index(value) + 1,
                one,
                {measure: one.score(measure) for measure in MEASURES},
                {measure: _lead(one, below, measure) for measure in MEASURES if below},
            )
            for value, one, below in zip(values, entrants, [*entrants[1:], None], strict=True)
        ]
    )


def _lead(ahead: Entrant, behind: Entrant, measure: str) -> Gap | None:
    if measure == "human" and (ahead.sampled or behind.sampled):
        return _unpaired_lead(ahead, behind)
    a, b = ahead.cases[measure], behind.cases[measure]
    if measure == "corrected" and (a or b):  # a run with nothing to correct keeps its official verdicts
        a, b = a or ahead.cases["official"], b or behind.cases["official"]
    differences: Counter[float] = Counter()
    for ((passes, trials), other), cases in Counter(zip(a.values(), map(b.get, a), strict=True)).items():
        if other:
            differences[round(passes / trials - other[0] / other[1], 12)] += cases
    return paired_gap(differences)


def _unpaired_lead(ahead: Entrant, behind: Entrant) -> Gap | None:
    """Two samples hold different cases, so each side's margins are combined, as in Newcombe's interval."""
    a, b = _on_similar_cases(ahead), _on_similar_cases(behind)
    if not (a and b and ahead.cases["official"].keys() & behind.cases["official"].keys()):
        return None
    value = a.value - b.value
    low, high = value - hypot(a.value - a.low, b.high - b.value), value + hypot(a.high - a.value, b.value - b.low)
    return Gap(stats.Estimate(value, max(low, -1), min(high, 1), min(a.n, b.n)))


def _on_similar_cases(entrant: Entrant) -> stats.Estimate | None:
    """A sample's interval is for its own run; a rank must also survive another choice of cases."""
    score, n = entrant.score("human"), len(entrant.cases["official"])
    if not (score and entrant.sampled and (cases := stats.wilson(round(score.value * n), n))):
        return score
    below = hypot(score.value - score.low, cases.value - cases.low)
    above = hypot(score.high - score.value, cases.high - cases.value)
    return stats.Estimate(score.value, score.value - below, score.value + above, score.n)


def _human_cell(place: Place) -> object:
    standing, score = place.entrant.standing, place.scores["human"]
    if not (standing and score):
        return "–"
    kind = "exploratory sample" if standing.audit.exploratory else "sample"
    return Link(rate_text(score) + f", {kind} of {score.n:,}" * place.entrant.sampled, standing.report_url)
