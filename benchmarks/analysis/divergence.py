"""Where two trajectories of a case part ways."""

from collections.abc import Collection, Sequence
from html import escape
from typing import Any

import msgspec
from django.utils.safestring import SafeString, mark_safe

from benchmarks.display.steps import StepsView
from benchmarks.trajectory import Step

CONVERSATION = ("user", "assistant", "call")


def diverge(a: Sequence[Step], b: Sequence[Step], kinds: Collection[str] = CONVERSATION) -> tuple[int, int] | None:
    """Each one's index at the first difference among steps of these kinds; its length where it has ended."""
    ours, theirs = ([i for i, step in enumerate(steps) if step.kind in kinds] + [len(steps)] for steps in (a, b))
    for i, j in zip(ours, theirs, strict=False):
        if (_content(a[i]) if i < len(a) else None) != (_content(b[j]) if j < len(b) else None):
            return i, j
    return None


def _content(step: Step) -> tuple[Any, ...]:
    """Reasoning, and the order and spacing of arguments, change nothing that follows."""
    try:
        arguments = msgspec.json.encode(msgspec.json.decode(step.arguments), order="sorted").decode()
    except (ValueError, RecursionError, msgspec.DecodeError):
        arguments = step.arguments
    return step.kind, step.by, step.text.strip(), step.name, arguments, step.result


def linked_cards(view: StepsView, start: int, end: int, url: str, side: str) -> list[SafeString]:
    """A page of cards with ids of their own, whose numbers lead to the whole trajectory."""
    return [
        mark_safe(card.replace(' id="s-', f' id="{side}-', 1).replace('<a href="#', f'<a href="{escape(url)}#', 1))
        for card in (view.cards_from(start)[: end - start] if end > start else [])
    ]
