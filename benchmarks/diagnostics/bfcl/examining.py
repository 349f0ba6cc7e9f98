"""One BFCL trajectory to its findings, corrected verdict, panels and three-part score."""

from benchmarks.diagnostics.bfcl.case import Case, Opinion
from benchmarks.diagnostics.bfcl.multi_turn import examine_turns
from benchmarks.diagnostics.bfcl.panels import error_note
from benchmarks.diagnostics.bfcl.single_turn import examine_reply
from benchmarks.diagnostics.examination import Examination, Panel, Part, Parts, Subject
from benchmarks.formats.bfcl.categories import is_agentic
from benchmarks.trajectory import Evidence, Verdict

_BAD_CALLS = ("unknown_tool", "invalid_arguments")


def examine(subject: Subject) -> Examination:
    case = Case(subject)
    examination = Examination()
    if case.record.ending == "error":
        opinion = _outage(case)
    elif case.record.suite.startswith("multi_turn"):
        opinion = examine_turns(case, subject.replay, examination)
    else:
        opinion, panel = examine_reply(case)
        examination.panels.append(panel)
    if case.failed and not any(panel.failed for panel in examination.panels):
        examination.panels.append(Panel("BFCL's error", note=error_note(case), failed=True))
    examination.findings = opinion.findings
    if subject.verdicts:
        score = {"pass": 1.0, "fail": 0.0}.get(opinion.outcome)
        own = Verdict(case.official.evaluator, opinion.outcome, score, opinion.problem, Evidence(opinion.reason))
        examination.corrected = [own, *subject.verdicts[1:]]
    if opinion.outcome != "error":
        examination.parts = Parts(_invocation(case, subject, opinion), _completion(case, opinion), opinion.verification)
    return examination


def _outage(case: Case) -> Opinion:
    opinion = Opinion("error", "The harness stopped with an error before it had the agent's reply.", "inference_error")
    if case.passed or case.failed:
        kind = "outage_scored_as_pass" if case.passed else "infrastructure_scored_as_failure"
        opinion.findings.append(case.finding(kind, opinion.reason, str(case.record.extra.get("error", "")), 1))
    return opinion


def _invocation(case: Case, subject: Subject, opinion: Opinion) -> Part:
    suite = case.record.suite
    if not suite.startswith("multi_turn") and not is_agentic(suite):
        return _as_part(opinion, "The calls are those that the case accepts.")
    if bad := next((finding for finding in subject.conduct if finding.kind in _BAD_CALLS), None):
        return Part("fail", bad.sentence)
    if is_agentic(suite):
        return Part("pass", "No call breaks a tool's definition.") if case.calls and case.record.tools else Part()
    if opinion.outcome == "pass":
        return Part("pass", "The calls had the expected effects and results.")
    if not case.reference.calls:
        return Part(evidence="The files do not hold the expected calls.")
    called = {step.name for step in case.calls}
    if missing := sorted({call.name for call in case.reference.calls} - called):
        return Part("fail", f"Never called: {', '.join(missing)}.")
    return Part("pass", "Every expected tool was called, and no call breaks a tool's definition.")


def _completion(case: Case, opinion: Opinion) -> Part:
    if is_agentic(case.record.suite):
        return _as_part(opinion, "The final answer holds an accepted one.")
    if case.record.suite.startswith("multi_turn"):
        return _as_part(opinion, "Every turn's request was carried out.")
    return Part(evidence="The calls are never run.")


def _as_part(opinion: Opinion, passing: str) -> Part:
    if opinion.outcome == "pass":
        return Part("pass", passing)
    return Part("fail" if opinion.outcome == "fail" else "n/a", opinion.reason[:500])
