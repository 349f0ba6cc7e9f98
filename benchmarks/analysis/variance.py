"""How much a score moves between repeats, and why."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

from benchmarks.analysis.cases import PASSED, SCORED, count_and_list, judged_rows, verdict_rows
from benchmarks.analysis.repeats import Repeat, repeats_of
from benchmarks.analysis.selection import Selection
from harnesslab import stats
from harnesslab.errors import Refusal
from harnesslab.stats.components import CaseSums, split_variance
from harnesslab.stats.repeats import Scores, flip_chance, repeats_needed, summarise

_DIFFERENCES = (0.01, 0.02, 0.05, 0.1)
_FLIPPED = "(passes > 0 AND passes < scored)"


@dataclass
class Standing:
    model: str
    runs: list[int]
    scores: Scores


class Variance:
    def __init__(self, selection: Selection, difference: float | None = None, show: str = "", page: int = 1) -> None:
        if difference is not None and not 0.0001 <= difference <= 1:
            raise Refusal("The difference to detect is from 0.01 to 100 points.")
        self.selection = selection
        self.differences = sorted({*_DIFFERENCES, round(difference or _DIFFERENCES[0], 6)})
        self.repeats = repeats_of(selection)
        self.rejudged = any(len(passes) > 1 for passes in selection.judgements)
        self.of_judge = len(self.repeats) == 1
        if self.of_judge and not self.rejudged:
            raise Refusal(f"{selection.runs[0]} has one trial, judged once; variance needs a second run or judgement.")
        self.model_names = list(dict.fromkeys(run.model for run in selection.runs))
        self.scores = self._scores(self.repeats)
        self._count(show, page)
        self.cases = self._grouped("passes", "scored")
        summary = summarise(self.scores, self.cases)
        if not summary or summary.sd is None:
            raise Refusal("Fewer than two of these repeats have a score.")
        self.summary = summary
        self.case_count = self.cases.total()
        self.flipped = sum(count for (passes, scored), count in self.cases.items() if 0 < passes < scored)
        self.incomplete = sum(count for (_, scored), count in self.cases.items() if scored < summary.n)
        self.pass_k = stats.pass_k(self.cases)
        self.mean_interval = stats.clustered_rate(self.cases)
        counted = [one for repeat in self.repeats for one in repeat.judgements[: None if self.of_judge else 1]]
        self.errors = sum(one.errors for one in counted)
        self.abstained = sum(one.abstained for one in counted)

    def _scores(self, repeats: list[Repeat]) -> list[float]:
        scores = repeats[0].scores if self.of_judge else [repeat.scores[0] for repeat in repeats]
        return [score for score in scores if score is not None]

    def _run_ids(self, model: str) -> list[int]:
        return [run.pk for run in self.selection.runs if run.model == model]

    def _count(self, show: str, page: int) -> None:
        judgements = self.selection.judgements
        source = verdict_rows([one for passes in judgements for one in passes])
        passed, scored = f"({PASSED})::int", f"({SCORED})::int"
        order = "least(passes, scored - passes) DESC, place"
        sums = {}
        if self.of_judge:
            source, passed, scored = judged_rows(judgements), "s::int", "coalesce(m, 0)::int"
        elif self.rejudged:
            source, passed, scored = judged_rows(judgements), "won", "seen"
            terms = ["m / m", "s / m", "s * s / m / m", "1 / m", "(m > 1)::int", "s * (m - s) / m / nullif(m - 1, 0)"]
            sums = {name: f"coalesce(sum({term}), 0)" for name, term in zip(CaseSums._fields, terms, strict=True)}
            order = "least(passes, scored - passes) DESC, least(shares, trajectories - shares) DESC, place"
        figures = {"passes": f"sum({passed})", "scored": f"sum({scored})", **sums}
        for number, model in enumerate(self.model_names if len(self.model_names) > 1 else []):
            for name, term in (("passes", passed), ("scored", scored)):
                figures[f"{name}{number}"] = f"sum({term}) FILTER (WHERE run_id = ANY(ARRAY{self._run_ids(model)}))"
        where = {"flipped": _FLIPPED, "incomplete": f"scored < {len(self.scores)}"}.get(show, "true")
        self._counts, self.keys = count_and_list(source, figures, where, order, page)
        self.listed = sum(row["cases"] for row in self._counts if row["listed"])

    def _grouped(self, *names: str) -> Counter[Any]:
        grouped: Counter[Any] = Counter()
        for row in self._counts:
            grouped[tuple(row[name] or 0 for name in names)] += row["cases"]
        return grouped

    @cached_property
    def split(self) -> dict[str, stats.Estimate]:
        """Empty for several models, whose differences would count as the agent's noise."""
        if len(self.model_names) > 1:
            return {}
        if self.rejudged and not self.of_judge:
            return split_variance({CaseSums(*sums): n for sums, n in self._grouped(*CaseSums._fields).items()})
        sums = _one_trajectory if self.of_judge else _one_judgement
        return split_variance({sums(passes, scored): n for (passes, scored), n in self.cases.items() if scored})

    @property
    def needed(self) -> list[tuple[float, int]]:
        if len(self.model_names) > 1 or not self.summary.noise:
            return []
        return [(difference, repeats_needed(self.summary.noise, difference)) for difference in self.differences]

    @cached_property
    def standings(self) -> list[Standing]:
        """The best model first; empty where there is one."""
        found = []
        for number, model in enumerate(self.model_names if len(self.model_names) > 1 else []):
            scores = self._scores([repeat for repeat in self.repeats if repeat.run.model == model])
            if summary := summarise(scores, self._grouped(f"passes{number}", f"scored{number}")):
                found.append(Standing(model or "unnamed model", self._run_ids(model), summary))
        return sorted(found, key=lambda standing: -standing.scores.mean)

    @property
    def flips(self) -> list[dict[str, Any]]:
        return [
            {"ahead": a.model, "behind": b.model, "chance": flip_chance(a.scores, b.scores)}
            for a, b in combinations(self.standings, 2)
        ]

    @cached_property
    def warnings(self) -> list[str]:
        said = self.selection.warnings()
        if len(self.model_names) > 1:
            said.append(f"These runs are of {len(self.model_names)} models, and the overall figures mix them.")
        if self.incomplete:
            said.append(f"Cases not scored in every repeat: {self.incomplete:,}. The scores cover different cases.")
        return said

    @property
    def headline(self) -> str:
        return (
            f"Over {self.summary.n} {'judgements of one run' if self.of_judge else 'repeats'} the score goes from "
            f"{min(self.scores):.1%} to {max(self.scores):.1%}, and the verdict changes on {self.flipped:,} of "
            f"{self.case_count:,} cases."
        )

    def as_data(self) -> dict[str, Any]:
        return {
            "evaluator": self.selection.evaluator,
            "over": "judgements" if self.of_judge else "repeats",
            **asdict(self.summary),
            "cases": self.case_count,
            "flipped": self.flipped,
            "incomplete": self.incomplete,
            "errors": self.errors,
            "pass_k": {str(k): estimate.value for k, estimate in self.pass_k.items()},
            "repeats": [{"run": one.run.name, "trial": one.trial, "scores": one.scores} for one in self.repeats],
            "split": {name: asdict(part) | {"negative": part.value < 0} for name, part in self.split.items()},
            "repeats_needed": [{"difference": difference, "repeats": n} for difference, n in self.needed],
            "models": [{"model": one.model, **asdict(one.scores)} for one in self.standings],
            "ranking_flips": self.flips,
            "warnings": self.warnings,
        }


def _one_judgement(passes: int, runs: int) -> CaseSums:
    return CaseSums(runs, passes, passes, runs, 0, 0)


def _one_trajectory(passes: int, m: int) -> CaseSums:
    share = passes / m
    return CaseSums(1, share, share**2, 1 / m, int(m > 1), share * (1 - share) * m / max(m - 1, 1))
