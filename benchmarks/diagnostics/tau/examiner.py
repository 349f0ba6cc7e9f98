"""One τ trajectory's examination, and its corrected verdict."""

from dataclasses import replace

from benchmarks.diagnostics.examination import Examination, Panel, Subject
from benchmarks.diagnostics.tau.actions import MAX_ACTIONS
from benchmarks.diagnostics.tau.facts import Facts
from benchmarks.diagnostics.tau.findings import findings_of
from benchmarks.diagnostics.tau.panels import panels_of
from benchmarks.diagnostics.tau.parts import parts_of
from benchmarks.trajectory import Check, Evidence, Verdict


def examine(subject: Subject) -> Examination:
    if not subject.verdicts:
        # Annotators see the changes, so having none must not tell them that there is no verdict.
        return Examination(changes=examine(replace(subject, verdicts=[Verdict("", "error")])).changes)
    reference = subject.record.task.reference
    if max(len(reference.calls), len(reference.statements)) > MAX_ACTIONS:
        note = f"The task expects more than {MAX_ACTIONS} actions or statements."
        return Examination(panels=[Panel("Not examined", note=note)])
    facts = Facts(subject)
    corrected = _corrected(facts)
    return Examination(
        findings=findings_of(facts, corrected),
        corrected=[corrected, *subject.verdicts[1:]],
        panels=panels_of(facts),
        parts=parts_of(facts, corrected),
        changes=facts.replay.changes,
    )


def _corrected(facts: Facts) -> Verdict:
    given, ending = facts.verdict, facts.record.ending
    name = given.evaluator
    if given.outcome == "error" or facts.outage:
        reason = given.evidence.reason or "The harness gave no reward."
        return Verdict(name, "error", problem=given.problem or ending, evidence=Evidence(reason))
    if ending and given.outcome != "pass":
        return Verdict(name, "fail", 0.0, ending, Evidence(f"The conversation did not finish: {ending}."))
    checks = facts.corrected_checks
    if unmet := [check for check in checks if check.met is False]:
        return Verdict(name, "fail", 0.0, unmet[0].kind, Evidence(_reason(unmet), checks))
    if undecided := [check for check in checks if check.met is None]:
        return Verdict(name, "abstain", None, undecided[0].kind, Evidence(_reason(undecided), checks))
    reason = "Every counted check is met and no required action is missing."
    if "DB" in facts.basis:
        reason += f" {facts.state.why}"
    return Verdict(name, "pass", 1.0, evidence=Evidence(reason, checks))


def _reason(checks: list[Check]) -> str:
    return " ".join(dict.fromkeys(check.detail or f"Not met: {check.subject}." for check in checks))
