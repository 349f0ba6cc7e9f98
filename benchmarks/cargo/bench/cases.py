"""Moves a golden item to another entity, and writes the context that matches."""

import re
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

from benchmarks.cargo.golden import Golden
from benchmarks.cargo.reading import Mention, mentions_in, sentences, stems
from benchmarks.cargo.splitting import rule_split

_PAIRS = "approved/rejected active/suspended paid/unpaid delivered/lost confirmed/cancelled pending/completed"
_OPPOSITE = {a: b for pair in _PAIRS.split() for a, b in (pair.split("/"), pair.split("/")[::-1])}
_OPPOSITE |= {"shipped": "cancelled", "locked": "unlocked", "expired": "renewed", "overdue": "settled"}
_STATUS = re.compile(rf"\b(?:is|was|has been|has)(?: now| still| currently)? ({'|'.join(_OPPOSITE)})\b")
CONDITIONAL = re.compile(r"\b(?:if|unless|when|once|until|provided)\b", re.I)
_LEAP_YEAR = "2024-"


class Value(NamedTuple):
    field: str
    kind: str
    """id, date, amount or status."""
    key: str
    """As `mentions_in` reads it."""
    written: str


class Case(NamedTuple):
    question: str
    answer: str
    values: list[Value]

    @property
    def context(self) -> dict[str, str]:
        return {value.field: value.written for value in self.values}


def transferred(golden: Golden, random: Random) -> Case:
    """Dates move together by whole weeks. An amount moves only where no other figure can depend on it."""
    question, answer, values = golden.question, golden.reference, list[Value]()
    weeks, text = random.randint(1, 3), f"{question}\n{answer}"
    figures = {one.value for one in mentions_in(text) if one.unit in ("$", "%")}
    moves = {}
    for kind, one in _of_the_case(golden, text):
        written = text[one.start : one.end]
        new = written if kind == "amount" and len(figures) > 1 else _moved(kind, one.value, written, random, weeks)
        moves[kind, one.value] = new
        values.append(Value(_field(text[: one.start], kind, values), kind, _key(new, one.value), new))
    if status := next((found for found in _STATUS.finditer(answer) if not _is_rule(answer, found.start())), None):
        values.append(Value("status", "status", status[1], status[1]))
    return Case(_replaced(question, moves), _replaced(answer, moves), values)


def contradicted(case: Case, value: Value, random: Random) -> str:
    """The answer with another value wherever it states this one."""
    if value.kind == "status":
        found = next(one for one in _STATUS.finditer(case.answer) if not _is_rule(case.answer, one.start()))
        return case.answer[: found.start(1)] + _OPPOSITE[found[1]] + case.answer[found.end(1) :]
    taken = {one.key for one in case.values}
    wrong = _moved(value.kind, value.key, value.written, random, random.randint(5, 9))
    return case.answer if _key(wrong, "") in taken else _replaced(case.answer, {(value.kind, value.key): wrong})


def constants(golden: Golden) -> set[tuple[str, str]]:
    """Each figure of policy, with its unit."""
    points = [point for point in golden.points or rule_split(golden) if point.kind == "constant"]
    return {(one.value, one.unit) for point in points for one in mentions_in(point.value) if one.unit}


def _of_the_case(golden: Golden, text: str) -> list[tuple[str, Mention]]:
    policy, found = constants(golden), dict[tuple[str, str], Mention]()
    for one in mentions_in(text):
        kind, asked = _kind(one), one.start < len(golden.question)
        if kind == "id":
            own = asked or bool(re.search(r"\d{3}", one.value))
        elif kind == "amount":
            own = (one.value, one.unit) not in policy and (asked or not _is_rule(text, one.start))
        else:
            own = kind == "date" and one.also in ("", one.value)
        if own:
            found.setdefault((kind, one.value), one)
    return [(kind, one) for (kind, _), one in found.items()]


def _kind(one: Mention) -> str:
    return "amount" if one.unit == "$" else one.kind


def _key(written: str, otherwise: str) -> str:
    return next((one.value for one in mentions_in(written)), otherwise)


def _is_rule(text: str, at: int) -> bool:
    return any(start <= at < end and CONDITIONAL.search(text, start, end) for start, end in sentences(text))


def _moved(kind: str, key: str, written: str, random: Random, weeks: int) -> str:
    if kind == "id":
        return re.sub(r"[0-9]", lambda digit: random.choice("123456789".replace(digit[0], "")), written)
    if kind == "amount":
        factor = random.uniform(1.2, 1.9)
        return re.sub(r"[0-9]+", lambda whole: str(int(int(whole[0]) * factor) + 1), written, count=1)
    try:
        day = date.fromisoformat(key if len(key) > len("12-31") else _LEAP_YEAR + key) + timedelta(weeks=weeks)
    except (ValueError, OverflowError):
        return written
    return f"{day.day} {day:%B}" + (f" {day.year}" if len(key) > len("12-31") else "")


def _replaced(text: str, moves: dict[tuple[str, str], str]) -> str:
    for one in reversed(mentions_in(text)):
        text = text[: one.start] + moves.get((_kind(one), one.value), text[one.start : one.end]) + text[one.end :]
    return text


def _field(before: str, kind: str, values: list[Value]) -> str:
    """Named after the last word before the value that carries meaning."""
    words = [word for word in re.findall(r"[^\W\d_]{3,}", before[-80:].lower()) if stems(word) and word != kind]
    name, taken = f"{words[-1] if words else 'case'}_{kind}", {value.field for value in values}
    return name if name not in taken else f"{name}_{len(values) + 1}"
