"""What an item's labels amount to. Every change to labels or assignments ends here."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from adjudication.models import Item, Ruling, State
from harnesslab import bulk

_DERIVED = ("state", "outcome", "ever_ruled", "unblinded", "flagged", "passes", "fails", "unsures", "version")


class _Vote(NamedTuple):
    value: str
    independent_value: str
    broken: bool
    unblinded: bool
    tiebreak: bool


def settle(items: Sequence[Item], *, labels_changed: bool) -> None:
    """The caller holds the items' locks."""
    votes = defaultdict(list)
    for item_id, *vote in bulk.query(
        f"SELECT item_id, {', '.join(_Vote._fields)} FROM adjudication_assignment WHERE item_id = ANY(%s::bigint[])",
        [[item.pk for item in items]],
    ):
        votes[item_id].append(_Vote(*vote))
    history = []
    for item in items:
        _count(item, votes[item.pk])
        if kind := _return_to_lead(item, labels_changed) if item.with_lead else _follow_labels(item, votes[item.pk]):
            history.append((item.pk, kind.value, item.outcome, item.unblinded))
    bulk.update(items, _DERIVED)
    if history:
        bulk.insert(Ruling, ("item_id", "kind", "outcome", "unblinded"), history)


def _count(item: Item, votes: list[_Vote]) -> None:
    # A third label is asked for only after a split, so counting it would understate agreement.
    independent = Counter(vote.independent_value for vote in votes if not vote.tiebreak)
    item.passes, item.fails, item.unsures = independent["pass"], independent["fail"], independent["unsure"]
    item.flagged = any(vote.broken for vote in votes)
    item.version += 1


def _return_to_lead(item: Item, labels_changed: bool) -> Ruling.Kind | None:
    if not (labels_changed and item.state == State.RULED):
        return None
    item.state, item.outcome, item.unblinded = State.DISPUTED.value, "", False
    return Ruling.Kind.RETURNED


def _follow_labels(item: Item, votes: list[_Vote]) -> Ruling.Kind | None:
    before = item.outcome
    values = {vote.value for vote in votes}
    if values in ({"pass"}, {"fail"}):
        item.state, item.outcome, item.ever_ruled = State.RULED.value, values.pop(), True
    else:
        item.state, item.outcome = (State.OPEN if "" in values else State.DISPUTED).value, ""
    item.unblinded = bool(item.outcome) and any(vote.unblinded for vote in votes)
    if item.outcome == before:
        return None
    return Ruling.Kind.UNANIMOUS if item.outcome else Ruling.Kind.WITHDRAWN
