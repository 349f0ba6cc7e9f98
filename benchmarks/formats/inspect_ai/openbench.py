"""LiveMCPBench as OpenBench runs it: an Inspect log that is read as the benchmark's own files are."""

import re

from benchmarks.formats import livemcpbench
from benchmarks.formats.inspect_ai.shapes import Spec
from benchmarks.formats.messages import as_text
from benchmarks.formats.reading import Attempt
from benchmarks.formats.secrets import safe_error
from benchmarks.trajectory import Trajectory, Verdict

_FLAGGED = re.compile(r'"isError": ?true\s*\}\s*\Z')
_OUTAGES = {"Grading failed due to error": "judge_error", "Task failed due to execution error": "agent_error"}


def is_livemcpbench(spec: Spec) -> bool:
    return spec.task.rpartition("/")[2] == livemcpbench.BENCHMARK


def adapt(attempt: Attempt, secrets: list[str]) -> None:
    _adapt_trajectory(attempt.trajectory, secrets)
    for verdict in attempt.verdicts:
        _adapt_verdict(verdict, secrets)


def _adapt_trajectory(trajectory: Trajectory, secrets: list[str]) -> None:
    trajectory.benchmark, trajectory.suite = livemcpbench.BENCHMARK, ""
    metadata = trajectory.extra.get("metadata", {})
    if isinstance(guide := metadata.pop("annotator_metadata", None), dict):
        reference = trajectory.task.reference
        reference.criteria = livemcpbench.listed(as_text(guide.get("Steps")))
        reference.tools = livemcpbench.listed(as_text(guide.get("Tools")))
    if metadata.get("execution_error"):
        trajectory.ending = "error"
        trajectory.extra["error"] = safe_error(as_text(metadata.pop("error_message", None)), secrets)
        # The output is then OpenBench's own exception, which could name the model or a key.
        trajectory.steps = [step for step in trajectory.steps if step.id != "output"]
    for step in trajectory.steps:
        if step.kind == "call":
            step.failed |= bool(_FLAGGED.search((step.result or "")[-40:]))
            livemcpbench.read_call(step)


def _adapt_verdict(verdict: Verdict, secrets: list[str]) -> None:
    evidence = verdict.evidence
    metadata = evidence.extra.get("metadata", {})
    if "grading_response" not in metadata:
        return
    reply = as_text(metadata.pop("grading_response"))
    metadata.pop("error_message", None)
    outage = next((problem for opening, problem in _OUTAGES.items() if reply.startswith(opening)), "")
    if outage:
        verdict.problem, evidence.reason = outage, safe_error(reply, secrets)
        evidence.extra.pop("answer", None)
    else:
        evidence.reason = evidence.extra["judge"] = reply
