"""Rarer spellings: "the fourth of March", "nine dollars and fifty cents", and money that a context keeps in cents."""

import re
from calendar import month_name
from collections.abc import Sequence

from benchmarks.cargo.facts import Fact
from benchmarks.cargo.reading import Mention, mentions_in, stems

_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_DAYS = {word: n for n, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30, "thirty first": 31}
_DAYS |= {f"twenty {word}": 20 + n for word, n in _DAYS.items() if n < 10}
_DAY, _MONTH = "(?i:" + "|".join(_DAYS).replace(" ", "[ -]") + ")", "|".join(month_name[1:])
_DATE = re.compile(rf"\b(?:({_DAY}) of ({_MONTH})|({_MONTH}) (?:the )?({_DAY}))\b(?:,? (\d{{4}})\b)?")
_CENTS = re.compile(r"(?<![a-z])(?:cents|pence|minor)|[a-z](?:Cents|Pence|Minor)")
_SMALL_CHANGE = re.compile(r" (?:cents?|pence)\b")


def every_mention(text: str) -> list[Mention]:
    found = list(mentions_in(text))
    for date in _DATE.finditer(text):
        day, month = _DAYS[(date[1] or date[4]).lower().replace("-", " ")], list(month_name).index(date[2] or date[3])
        found.append(Mention("date", f"{date[5] or ''}-{month:02}-{day:02}".lstrip("-"), *date.span()))
    mentions: list[Mention] = []
    for one in sorted(found, key=lambda one: (one.start, -one.end)):
        last = mentions[-1] if mentions else None
        if last and one.start < last.end:
            continue
        change = one.kind == "number" and _SMALL_CHANGE.match(text, one.end)
        if last and change and last.unit == "$" and text[last.end : one.start] in (" ", " and "):
            mentions[-1] = last._replace(value=_money(float(last.value) + float(one.value) / 100), end=change.end())
        else:
            mentions.append(one)
    return mentions


def in_whole_units(facts: Sequence[Fact]) -> list[Fact]:
    """One fact for each sum in cents, whether its name, a parent's or a neighbouring field says so."""
    marked = {fact.field.rpartition(".")[0] for fact in facts if fact.value in ("cents", "pence", "minor")}
    converted = []
    for fact in facts:
        parent, _, name = fact.field.rpartition(".")
        in_cents = _CENTS.search(fact.field) or (parent in marked and name in ("amount", "value", "total", "price"))
        if fact.kind != "number" or not in_cents or not fact.written.lstrip("-").isdecimal():
            converted.append(fact)
        elif "." not in fact.value:
            words = (fact.words - set(stems("cents pence minor"))) or frozenset(stems(parent))
            converted.append(fact._replace(value=_money(float(fact.value) / 100), words=words))
    return converted


def _money(amount: float) -> str:
    return f"{amount:.2f}".rstrip("0").rstrip(".")
