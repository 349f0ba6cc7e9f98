"""How far an audit has come, and how well its annotators agree."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import Count, QuerySet

from adjudication.models import Audit, Item, State
from benchmarks.models import Run
from harnesslab import stats


@dataclass
class Progress:
    states: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    votes: Counter[tuple[int, int, int]] = field(default_factory=Counter)
    ruled_by_lead: int = 0
    flagged: int = 0
    unblinded_rulings: int = 0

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


def items_of(audit: Audit, run: Run | None) -> QuerySet[Item]:
    return audit.items.filter(trajectory__entries__run=run) if run else audit.items.all()


def progress_of(audit: Audit, run: Run | None = None) -> Progress:
    progress = Progress()
    columns = ("state", "outcome", "with_lead", "flagged", "unblinded", "passes", "fails", "unsures")
    for state, outcome, with_lead, flagged, unblinded, passes, fails, unsures, count in (
        items_of(audit, run).values_list(*columns).annotate(n=Count("*"))
    ):
        progress.states[state] += count
        progress.outcomes[outcome] += count
        progress.votes[passes, fails, unsures] += count
        progress.ruled_by_lead += count * (with_lead and state == State.RULED)
        progress.flagged += count * flagged
        progress.unblinded_rulings += count * unblinded
    return progress
