"""What the agent did wrong, and what it changed, from the fields that annotators see."""

from benchmarks.diagnostics.conduct.calls import loops, unanswered, unknown_tools
from benchmarks.diagnostics.conduct.changes import changes_in
from benchmarks.diagnostics.conduct.endings import cut_short, false_success
from benchmarks.diagnostics.conduct.errors import error_in
from benchmarks.diagnostics.conduct.schemas import invalid_arguments
from benchmarks.diagnostics.conduct.unsupported import unsupported_values
from benchmarks.diagnostics.examination import Conduct, Finding
from benchmarks.trajectory import Trajectory


def conduct_of(record: Trajectory) -> Conduct:
    calls = [step for step in record.steps if step.kind == "call" and step.by == "agent"]
    errors = {call.id: error for call in calls if (error := error_in(call)) is not None}
    findings = [
        Finding(
            "tool_error",
            f"{call.name} failed." if call.failed else f"{call.name} reported an error inside a normal result.",
            errors[call.id],
            call.id,
        )
        for call in calls
        if call.id in errors
    ]
    findings += unknown_tools(calls, record.tools, errors)
    findings += invalid_arguments(calls, record.tools, errors, record.suite)
    findings += loops(record.steps, errors)
    findings += unanswered(calls)
    findings += cut_short(record)
    findings += false_success(record.steps, errors)
    findings += unsupported_values(record, errors)
    places = {step.id: place for place, step in enumerate(record.steps)}
    findings.sort(key=lambda finding: places.get(finding.step, len(places)))
    return Conduct(findings, changes_in(record, errors))
