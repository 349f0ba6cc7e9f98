"""Ids, dates, amounts and statuses in an answer, compared by value with the context field that each speaks of.

A value is contradicted only when the context lacks it, nothing explains it, and it is tied to a field whose own value
the answer never gives.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import combinations

from benchmarks.cargo.facts import Fact, facts_in
from benchmarks.cargo.golden import Golden
from benchmarks.cargo.judgement import Claim
from benchmarks.cargo.names import count_claims, name_claims
from benchmarks.cargo.reading import Mention, mentions_in, sentences, stems
from benchmarks.cargo.slips import days_between, slip_of
from benchmarks.cargo.spellings import every_mention, in_whole_units
from benchmarks.cargo.statuses import status_claims
from benchmarks.cargo.traces import Trace

_ALIKE = """total cost price came comes charge charged paid pay payment worth billed bill fare
balance owe owed overdue outstanding due owing
delivery arrive arrival eta expected estimated reach due
placed ordered order purchased bought purchase
expiry expires expiration ends end until through runs valid
submitted filed opened created raised reported received logged lodged issued requested applied
renewal renews billing
departure departs leaves flight fly flies travel
start begins began starts effective joined since
shipped dispatched sent left
appointment booked scheduled visit slot
remaining left available
fee surcharge penalty fine postage
credit voucher bonus discount
refund reimbursed payout
call contact email hear"""
_GROUPS = [frozenset(stems(line)) for line in _ALIKE.splitlines()]
_DATE_GROUPS = [group for group in _GROUPS if group.isdisjoint(stems("price remaining fee credit refund"))]
_MONEY_FIELD = re.compile(
    "amount|total|price|cost|fee|balance|charge|premium|pay|paid|refund|deposit|fare|rent|salary|due|usd|eur|gbp|fine"
    "|deductible|excess|credit|value|limit|bill|owed|quote",
    re.I,
)
_UNIT_FIELD = re.compile(r"day|hour|month|week|year|night|point|mile|percent|pct|count|kwh|kg|gb", re.I)
_IN_GENERAL = re.compile(r"\b(?:typically|usually|normally|another|extra|additional|previous|up to)\b", re.I)
_NEXT_WORD = re.compile(r"(?: [a-z]+)?")
_KINDS = {"id": "id", "date": "date", "time": "date", "number": "amount"}
_REACH = 70
"""Characters before a value in which its field may be named; half as many after."""
_MOST_OPERANDS = 20
_MOST_CANDIDATES = 200


def claims_in(trace: Trace, golden: Golden, alone: bool = False) -> list[Claim]:
    """`alone`: no model reads the answer, so code also takes on rarer spellings, looser ties, names and counts."""
    answer, facts = trace.answer, facts_in(trace.context)
    mentions = every_mention(answer) if alone else mentions_in(answer)
    facts = in_whole_units(facts) if alone else facts
    by_key: dict[str, Fact] = {}
    for fact in sorted(facts, key=lambda fact: not fact.whole):
        for key in _keys(fact):
            by_key.setdefault(key, fact)
    said = {one.value for one in mentions} | {one.also for one in mentions if one.also}
    unsaid = [f for f in facts if f.whole and f.kind != "text" and not said & _keys(f)][:_MOST_CANDIDATES]
    stated_fields = {fact.field for fact in facts if fact.kind == "date" and said & _keys(fact)}
    unsaid = [fact for fact in unsaid if fact.kind != "date" or fact.field not in stated_fields]
    policy = [one for one in mentions_in(golden.reference) if one.kind == "number"]
    derived = _derived(facts, policy)
    spans = sentences(answer)
    claims = list(status_claims(answer, facts))
    for one in mentions:
        claim = Claim(answer[one.start : one.end], one.start, one.end, "unverifiable", _KINDS[one.kind])
        if held := by_key.get(one.value) or by_key.get(one.also):
            claim.status, claim.field, claim.expected = "supported", held.field, held.written
        elif one.kind == "number" and any(p.value == one.value and p.unit == one.unit for p in policy):
            continue  # the procedure's business
        else:
            start, end = spans[bisect_right(spans, (one.start, len(answer) + 1)) - 1]
            near = answer[max(start, one.start - _REACH) : min(end, one.end + _REACH // 2)]
            lead = (
                answer[max(start, one.start - _REACH) : one.start]
                + _NEXT_WORD.findall(answer, one.end, one.end + 20)[0]
            )
            free = [fact for fact in unsaid if not _about_another(lead, fact)]
            tied = _field_of(one, claim.text, near, free)
            if alone and not tied:
                if one.kind == "date":
                    free = [fact for fact in unsaid if not _about_another(lead, fact, _DATE_GROUPS)]
                tied = slip_of(one, lead, unsaid, free)
            if tied and not _explained(one, near, tied, derived, facts, policy):
                claim.status, claim.field, claim.expected = "contradicted", tied.field, tied.written
                claim.kind = _KINDS[tied.kind]
            elif one.kind == "number" and not one.unit:
                continue
        claims.append(claim)
    if alone:
        taken = {at for claim in claims for at in range(claim.start, claim.end)}
        names = name_claims(answer, facts, f"{trace.question} {golden.reference}")
        for claim in (*names, *count_claims(answer, mentions, facts)):
            if taken.isdisjoint(span := range(claim.start, claim.end)):
                taken.update(span)
                claims.append(claim)
    return sorted(claims, key=lambda claim: claim.start)


def _keys(fact: Fact) -> set[str]:
    """The values that a right mention of it can have."""
    keys = {fact.value}
    if fact.kind == "date":
        keys.add(fact.value[-5:])
    elif fact.kind == "id":
        digits = re.sub(r"\D", "", fact.value)
        keys |= {digits, digits.lstrip("0"), digits[-4:]} if len(digits) >= 3 else set()
    elif fact.kind == "number" and "." in fact.value:
        keys.add(fact.value.rstrip("0").rstrip("."))
        keys |= {f"{float(fact.value) * 100:g}"} if float(fact.value) < 1 else set()
    return keys - {""}


def _about_another(lead: str, fact: Fact, alike: Sequence[frozenset[str]] = _GROUPS) -> bool:
    """The words beside the value name another thing: "your order arrives on" is not about the order date."""
    if fact.kind == "id":
        return False
    if _IN_GENERAL.search(lead):
        return True
    for word in reversed(stems(lead)[-4:]):
        groups = [group for group in alike if word in group]
        if word in fact.words or any(group & fact.words for group in groups):
            return False
        if groups and fact.words:
            return True
    return False


def _field_of(one: Mention, text: str, near: str, unsaid: Sequence[Fact]) -> Fact | None:
    words = set(stems(near))
    loosely = words.union(*(group for group in _GROUPS if group & words))

    def tie(fact: Fact) -> float:
        named = len(fact.words & words) + 0.6 * bool((fact.words - words) & loosely)
        return named / max(len(fact.words), 1) ** 0.5 + _likeness(one, fact)

    best = max((fact for fact in unsaid if _comparable(one, text, words, fact)), key=tie, default=None)
    return best if best and tie(best) >= 0.4 else None


def _comparable(one: Mention, text: str, words: set[str], fact: Fact) -> bool:
    if fact.kind == "id":
        if one.kind == "number":
            return text.isdigit() and len(text) >= 3 and len(text) == len(re.sub(r"\D", "", fact.value))
        same_shape = re.sub(r"\d", "9", one.value) == re.sub(r"\d", "9", fact.value)
        mixed = len(one.value) == len(fact.value) and not re.fullmatch(r"[a-z]{2,}\d+", one.value)
        return one.kind == "id" and (same_shape or mixed or _differences(one.value, fact.value) <= 1)
    if one.kind != fact.kind or one.kind != "number":
        return one.kind == fact.kind
    name = fact.field.rpartition(".")[2]
    own_unit = next((m.unit for m in mentions_in(fact.written) if m.unit), "")
    if own_unit:
        return own_unit == one.unit
    if one.unit == "$":
        return bool(_MONEY_FIELD.search(name)) or not _UNIT_FIELD.search(name)
    if one.unit == "%":
        return bool(re.search("percent|pct|rate|apr", name, re.I))
    if one.unit:
        return one.unit in name.lower()
    return "." in text if _MONEY_FIELD.search(name) and not _UNIT_FIELD.search(name) else bool(fact.words & words)


def _likeness(one: Mention, fact: Fact) -> float:
    """A value that looks like a slip of the field's own needs no naming."""
    if fact.kind == "id":
        prefix = re.match(r"[a-z]+", fact.value)
        return 1.0 if (prefix and one.value.startswith(prefix[0])) or _differences(one.value, fact.value) <= 2 else 0.0
    if not fact.words or (len(one.unit) > 1 and one.unit in fact.field.lower()):
        return 0.5 if one.unit not in ("day", "hour", "week") else 0.0  # a field named only "date", or by its unit
    if fact.kind == "number" and len(fact.value) >= 4:
        return 0.5 if _differences(one.value, fact.value) <= 1 or sorted(one.value) == sorted(fact.value) else 0.0
    return 0.0


def _differences(one: str, other: str) -> int:
    return sum(a != b for a, b in zip(one, other, strict=True)) if len(one) == len(other) else 99


def _derived(facts: Sequence[Fact], policy: Sequence[Mention]) -> set[float]:
    """What one step of arithmetic gives, from the case's numbers and the policy's."""
    own = [float(fact.value) for fact in facts if fact.kind == "number"][:_MOST_OPERANDS]
    fixed = [float(one.value) for one in policy if one.unit == "$"][:_MOST_OPERANDS]
    rates = [float(one.value) / 100 for one in policy if one.unit == "%"][:_MOST_OPERANDS]
    pairs = [*combinations(own, 2), *((a, b) for a in own for b in fixed)]
    results = [x for a, b in pairs for x in (a + b, abs(a - b), a * b, a / b if b else 0)]
    results += [a * share for a in own for rate in rates for share in (rate, 1 - rate, 1 + rate)]
    return {round(x, 2) for x in [*results, sum(own)]}


def _explained(
    one: Mention, near: str, tied: Fact, derived: set[float], facts: Sequence[Fact], policy: Sequence[Mention]
) -> bool:
    if tied.kind == "number":
        stated, held = float(one.value), float(tied.value)
        rough = re.search(r"\b(?:about|around|roughly|nearly|almost|approximately|just (?:over|under))\b", near)
        rounded = "." not in one.value and held >= 10 and abs(stated - held) <= 0.5
        return round(stated, 2) in derived or rounded or bool(rough and abs(stated - held) <= 0.1 * held)
    if tied.kind == "date":
        if len(tied.value) == 5 and one.value.endswith(tied.value):
            return True
        # A deadline counted from a date of the case.
        periods = {float(p.value) * (7 if p.unit == "week" else 1) for p in policy if p.unit in ("day", "week")}
        deadline = re.search(r"\b(?:by|until|before|through|deadline|closes|ends|runs)\b", near)
        return bool(deadline) and any(days_between(one.value, f.value) in periods for f in facts if f.kind == "date")
    return False
