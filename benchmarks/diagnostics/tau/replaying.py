"""What a τ²-bench install makes of the recorded calls and of the expected ones."""

from dataclasses import dataclass, field
from typing import Any

import msgspec

from benchmarks.diagnostics.examination import Change, Replayer
from benchmarks.diagnostics.state_diff import ABSENT, Difference, differences, shown
from benchmarks.diagnostics.tau.actions import arguments_of, normalised
from benchmarks.trajectory import Step, Trajectory


@dataclass
class Replay:
    problem: str = ""
    """Why there is no replay to trust."""
    differences: list[Difference] = field(default_factory=list)
    """From the expected end state to the actual one, normalised."""
    identical: bool = False
    """The two are equal even as the harness compares them."""
    effective: set[int] = field(default_factory=set)
    """The expected calls that change something, by index."""
    changes: list[Change] = field(default_factory=list)


def request_for(record: Trajectory) -> dict[str, Any]:
    calls = [step for step in record.steps if step.kind == "call"]
    return {
        "domain": record.suite,
        "case": record.extra.get("embedded_task_id", record.case),
        "solo": bool(record.task.prompt),  # only an agent that works alone is given a ticket
        "initial_state": record.extra.get("initial_state"),
        "calls": [{"name": step.name, "arguments": arguments_of(step), "by": step.by} for step in calls],
        "expected": [{"name": c.name, "arguments": c.arguments, "by": c.by} for c in record.task.reference.calls],
    }


def replay_of(record: Trajectory, replayer: Replayer | None) -> Replay:
    if record.benchmark != "tau2":
        return Replay("Runs of the original τ-bench are not replayed.")
    if replayer is None:
        return Replay("Configure a τ²-bench install to see how the databases differ.")
    reply = replayer(request_for(record))
    if "error" in reply:
        return Replay(f"Not replayed: {reply['error']}")
    played = list(zip((step for step in record.steps if step.kind == "call"), reply["calls"], strict=True))
    for step, outcome in played:
        if not _reproduced(step, outcome):
            return Replay(
                f"The replay is not used: {step.name} returned something other than what was recorded, "
                "so the install's data or tools are another version."
            )
    expected, actual = reply["end"]
    return Replay(
        differences=differences(normalised(expected), normalised(actual)),
        identical=expected == actual,
        effective={i for i, outcome in enumerate(reply["expected"]) if outcome.get("before") or outcome.get("after")},
        changes=[
            Change(step.id, found.path, _text(found.before), _text(found.after))
            for step, outcome in played
            if step.by == "agent"
            for found in differences(outcome.get("before", {}), outcome.get("after", {}))
        ],
    )


def _reproduced(step: Step, outcome: dict[str, Any]) -> bool:
    if "result" not in outcome:  # it was not run, which matters only if it changed something at the time
        return step.failed or not step.writes
    if step.result is None:
        return not step.writes
    if step.failed and outcome["failed"]:
        return True  # the wording of errors varies with the version of Python
    return step.result == outcome["result"] or bool(_decoded(step.result) == _decoded(outcome["result"]))


def _decoded(result: str) -> Any:
    try:
        return msgspec.json.decode(result)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return result


def _text(value: Any) -> str | None:
    return None if value is ABSENT else shown(value)
