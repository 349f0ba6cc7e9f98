"""What the agent's calls achieved."""

from dataclasses import dataclass

from benchmarks.formats import livemcpbench
from benchmarks.trajectory import Step, Trajectory

_ROUTER = "route"
_LONGEST_QUOTE = 240


@dataclass(frozen=True)
class Work:
    calls: list[Step]
    """The agent's own, without LiveMCPBench's searches for a tool."""
    expected: list[str]
    unrepaired: list[Step]
    """The failed calls that the agent's work ended on: no call to any tool succeeded after them."""
    answer: Step | None


def work_of(record: Trajectory) -> Work:
    routed = record.benchmark == livemcpbench.BENCHMARK
    calls = [
        step
        for step in record.steps
        if step.kind == "call" and step.by == "agent" and not (routed and step.name == _ROUTER and not step.via)
    ]
    end = len(calls)
    while end and calls[end - 1].failed:
        end -= 1
    reference = record.task.reference
    expected = list(dict.fromkeys(reference.tools or (call.name for call in reference.calls)))
    last = record.steps[-1] if record.steps else None
    answer = last if last and last.kind == "assistant" and last.text.strip() else None
    return Work(calls, expected, calls[end:], answer)


def excerpt(text: str | None, around: int = 0) -> str:
    start = max(0, around - _LONGEST_QUOTE // 2)
    return (text or "")[start : start + _LONGEST_QUOTE].strip()
