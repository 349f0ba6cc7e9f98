"""How far an audit has come, and how well its annotators agree."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import Count

from adjudication.models import Audit, State
from benchmarks.models import Run
from harnesslab import stats

_COLUMNS = ("state", "outcome", "with_lead", "flagged", "unblinded", "passes", "fails", "unsures")


@dataclass
class Progress:
    states: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    votes: Counter[tuple[int, int, int]] = field(default_factory=Counter)
    ruled_by_lead: int = 0
    flagged: int = 0
    unblinded_rulings: int = 0

    def add(self, row: Sequence[Any]) -> None:
        """Values of `_COLUMNS`, and how many items have them."""
        state, outcome, with_lead, flagged, unblinded, passes, fails, unsures, count = row
        self.states[state] += count
        self.outcomes[outcome] += count
        self.votes[passes, fails, unsures] += count
        self.ruled_by_lead += count * (with_lead and state == State.RULED)
        self.flagged += count * flagged
        self.unblinded_rulings += count * unblinded

    @property
    def items(self) -> int:
        return self.states.total()

    @property
    def waiting(self) -> int:
        return self.states[State.OPEN]

    @property
    def disputed(self) -> int:
        return self.states[State.DISPUTED]

    @property
    def ruled(self) -> int:
        return self.states[State.RULED]

    @property
    def undecidable(self) -> int:
        return self.outcomes["undecidable"]

    @property
    def complete(self) -> bool:
        return self.ruled == self.items

    @property
    def split(self) -> int:
        return sum(count for votes, count in self.votes.items() if max(votes) < sum(votes))

    @cached_property
    def agreement(self) -> stats.Agreement | None:
        return stats.agreement(self.votes)


def progress_of(audit: Audit) -> Progress:
    progress = Progress()
    begun = audit.items.exclude(passes=0, fails=0, unsures=0, flagged=False, state=State.OPEN)
    for row in begun.values_list(*_COLUMNS).annotate(n=Count("*")):
        progress.add(row)
    if (untouched := audit.size - progress.items) > 0:
        progress.add((State.OPEN.value, "", False, False, False, 0, 0, 0, untouched))
    return progress


def progress_by_run(audit: Audit, runs: Sequence[Run]) -> dict[int, Progress]:
    """By run id. A trajectory that two runs share counts in both."""
    if len(runs) == 1 and list(audit.runs.values_list("pk", flat=True)) == [runs[0].pk]:
        return {runs[0].pk: progress_of(audit)}
    progress = {run.pk: Progress() for run in runs}
    items = audit.items.filter(trajectory__entries__run__in=runs)
    for run_id, *row in items.values_list("trajectory__entries__run", *_COLUMNS).annotate(n=Count("*")):
        progress[run_id].add(row)
    return progress
