"""Agreement between annotators, who label each item pass, fail or unsure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

from harnesslab.stats.coefficient import Tally, beyond_chance, coefficient
from harnesslab.stats.estimate import Estimate
from harnesslab.stats.rates import Share, mean_share


@dataclass(frozen=True)
class Agreement:
    items: int
    raw: Estimate | None
    fleiss: Estimate | None
    alpha: Estimate | None
    ac1: Estimate | None


def agreement(items: Mapping[tuple[int, int, int], int]) -> Agreement | None:
    """`items` maps (pass, fail, unsure) label counts to how many items have them. A lone label is ignored."""
    compared = [(votes, count) for votes, count in items.items() if sum(votes) >= 2 and count]
    if not compared:
        return None
    n = sum(count for _, count in compared)
    used = [label for label in range(3) if any(votes[label] for votes, _ in compared)]
    by_item = [(_item_tally([votes[label] for label in used]), count) for votes, count in compared]
    pairs = [_item_tally([pair.count(label) for label in used]) for pair in combinations_with_replacement(used, 2)]
    # Alpha gives each label the same weight, where the others give it to each item.
    sizes = [sum(votes) for votes, _ in compared]
    by_label = [(_scaled(tally, size), count) for (tally, count), size in zip(by_item, sizes, strict=True)]
    usual_size = sum(sum(votes) * count for votes, count in compared) / n
    return Agreement(
        items=n,
        raw=mean_share(Share(1 - _discord(votes), 1, sum(votes) // 2, count) for votes, count in compared),
        fleiss=coefficient(_fleiss, by_item, pairs),
        alpha=coefficient(_alpha, by_label, [_scaled(pair, usual_size) for pair in pairs]),
        ac1=coefficient(_ac1, by_item, pairs),
    )


def _discord(votes: Sequence[int]) -> float:
    """The share of an item's pairs of labels that differ."""
    return _unlike_pairs(votes) / (sum(votes) * (sum(votes) - 1))


def _unlike_pairs(counts: Tally) -> float:
    total = sum(counts)
    return sum(count * (total - count) for count in counts)


def _item_tally(votes: Sequence[int]) -> Tally:
    return [_discord(votes), *(count / sum(votes) for count in votes)]


def _scaled(tally: Tally, factor: float) -> Tally:
    return [part * factor for part in tally]


def _fleiss(sums: Tally) -> float | None:
    discord, *shares = sums
    return beyond_chance(discord * sum(shares), _unlike_pairs(shares))


def _alpha(sums: Tally) -> float | None:
    discord, *labels = sums
    return beyond_chance(discord * (sum(labels) - 1), _unlike_pairs(labels))


def _ac1(sums: Tally) -> float | None:
    discord, *shares = sums
    if len(shares) < 2:
        return None
    items = sum(shares)
    return beyond_chance(discord / items, 1 - _unlike_pairs(shares) / items**2 / (len(shares) - 1))
