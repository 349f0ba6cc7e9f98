"""A repeat is a run, or one trial within a run."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from benchmarks.analysis.cases import verdict_rows
from benchmarks.analysis.selection import Selection
from benchmarks.models import Run
from benchmarks.score import Score
from harnesslab import bulk
from harnesslab.errors import Refusal

MOST_REPEATS = 200


@dataclass
class Repeat:
    run: Run
    trial: int | None
    """None where the run has one trial of each case."""
    judgements: list[Score]

    @property
    def label(self) -> str:
        return self.run.name if self.trial is None else f"{self.run.name}, trial {self.trial}"

    @property
    def scores(self) -> list[float | None]:
        return [one.passed / one.scored if one.scored else None for one in self.judgements]


def repeats_of(selection: Selection) -> list[Repeat]:
    by_trial: dict[int, dict[int, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    if tried := [one for passes in selection.judgements for one in passes if one.run.size != one.run.cases]:
        rows = bulk.query(f"SELECT evaluation_id, trial, outcome, count(*) FROM {verdict_rows(tried)} GROUP BY 1, 2, 3")
        for evaluation, trial, outcome, count in rows:
            by_trial[evaluation][trial][outcome] = count
    repeats = []
    for run, passes in zip(selection.runs, selection.judgements, strict=True):
        if run.size == run.cases:
            repeats.append(Repeat(run, None, [one.score for one in passes]))
        for trial in sorted(by_trial[passes[0].pk]):
            repeats.append(Repeat(run, trial, [Score(by_trial[one.pk][trial], {}) for one in passes]))
    if len(repeats) > MOST_REPEATS:
        raise Refusal(f"These runs hold {len(repeats):,} repeats, and the limit is {MOST_REPEATS}.")
    return repeats
