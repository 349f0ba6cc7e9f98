"""Names, places, products and counts: the answer leaves out the context's own and puts another in its role."""

import re
from calendar import day_name, month_abbr, month_name
from collections.abc import Iterator, Sequence

from benchmarks.cargo.facts import Fact
from benchmarks.cargo.judgement import Claim
from benchmarks.cargo.reading import Mention, sentences, stems

_NAME = re.compile(r"\b[A-Z][^\W\d_]+\b(?: [A-Z][^\W\d_]+\b){0,4}(?![-_]?\d)")
_NOT_NAMES = {*stems(" ".join([*day_name, *month_name, *month_abbr, "Dr Mr Mrs Ms ID PIN PDF SMS AM PM USD EUR GBP"]))}
_ROLES = {
    "city|town|country|destination|origin|location|address|street|store|branch|depot|warehouse|office|airport|station"
    "|clinic|hotel|venue|locker|hub|pickup|site": r"\b(?:at|in|to|from|near)(?: the| our| your)? $",
    "carrier|courier|airline|provider|bank|insurer|supplier|vendor|seller": r"\b(?:with|via|by|through|to) $",
    "technician|engineer|agent|doctor|driver|manager|assign|owner|adjuster|advis|recipient|signed|holder|contact"
    "|instructor|host": r"\b(?:by|with|to|is|Dr\.?|Mr\.?|Mr?s\.?) $",
    r"customer|first_?name|guest|patient|passenger|^name$": r"\b(?:Hi|Hello|Dear|Thanks|Sorry),? $",
    "product|item|model|device|plan|tier|title|package": r"\b(?:[Yy]our|(?:on|for|ordered|bought) (?:the|an?)) $",
}
"""Words of a field's path, and the words that bring in such a name."""
_CHOICES = [
    frozenset(line.split())
    for line in (
        "black white red blue green yellow grey silver pink purple orange brown navy beige",
        "small medium large",
        "bronze silver gold platinum",
        "basic standard premium pro enterprise",
        "weekly monthly quarterly annual",
        "visa mastercard amex paypal",
        "economy business",
        "aisle window",
    )
]
_COUNT_FIELD = re.compile(r"qty|quantity|(?<![a-z])count|[a-z]Count|units|(?:^|_)num_|number_of")
_IN_GENERAL = re.compile(r"\b(?:if|unless|can|could|may|or|also|instead|upgrade|switch|up to|least|than|per)\b", re.I)
_MOST_FACTS = 100


def name_claims(answer: str, facts: Sequence[Fact], elsewhere: str) -> Iterator[Claim]:
    """`elsewhere` is the question and the reference, whose names an answer may repeat."""
    said = set(stems(answer))
    held = {word for fact in facts for word in stems(f"{fact.field} {fact.written[:2000]}")} | _NOT_NAMES
    known = held | set(stems(elsewhere))
    short = [fact for fact in facts if fact.kind == "text" and len(fact.value) < 50 and "status" not in fact.field]
    unsaid = [fact for fact in short if set(stems(fact.value)) - said][:_MOST_FACTS]
    for start, end in sentences(answer):
        for found in _NAME.finditer(answer, start, end):
            lead, words = answer[max(start, found.start() - 40) : found.start()], stems(found[0])
            if not lead.strip() and (greeting := re.match(r"(?:Hi|Hello|Dear|Your|The) ", found[0])):
                lead, words = greeting[0], stems(found[0][greeting.end() :])
            if not re.search(r"[a-z],? $|\b[DM]rs?\. $", lead) or set(words) <= known or _IN_GENERAL.search(lead):
                continue
            beside = {*stems(lead)[-2:], *words, *stems(answer[found.end() : min(end, found.end() + 20)])[:1]}
            if fact := next((fact for fact in unsaid if _in_its_role(fact, lead, set(words), beside, said)), None):
                yield _contradiction(answer, *found.span(), fact)
    for fact in unsaid:
        others = {word for group in _CHOICES if fact.value in group for word in group if not held & {*stems(word)}}
        for found in re.finditer(rf"\b(?:{'|'.join(others)})\b(?! days?)", answer, re.I) if others else ():
            lead = answer[max(0, found.start() - 40) : found.start()].rpartition(". ")[2]
            if not _IN_GENERAL.search(lead) and not known & set(stems(found[0])):
                yield _contradiction(answer, *found.span(), fact)


def _in_its_role(fact: Fact, lead: str, words: set[str], beside: set[str], said: set[str]) -> bool:
    own = set(stems(fact.value))
    if not fact.written[:1].isupper():
        return False
    if own & words and own - words - said and len(words) > 1:
        return True  # the same name with one word changed
    if (own - beside) & said or own & words:
        return False
    introduced = any(re.search(role, fact.field, re.I) and re.search(cue, lead) for role, cue in _ROLES.items())
    return introduced or bool((fact.words | own) & beside)


def count_claims(answer: str, mentions: Sequence[Mention], facts: Sequence[Fact]) -> Iterator[Claim]:
    """A bare number before the noun that a quantity's field, or the item beside it, names."""
    counts = [fact for fact in facts if fact.kind == "number" and _COUNT_FIELD.search(fact.field.rpartition(".")[2])]
    counts = [fact for fact in counts if fact.whole][:_MOST_FACTS]
    nouns = {fact.field.rpartition(".")[0]: set(stems(f"{fact.field} items units")) for fact in counts}
    for fact in facts:
        if fact.kind == "text" and len(fact.value) < 50:
            nouns.get(fact.field.rpartition(".")[0], set()).update(stems(fact.value))
    right = {float(fact.value) for fact in counts} | {sum(float(fact.value) for fact in counts)}
    bare = [one for one in mentions if one.kind == "number" and not one.unit and one.value.isdecimal()]
    said = {one.value for one in bare}
    for one in bare:
        if float(one.value) in right or _IN_GENERAL.search(answer, max(0, one.start - 20), one.start):
            continue
        after = set(stems(re.split(r"[.,;]", answer[one.end : one.end + 40])[0])[:3])
        for fact in counts:
            if fact.value not in said and after & (nouns[fact.field.rpartition(".")[0]] | fact.words):
                yield _contradiction(answer, one.start, one.end, fact)
                break


def _contradiction(answer: str, start: int, end: int, fact: Fact) -> Claim:
    return Claim(answer[start:end], start, end, "contradicted", "other", fact.field, fact.written)
