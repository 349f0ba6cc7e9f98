"""Failures of the machinery around the model."""

import re
from typing import NamedTuple

from benchmarks.diagnostics.judged.calls import Work, excerpt
from benchmarks.trajectory import Trajectory

_SERVICE_DOWN = (
    r"timed out|rate.?limit|too many requests|service unavailable|bad gateway|gateway time-?out|overloaded"
    r"|connection (?:refused|reset|closed|error)|econnre(?:fused|set)|etimedout|quota exceeded|insufficient.quota"
    r"|(?:invalid|missing|incorrect) api.key|(?:status|code|http|error)\W{1,4}(?:429|50[234])\b"
)
_TOOL_DOWN = re.compile(_SERVICE_DOWN, re.IGNORECASE)
_AGENT_DOWN = re.compile(rf"{_SERVICE_DOWN}|\[errno \d+\]|command not found|enoent", re.IGNORECASE)
_ERROR_OPENING = re.compile(r"\s*(?:(?:api |\w*)(?:error|exception)\b[^\n.:]{0,60}:|traceback \()", re.IGNORECASE)
_OUT_OF_ROOM = re.compile(
    r"context.(?:length|window)|(?:prompt|input) is too long|max(?:imum)?.(?:turns|steps|tool.calls)", re.IGNORECASE
)
_SEARCHED = 600


class Outage(NamedTuple):
    problem: str
    sentence: str
    quote: str = ""
    step: str = ""


def ran_out_of_room(record: Trajectory) -> bool:
    """A limit that the agent's own length reached is its failure, even where the harness calls it an error."""
    return bool(_OUT_OF_ROOM.search(str(record.extra.get("error", ""))))


def outage_in(record: Trajectory, work: Work) -> Outage | None:
    if ran_out_of_room(record):
        return None
    if record.ending == "error" and not work.answer:
        error = excerpt(str(record.extra.get("error", "")))
        return Outage("agent_error", "The harness stopped with an error before the agent answered.", error)
    text = work.answer.text if work.answer else ""
    if work.answer and not work.calls and _ERROR_OPENING.match(text) and _AGENT_DOWN.search(text, 0, _SEARCHED):
        sentence = "The agent did not run: an error message was scored as its answer."
        return Outage("agent_error", sentence, excerpt(text), work.answer.id)
    return _tool_outage(work)


def _tool_outage(work: Work) -> Outage | None:
    """A call that failed for another reason, or an earlier success of the same tool, leaves the blame open."""
    signs = [_TOOL_DOWN.search(step.result or "", 0, _SEARCHED) for step in work.unrepaired]
    if not signs or not all(signs) or not signs[-1]:
        return None
    last = work.unrepaired[-1]
    if any(step.name == last.name and not step.failed for step in work.calls):
        return None
    sentence = f"The agent's work ended on {last.name}, which was unavailable."
    return Outage("tool_error", sentence, excerpt(last.result, signs[-1].start()), last.id)
