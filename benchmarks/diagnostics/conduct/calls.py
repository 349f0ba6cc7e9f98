"""Calls to tools that do not exist, calls that repeat, and calls that got no result."""

import re
from collections.abc import Iterator, Mapping

from benchmarks.diagnostics.conduct.errors import QUOTE_LENGTH
from benchmarks.diagnostics.examination import Finding
from benchmarks.trajectory import Step, Tool

_REPEATS = 3
_NO_SUCH_TOOL = re.compile(
    r"\b(?:unknown (?:tool|action|function)\b|no such tool\b|tool:? \S+ (?:was |is )?(?:not found|does not exist))",
    re.IGNORECASE,
)


def unknown_tools(calls: list[Step], tools: list[Tool], errors: Mapping[str, str]) -> Iterator[Finding]:
    # Some providers forbid dots in names, so harnesses send underscores.
    offered = {tool.name.replace(".", "_") for tool in tools}
    for call in calls:
        if call.name.replace(".", "_") in offered:
            continue
        error = errors.get(call.id)
        if error and _NO_SUCH_TOOL.search(error):
            yield Finding("unknown_tool", f"There is no tool named {call.name}.", error, call.id)
        elif offered and (call.result is None or error is not None):  # a tool that answered exists, listed or not
            yield Finding("unknown_tool", f"{call.name} is not among the tools offered.", error or "", call.id)


def loops(steps: list[Step], errors: Mapping[str, str]) -> Iterator[Finding]:
    """The same call with the same result, while nothing happens that could change it.

    The user starts every count again. So does a new call that works, but for failed calls only a known write.
    """
    worked: dict[tuple[str, str, str], list[Step]] = {}
    failed: dict[tuple[str, str, str], list[Step]] = {}
    tried = set()
    repeats = []
    for step in steps:
        if step.kind == "user" or step.by == "user":
            worked, failed = {}, {}
        elif step.kind == "call" and step.result is not None:
            key = (step.name, step.arguments, step.result)
            if step.id not in errors and key not in tried:
                tried.add(key)
                worked, failed = {}, {} if step.writes else failed
            same = (failed if step.id in errors else worked).setdefault(key, [])
            same.append(step)
            if len(same) == _REPEATS:
                repeats.append(same)
    for same in repeats:
        call = same[_REPEATS - 1]
        sentence = f"{call.name} was called {len(same)} times with the same arguments and the same result."
        yield Finding("loop", sentence, call.arguments[:QUOTE_LENGTH], call.id)


def unanswered(calls: list[Step]) -> Iterator[Finding]:
    if any(call.result is not None for call in calls):  # otherwise the file records no results at all
        for call in calls:
            if call.result is None and not call.failed:
                yield Finding("call_without_result", f"No result was recorded for {call.name}.", step=call.id)
