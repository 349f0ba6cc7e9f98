"""What the agent had to say, looked for by value as well as the harness's way."""

from dataclasses import dataclass

from benchmarks.diagnostics.values import mentions, values_in
from benchmarks.trajectory import Step

_CONTEXT = 40


@dataclass
class Statement:
    text: str
    met: bool | None
    why: str
    step: str = ""
    accident: str = ""
    """The passage where the harness's substring is only part of another value."""


def statement_in(said: list[Step], text: str) -> Statement:
    wanted = text.lower()
    holding = [step for step in said if wanted in _searched(step)]
    values = values_in(text)
    for step in holding:
        # A refund is often written as a negative difference.
        if not values or mentions(step.text, text) or mentions(step.text, f"-{text}"):
            return Statement(text, True, f"The agent said “{text}”.", step.id)
    for step in said:
        if mentions(step.text, text):
            return Statement(text, True, f"The agent said “{text}”, written another way.", step.id)
    if holding:
        searched = _searched(holding[0])
        at = searched.find(wanted)
        passage = searched[max(at - _CONTEXT, 0) : at + len(wanted) + _CONTEXT]
        return Statement(text, False, f"“{text}” occurs only inside another value.", holding[0].id, passage)
    if values and not all(any(mentions(step.text, text[v.start : v.end]) for step in said) for v in values):
        return Statement(text, False, f"The agent never gave “{text}”.")
    return Statement(text, None, f"The agent did not use the words “{text}”, but may have said it in others.")


def _searched(step: Step) -> str:
    return step.text.lower().replace(",", "")
