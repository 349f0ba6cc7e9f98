"""Puts a golden item's bench items to a judge, with the gate off. The model may be live, a batch file or absent."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct, structs

from benchmarks.cargo.asking import ReplyTo
from benchmarks.cargo.bench.items import Item
from benchmarks.cargo.golden import Golden
from benchmarks.cargo.judges import Judge, judge_named
from benchmarks.cargo.splitting import model_split
from harnesslab.errors import Refusal
from harnesslab.llm.messages import NoAnswer, Reply

MOST_REPEATS = 20
USUAL_JUDGES = ("direct", "published", "ours")


class Cost(Struct):
    calls: int = 0
    tokens: int = 0


Ask = Callable[[dict[str, Any], int, Cost], Reply]
"""Answers a request in a repeat (0 for a split) and adds to the cost, or raises `NoAnswer`."""


class Group(Struct):
    golden: Golden
    items: list[Item]


class Trial(Struct):
    item: str
    family: str
    kind: str
    truth: str
    repeat: int
    verdict: str
    reason: str
    problem: str


class Tried(Struct):
    """One judge on one group."""

    judge: str
    golden_id: str
    trials: list[Trial]
    cost: Cost
    split_by_rule: bool = False


def chosen_judges(names: Sequence[str], prompt: str = "", temperature: float | None = None) -> list[Judge]:
    """A prompt adds the custom judge."""
    wanted = dict.fromkeys([*names, *(["custom"] if prompt.strip() else [])])
    if not wanted:
        raise Refusal("Choose at least one judge.")
    return [judge_named(n, {"prompt": prompt if n == "custom" else None, "temperature": temperature}) for n in wanted]


def check_repeats(repeats: int) -> None:
    if not 1 <= repeats <= MOST_REPEATS:
        raise Refusal(f"Repeats must be from 1 to {MOST_REPEATS}.")


def grouped(golden: Sequence[Golden], items: Sequence[Item]) -> list[Group]:
    known, groups = {one.id: one for one in golden}, defaultdict(list)
    for item in items:
        if item.golden_id not in known:
            raise Refusal(f"The item {item.id!r} was made from {item.golden_id!r}, which is not in this golden set.")
        groups[item.golden_id].append(item)
    return [Group(known[name], members) for name, members in groups.items()]


def needs_split(judge: Judge, golden: Golden) -> bool:
    return judge.uses_split and not golden.points


def with_split(judge: Judge, golden: Golden, model: str, ask: Ask | None, cost: Cost) -> Golden:
    if ask and needs_split(judge, golden):
        with suppress(NoAnswer):  # reported as `split_by_rule`
            return structs.replace(golden, points=model_split(golden, model, _bound(ask, 0, cost)))
    return golden


def try_group(judge: Judge, group: Group, repeats: int, model: str = "", ask: Ask | None = None) -> Tried:
    cost, trials = Cost(), []
    golden = with_split(judge, group.golden, model, ask, cost)
    for item, repeat in each_trial(group, repeats):
        said = judge.decide(item.trace, golden, model, _bound(ask, repeat, cost) if ask else None)
        trials.append(
            Trial(item.id, item.family, item.kind, item.truth, repeat, said.verdict, said.reason, said.problem)
        )
    return Tried(judge.name, golden.id, trials, cost, needs_split(judge, golden))


def each_trial(group: Group, repeats: int) -> Iterator[tuple[Item, int]]:
    return ((item, repeat) for item in group.items for repeat in range(1, repeats + 1))


def _bound(ask: Ask, repeat: int, cost: Cost) -> ReplyTo:
    return lambda request: ask(request, repeat, cost)
