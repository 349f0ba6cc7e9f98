"""A trajectory's outline and step cards. Built as strings: this is the hot path, and templates are ten times slower."""

import re
from collections.abc import Sequence
from html import escape as attribute

from django.utils.safestring import SafeString, mark_safe

from benchmarks.diagnostics.examination import Conduct
from benchmarks.display import markup
from benchmarks.display.conduct import ConductView
from benchmarks.display.markup import escape
from benchmarks.readable import Data, readable
from benchmarks.trajectory import Step

PART_LIMIT = 12_000
"""Characters of one message or result that come with the page."""
FULL_LIMIT = 500_000
"""The same, after "Show more". Beyond it the text is a download."""
_PAGE_BYTES = 70_000
_PAGE_STEPS = 60
_ROLES = {"system": "System prompt", "user": "User", "assistant": "Agent"}
_LEADING_MARKUP = re.compile(r'\A(?:[# ]+|\{\s*"\w+":\s*")')
_ACTIONS = (
    '<span class="push"><button type="button" class="quiet" data-act="note" tabindex="-1">Note <kbd>n</kbd></button>'
    '<button type="button" class="quiet" data-act="raw" tabindex="-1">Raw <kbd>r</kbd></button></span>'
)


class StepsView:
    def __init__(self, steps: Sequence[Step], conduct: Conduct) -> None:
        self.steps = steps
        self._conduct = ConductView(conduct, steps[-1].id if steps else "")

    def outline(self) -> SafeString:
        return mark_safe("".join(self._outline_link(number, step) for number, step in enumerate(self.steps, 1)))

    def first_page(self, html_after: dict[str, str]) -> SafeString:
        """Cards until the page is full, then empty ones that the browser asks for as they come near."""
        cards = self.cards_from(0)
        cards += [
            f'<article class="step pending" id="s-{attribute(s.id)}"></article>' for s in self.steps[len(cards) :]
        ]
        return mark_safe("".join(card + html_after.get(s.id, "") for card, s in zip(cards, self.steps, strict=True)))

    def cards_from(self, start: int) -> list[str]:
        cards: list[str] = []
        size = 0
        for index in range(start, min(start + _PAGE_STEPS, len(self.steps))):
            cards.append(self.card(index))
            size += len(cards[-1])
            if size > _PAGE_BYTES:
                break
        return cards

    def card(self, index: int, limit: int = PART_LIMIT, raw: bool = False) -> str:
        step = self.steps[index]
        anchor = f"s-{attribute(step.id)}"
        # The last message is the answer being judged, so it is never folded.
        is_answer = index == len(self.steps) - 1 and step.kind == "assistant"
        badges = _badges(step)
        body = ""
        if raw:
            badges += '<span class="badge info">raw</span>'
            body = "".join(_part(name, text, markup.plain(text[:limit]), limit) for name, text in raw_parts(step))
        else:
            if step.reasoning:
                reasoning = "<i>Reasoning</i>" + markup.prose(step.reasoning[:limit])
                body += _part("reasoning", step.reasoning, reasoning, limit, fold=True)
            if step.text:
                fold = step.kind == "system" or (not is_answer and len(step.text) > 1_500)
                body += _part("text", step.text, _message(step.text[:limit]), limit, fold, step.kind == "system")
            if step.arguments and step.arguments != "{}":
                arguments = markup.blocks(readable(step.arguments[:limit]))
                body += _part("arguments", step.arguments, arguments, limit, fold=True)
            if step.result is not None:
                decoded = readable(step.result[:limit])
                result = markup.blocks(decoded) or '<p class="muted">Empty result</p>'
                body += _part("result", step.result, result, limit, fold=True)
                if decoded.cut_off and len(step.result) <= limit:
                    badges += '<span class="badge" title="The recorded result stops mid-way">cut off</span>'
        body += self._conduct.notes(step.id, step.failed)
        name = escape(step.name[:200]) if step.kind == "call" else "Final answer" if is_answer else _ROLES[step.kind]
        return (
            f'<article class="step {self._classes(step)}{" raw" if raw else ""}" id="{anchor}"><header>'
            f'<a href="#{anchor}" tabindex="-1">{index + 1}</a><b>{name}</b>{badges}{_ACTIONS}</header>{body}</article>'
        )

    def _classes(self, step: Step) -> str:
        failed = step.failed or self._conduct.errs(step.id)
        return step.kind + (" failed" if failed else " writes" if step.writes else "")

    def _outline_link(self, number: int, step: Step) -> str:
        if step.kind == "call":
            text = step.name[:60] if step.by == "agent" else f"user: {step.name[:60]}"
        elif step.kind == "system":
            text = _ROLES["system"]
        else:
            text = _LEADING_MARKUP.sub("", step.text[:80]).replace("**", "") or _ROLES[step.kind]
        mark = self._conduct.mark(step.id) or ("error" if step.failed else "write" if step.writes else "")
        sign = f"<b>{mark}</b>" if mark else ""
        return (
            f'<a href="#s-{attribute(step.id)}" class="{self._classes(step)}" tabindex="-1">'
            f"<i>{number}</i><span>{escape(text)}</span>{sign}</a>"
        )


def raw_parts(step: Step) -> list[tuple[str, str]]:
    parts = {"reasoning": step.reasoning, "text": step.text, "arguments": step.written or step.arguments}
    return [(name, text) for name, text in (parts | {"result": step.result or ""}).items() if text]


def _message(text: str) -> str:
    """Some agents speak in JSON."""
    if text.startswith("{"):
        decoded = readable(text)
        if any(isinstance(block, Data) for block in decoded.blocks):
            return markup.blocks(decoded)
    return markup.prose(text)


def _badges(step: Step) -> str:
    if step.kind != "call":
        return ""
    badges = f'<span class="muted">{escape(step.via[:200])}</span>' if step.via else ""
    if step.by == "user":
        badges += '<span class="badge info">called by the user</span>'
    if step.failed:
        badges += '<span class="badge fail">error</span>'
    elif step.writes:
        badges += '<span class="badge warning">write</span>'
    return badges + ('<span class="badge">no result recorded</span>' if step.result is None else "")


def _part(name: str, source: str, html: str, limit: int, fold: bool = False, short: bool = False) -> str:
    is_long = len(source) > 200 if short else html.count("\n") > 11 or len(source) > 1_500
    more = ""
    if len(source) > limit:
        action, words = ("more", "Show more") if limit < FULL_LIMIT else ("download", "Download all")
        more = (
            f'<p class="muted small">The first {limit:,} of {len(source):,} characters. '
            f'<button type="button" class="small" data-act="{action}">{words}</button></p>'
        )
    return f'<div class="part {name}{" fold" if fold and is_long else ""}">{html}{more}</div>'
