"""Splits a reference into steps, conditions and policy constants: by a model, once, or else by rule."""

import re
from typing import Any

from msgspec import Struct

from benchmarks.cargo.asking import ReplyTo, asking
from benchmarks.cargo.golden import Golden, Point
from benchmarks.cargo.reading import mentions_in, sentences
from harnesslab.llm.messages import NoAnswer, chat_request

_INSTRUCTIONS = """The reference answers one customer's question. Extract the procedure that a right answer to the same
question about any other case must convey, as a short list of points that do not overlap:
- step: one action that someone must take, or one thing that will be done. Give each action its own point;
- condition: a rule with its direction and outcome spelled out ("If X, then Y", "Y only after X");
- constant: a figure or named rule fixed by policy (a time limit, fee, rate, threshold) and what it governs. Put a
  figure with its unit in "value" ("30 days", "$25", "15%"). For all other points "value" is "".
Leave out what belongs to this case alone (its ids, names, dates, amounts and current status), greetings, reassurance
and explanations. Add nothing that the reference does not say."""
_CONDITION = re.compile(r"\b(?:if|unless|only|when|once|provided|as long as|otherwise|until|except)\b", re.I)
_RULE = re.compile(
    r"\b(?:within|up to|at least|at most|more than|less than|over|under|above|below|per|every|fees?|limit|maximum"
    r"|minimum|policy|takes?|capped|flat|allows?|requires?)\b",
    re.I,
)
_ACTION = re.compile(r"\b(?:must|need|should|please|then|first|next|will|can|to)\b", re.I)


class Split(Struct):
    points: list[Point]


def points_of(golden: Golden) -> list[Point]:
    return golden.points or rule_split(golden)


def split_request(golden: Golden, model: str) -> dict[str, Any]:
    messages, shape = asking(_INSTRUCTIONS, {"question": golden.question, "reference": golden.reference}, Split)
    return chat_request(model, messages, shape=shape)


def model_split(golden: Golden, model: str, reply_to: ReplyTo) -> list[Point]:
    """Raises `NoAnswer`. The caller keeps the result in `Golden.points`."""
    points = [point for point in reply_to(split_request(golden, model)).parsed(Split).points if point.text.strip()]
    if not points:
        raise NoAnswer("unparseable_reply", "The model found no procedure in the reference.")
    return points


def rule_split(golden: Golden) -> list[Point]:
    """A point for each sentence that does more than describe the case, and one for each figure of policy."""
    points = []
    asked = {one.value for one in mentions_in(golden.question)}
    for start, end in sentences(golden.reference):
        text = golden.reference[start:end]
        found = mentions_in(text)
        of_case = any(one.kind in ("id", "date") for one in found)
        if _CONDITION.search(text):
            points.append(Point("condition", text))
        elif not of_case or _ACTION.search(text):
            points.append(Point("step", text))
        if not of_case and _RULE.search(text):
            figures = [text[one.start : one.end] for one in found if one.unit and one.value not in asked]
            points += [Point("constant", f"{figure}, in: {text}", figure) for figure in figures]
    return points or [Point("step", golden.reference)]
