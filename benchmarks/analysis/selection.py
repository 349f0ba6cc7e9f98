"""Which runs may be set side by side, by which evaluator, and what to warn of."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from benchmarks.models import Evaluation, Run
from harnesslab import bulk
from harnesslab.errors import Refusal

MOST_RUNS = 50


def runs_numbered(ids: Sequence[str | int]) -> list[Run]:
    if not all(str(one).isdecimal() and len(str(one)) < 19 for one in ids):
        raise Refusal("A run is chosen by its number.")
    found = Run.objects.defer("provenance", "notices").in_bulk([int(one) for one in ids])
    if absent := [one for one in ids if int(one) not in found]:
        raise Refusal(f"There is no run number {absent[0]}.")
    return [found[int(one)] for one in ids]


def check_runs(runs: Sequence[Run]) -> None:
    if not 0 < len(runs) <= MOST_RUNS:
        raise Refusal(f"Choose from 1 to {MOST_RUNS} runs.")
    for number, run in enumerate(runs):
        if run in runs[:number]:
            raise Refusal(f"{run} is given twice.")
        if run.benchmark != runs[0].benchmark:
            titles = f"{runs[0]} is {runs[0].benchmark_title} and {run} is {run.benchmark_title}"
            raise Refusal(f"These runs are of different benchmarks: {titles}.")


@dataclass
class Selection:
    runs: list[Run]
    judgements: list[list[Evaluation]]
    """For each run, the passes of its evaluator. The official one, or else the earliest, is first."""
    evaluators: list[str]
    """Those that every run has."""

    @property
    def evaluator(self) -> str:
        return ", ".join(dict.fromkeys(passes[0].evaluator for passes in self.judgements))

    def warnings(self) -> list[str]:
        said = [f"{run}: {run.diagnostic_warning}" for run in self.runs if run.diagnostic]
        if len({passes[0].evaluator for passes in self.judgements}) > 1:
            said.append(f"The runs have different official evaluators ({self.evaluator}), which adds to the gap.")
        if shared := self._shared():
            said.append(
                f"Trajectories listed in more than one of these runs: {shared:,}. "
                "They are not independent attempts, so the runs look more alike than repeats would."
            )
        return said

    def _shared(self) -> int:
        ids = [run.pk for run in self.runs]
        spans = bulk.query(
            """SELECT min(trajectory_id), max(trajectory_id) FROM benchmarks_entry
               WHERE run_id = ANY(%s) GROUP BY run_id ORDER BY 1""",
            [ids],
        )
        if all(earlier[1] < later[0] for earlier, later in pairwise(spans)):  # the usual case, and far cheaper
            return 0
        return bulk.query(
            """SELECT count(*) FROM (SELECT FROM benchmarks_entry WHERE run_id = ANY(%s)
                                     GROUP BY trajectory_id HAVING count(*) > 1) shared""",
            [ids],
        )[0][0]


def select(runs: Sequence[Run], evaluator: str = "") -> Selection:
    """Without an evaluator's name, each run's official one is used."""
    check_runs(runs)
    by_run: dict[int, list[Evaluation]] = {run.pk: [] for run in runs}
    for evaluation in Evaluation.objects.current().filter(run__in=runs, corrects=""):
        by_run[evaluation.run_id].append(evaluation)
    judgements = []
    for run in runs:
        own = sorted(by_run[run.pk], key=lambda one: (one.pk != run.official_id, one.repeat))
        if not own:
            raise Refusal(f"{run} has no verdicts.")
        passes = [one for one in own if one.evaluator == (evaluator or own[0].evaluator)]
        if not passes:
            names = ", ".join(dict.fromkeys(one.evaluator for one in own))
            raise Refusal(f"{run} has no uncorrected evaluator named {evaluator!r}; it has {names}.")
        for one in passes:
            one.run = run
        judgements.append(passes)
    common = set.intersection(*({one.evaluator for one in own} for own in by_run.values()))
    return Selection(list(runs), judgements, sorted(common))
