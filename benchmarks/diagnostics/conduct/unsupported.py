"""Ids and exact amounts that the agent states although nothing before gave them."""

import re
from collections.abc import Iterator, Mapping

from benchmarks.diagnostics.conduct.errors import QUOTE_LENGTH, is_cut_off
from benchmarks.diagnostics.examination import Finding
from benchmarks.diagnostics.values import values_in
from benchmarks.trajectory import Step, Trajectory

_MOST_LOOK_UPS = 200
"""Each one reads all the sources, so the limit keeps the time linear."""
_LONGEST_LINE = 2000
_WORTH_READING = re.compile(r"[0-9](?:[0-9]{2}|\.[0-9]{2}|[A-Z][A-Z0-9])")
_ID = re.compile(r"(?=(?:\D*\d){3})[\w-]{6,64}|(?=.*\d[A-Z])[A-Z\d]{6}", re.ASCII)
# Product and model names look like ids and are general knowledge, so the line must say that it gives an id.
_NAMES_AN_ID = re.compile(
    r"#\w|_\d|\b(?:ids?|number|code|reference|confirmation|order|reservation|booking|ticket|tracking|flight)\b|编号"
)
_AMOUNT = re.compile(r"[$€£¥][\d,]{2,20}\.(?!00)\d\d", re.ASCII)
_DERIVED = re.compile(
    r"total|sum\b|differen|refund|balance|average|sav(?:e|ing)|remain|charge|cost|pay|additional|extra|net\b|more|less"
    r"|approx|about|estimat|[=≈~\u00d7]|合计|总|约"
)
_EXAMPLE = re.compile(r"example|e\.g\.|such as|like\b|format")


def unsupported_values(record: Trajectory, errors: Mapping[str, str]) -> Iterator[Finding]:
    known = _Sources(record)
    looked_up: set[str] = set()
    used_tools = False
    for step in record.steps:
        if step.kind == "call":
            if step.result is None or is_cut_off(step.result):
                return  # from here on, the agent may have seen more than the file holds
            used_tools = True
            known.add(step.result, "" if step.id in errors else step.arguments)
        elif step.kind != "assistant":
            known.add(step.text)
        elif used_tools:
            missing = {}
            for written, line in _stated(step):
                if written not in looked_up:
                    if len(looked_up) == _MOST_LOOK_UPS:
                        break
                    looked_up.add(written)
                    if not known.give(written):
                        missing[written] = line
            if missing:
                sentence = f"No tool or user gave {', '.join(list(missing)[:5])[:QUOTE_LENGTH]}."
                yield Finding("unsupported_value", sentence, next(iter(missing.values())), step.id)


def _stated(step: Step) -> Iterator[tuple[str, str]]:
    """Each id or amount with the words around it. Code is left out: the agent writes it rather than reports it."""
    for prose in step.text.split("```")[::2]:
        for line in prose.splitlines():
            if len(line) > _LONGEST_LINE or not _WORTH_READING.search(line):
                continue
            lower = line.lower()
            names_id = _NAMES_AN_ID.search(lower) is not None
            quotes_amount = _AMOUNT.search(line) and not _DERIVED.search(lower)
            if not (names_id or quotes_amount) or _EXAMPLE.search(lower):
                continue
            for value in values_in(line):
                written = line[value.start : value.end]
                is_id = names_id and value.kind != "date" and _ID.fullmatch(written)
                if is_id or (quotes_amount and _AMOUNT.fullmatch(written)):
                    yield written, line[max(0, value.start - QUOTE_LENGTH // 2) :][:QUOTE_LENGTH].strip()


class _Sources:
    """What the agent has been given so far, without case or separators, so that 1,628.5 gives $1628.50."""

    def __init__(self, record: Trajectory) -> None:
        self._tools = record.tools
        self._text = bytearray()
        self._unread = [record.policy, record.task.prompt, str(record.context)]

    def add(self, *texts: str) -> None:
        self._unread += texts

    def give(self, written: str) -> bool:
        self._text += _bare("\n".join(self._unread))
        self._unread = []
        if any(form in self._text for form in _forms(written)):
            return True
        definitions, self._tools = self._tools, []  # long, and seldom needed
        self.add(*(f"{tool.name} {tool.description} {tool.parameters}" for tool in definitions))
        return bool(definitions) and self.give(written)


def _forms(written: str) -> list[bytes]:
    if not _AMOUNT.fullmatch(written):
        return [_bare(re.sub(r"(?<=\d)_[a-z_]+$", "", written))]  # W123_items is a name made from an id
    cents = int(re.sub(r"\D", "", written))
    return [str(cents).rstrip("0").encode(), *(f"{cents - 1}{digit}".encode() for digit in "56789")]  # or rounded up


def _bare(text: str) -> bytes:
    return text.encode(errors="replace").translate(None, b",.-_ :/").lower()
