"""What the agent did wrong, and what it changed, from the fields that annotators see."""

from benchmarks.diagnostics.examination import Conduct, Finding
from benchmarks.trajectory import Trajectory


def conduct_of(record: Trajectory) -> Conduct:
    failed = [step for step in record.steps if step.failed and step.by == "agent"]
    return Conduct([Finding("tool_error", f"{s.name} failed.", (s.result or "")[:200], s.id) for s in failed])
