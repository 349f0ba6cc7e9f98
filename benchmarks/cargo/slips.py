"""Ties a date or a sum to a field that the answer never gives, by the whole path's words or by being close to it."""

import re
from collections.abc import Sequence
from datetime import date

from benchmarks.cargo.facts import Fact
from benchmarks.cargo.reading import Mention, stems

_HEDGED = re.compile(
    r"\b(?:if|would|could|might|probably|typically|usually|normally|another|extra|additional|previous|also|added"
    r"|up to|over|above|under|than|least)\b",
    re.I,
)
_NOT_MONEY = re.compile(r"day|hour|month|week|year|night|point|mile|percent|pct|(?<![a-z])count|qty|quantity|kwh|kg|gb")
_ANY_RECORD = frozenset(stems("order account customer booking"))
_CLOSE_DAYS = 14
_CLOSE_RATIO = 1.6


def slip_of(one: Mention, clause: str, unsaid: Sequence[Fact], free: Sequence[Fact]) -> Fact | None:
    """`free` are the unsaid facts that the words beside the value do not rule out."""
    if _HEDGED.search(clause):
        return None
    words, allowed = set(stems(clause)) - _ANY_RECORD, set(free)
    alike = [fact for fact in unsaid if _same_kind(one, fact)]
    named = {fact: len(words & set(stems(fact.field))) for fact in alike}
    close = {fact for fact in alike if _close(one, fact)}
    # A promise about the future is no slip of a day that has passed.
    promise = re.search(r"\b(?:should|will|by|until|expect\w*)\b|['’]ll\b", clause)
    possible = [
        fact for fact in alike if not (promise and fact.kind == "date" and re.search(r"ed(?![a-z])", fact.field))
    ]
    tied = [fact for fact in possible if bool(named[fact]) + (fact in close) + (fact in allowed) >= 2]
    return max(tied, key=lambda fact: (named[fact], fact in close), default=None)


def _same_kind(one: Mention, fact: Fact) -> bool:
    if one.kind != fact.kind or one.kind != "number":
        return one.kind == fact.kind == "date"
    name = fact.field.rpartition(".")[2].lower()
    if one.unit == "$":
        return not _NOT_MONEY.search(re.sub(r"\w+ly|per_?\w+", "", name)) and not re.search(r"\d ?[a-z%]", fact.written)
    return bool(one.unit) and one.unit in name


def _close(one: Mention, fact: Fact) -> bool:
    if one.kind == "date":
        days = days_between(one.value, fact.value)
        return days is not None and (days <= _CLOSE_DAYS or one.value[-2:] == fact.value[-2:])
    low, high = sorted((float(one.value), float(fact.value)))
    same_cents = "." in one.value and one.value[-3:] == fact.value[-3:]
    return high <= _CLOSE_RATIO * low or same_cents or sorted(one.value) == sorted(fact.value)


def days_between(one: str, other: str) -> int | None:
    year = next((day[:5] for day in (other, one) if len(day) > 5), "2000-")
    try:
        first, second = (date.fromisoformat(day if len(day) > 5 else year + day) for day in (one, other))
    except ValueError:
        return None
    return abs((first - second).days)
