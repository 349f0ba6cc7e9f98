"""Checks a model's answers on the points of a procedure: code verifies each quote and compares the constants."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from benchmarks.cargo.facts import facts_in
from benchmarks.cargo.golden import Point
from benchmarks.cargo.judgement import PointCheck
from benchmarks.cargo.quotes import span_of
from benchmarks.cargo.reading import Mention, mentions_in, sentences, stems
from benchmarks.cargo.traces import Trace
from harnesslab.llm.messages import NoAnswer

_HOURS = {"minute": 1 / 60, "hour": 1, "day": 24, "week": 168, "month": 720, "year": 8640}
_NEAR_QUOTE = 0.75
"""The share of a misquote's words that one sentence must hold to stand in for it."""


class PointAnswer(Struct):
    number: int
    quote: str
    note: str
    status: Literal["kept", "altered", "missing", "not_applicable"]


def checked_points(points: Sequence[Point], answers: Sequence[PointAnswer], trace: Trace) -> list[PointCheck]:
    if sorted(answer.number for answer in answers) != list(range(1, len(points) + 1)):
        raise NoAnswer("unparseable_reply", "The reply does not answer each point of the procedure once.")
    ordered = sorted(answers, key=lambda answer: answer.number)
    return [_checked(point, answer, trace) for point, answer in zip(points, ordered, strict=True)]


def constants_checked(points: Sequence[Point], trace: Trace) -> list[PointCheck]:
    """With no model: a constant is kept where the answer states it. All else is left unchecked."""
    checks = []
    for point in points:
        check = PointCheck(point.kind, point.text, "unchecked", by="code")
        constant = _constant(point)
        if constant and (stated := next((m for m in mentions_in(trace.answer) if _same(m, constant)), None)):
            check.status, check.start, check.end = "kept", stated.start, stated.end
            check.quote = trace.answer[stated.start : stated.end]
        checks.append(check)
    return checks


def _checked(point: Point, answer: PointAnswer, trace: Trace) -> PointCheck:
    check = PointCheck(point.kind, point.text, answer.status, note=answer.note)
    if answer.status in ("missing", "not_applicable"):
        return check
    span = span_of(answer.quote, trace.answer) or _nearest_sentence(answer.quote, trace.answer)
    if not span:
        raise NoAnswer("unverified_quote", f"The model's quote on point {answer.number} is not in the answer.")
    check.start, check.end = span
    check.quote = trace.answer[check.start : check.end]
    constant = _constant(point)
    if constant and check.status == "kept" and not any(_same(one, constant) for one in mentions_in(trace.answer)):
        known = {fact.value for fact in facts_in(trace.context)} | {one.value for one in mentions_in(point.text)}
        # Money that the model accepted may be the constant applied to the case, so a sum needs to stand alone.
        others = [one for one in mentions_in(check.quote) if one.unit == constant.unit]
        if len(others) == 1 and others[0].value not in known and not _applied(others[0], constant, trace):
            check.status, check.by, check.note = "altered", "code", f"The reference says {point.value}."
    return check


def _applied(stated: Mention, constant: Mention, trace: Trace) -> bool:
    """Whether the figure is the constant added to, taken from or multiplied by a number of the case."""
    fixed = float(constant.value)
    numbers = [float(fact.value) for fact in facts_in(trace.context) if fact.kind == "number"]
    return any(abs(float(stated.value) - x) < 0.01 for n in numbers for x in (n + fixed, abs(n - fixed), n * fixed))


def _constant(point: Point) -> Mention | None:
    figures = [one for one in mentions_in(point.value) if one.kind == "number" and one.unit]
    return figures[0] if point.kind == "constant" and len(figures) == 1 else None


def _same(one: Mention, constant: Mention) -> bool:
    if one.kind == "number" and one.unit != constant.unit and {one.unit, constant.unit} <= _HOURS.keys():
        hours = float(constant.value) * _HOURS[constant.unit]
        return abs(float(one.value) * _HOURS[one.unit] - hours) <= 0.02 * hours
    return one.kind == "number" and one.value == constant.value and one.unit in (constant.unit, "")


def _nearest_sentence(quote: str, text: str) -> tuple[int, int] | None:
    words = set(stems(quote))
    shared, span = max(((len(words & set(stems(text[a:b]))), (a, b)) for a, b in sentences(text)), default=(0, None))
    return span if words and shared >= _NEAR_QUOTE * len(words) else None
