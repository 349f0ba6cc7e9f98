"""Reasons to doubt a τ verdict."""

from collections.abc import Iterator

from benchmarks.diagnostics.examination import Finding
from benchmarks.diagnostics.tau.actions import call_text
from benchmarks.diagnostics.tau.facts import Facts
from benchmarks.formats.tau.verdicts import unmet_kinds
from benchmarks.trajectory import Verdict

_QUOTE_LENGTH = 300


def findings_of(facts: Facts, corrected: Verdict) -> list[Finding]:
    if facts.verdict.outcome not in ("pass", "fail"):
        return []
    findings = list(_about_a_pass(facts) if facts.verdict.outcome == "pass" else _about_a_failure(facts, corrected))
    for finding in findings:
        finding.evaluator = facts.verdict.evaluator
        finding.quote = finding.quote[:_QUOTE_LENGTH]
    return findings


def doing_nothing_passes(facts: Facts) -> bool:
    if any(check.counted and check.kind != "db" for check in facts.checks):
        return False
    if facts.replayed:
        return not facts.replay.effective or "DB" not in facts.basis
    expects_writes = any(pair.expected for pair in facts.writes)
    wrote = any(step.writes and not step.failed for step in facts.record.steps)
    return (facts.knows_task and not expects_writes) or (bool(facts.stored_match) and not wrote)


def _about_a_pass(facts: Facts) -> Iterator[Finding]:
    if doing_nothing_passes(facts):
        sentence = "The counted checks need no change and no statement, so an agent that does nothing passes too."
        yield Finding("passes_without_action", sentence, f"Counted: {', '.join(facts.basis) or 'nothing'}")
    if missing := [pair.expected for pair in facts.missing if pair.expected]:
        sentence = f"It passed without the expected {', '.join(dict.fromkeys(call.name for call in missing))}."
        if any(check.kind == "required_action" and check.met is None for check in facts.corrected_checks):
            sentence += " The database matched, so the reference's write may change nothing; a replay would tell."
        yield Finding("missing_required_action", sentence, "; ".join(map(call_text, missing)))
    if "COMMUNICATE" in facts.basis and (lucky := next((each for each in facts.statements if each.accident), None)):
        yield Finding("substring_matched_by_accident", lucky.why, lucky.accident, lucky.step)


def _about_a_failure(facts: Facts, corrected: Verdict) -> Iterator[Finding]:
    if facts.outage:
        sentence = f"The simulation ended with {facts.record.ending}, which was not the agent's doing, and scored 0."
        yield Finding("infrastructure_scored_as_failure", sentence, facts.verdict.evidence.reason)
        return
    unmet = unmet_kinds(facts.checks)
    if unmet == ["communicate"] and (facts.stored_match is not None or facts.state.met or _writes_agree(facts)):
        absent = [check.subject for check in facts.counted("communicate") if not check.met]
        found = [each for each in facts.statements if each.text in absent]
        sentence = " ".join(["Only the search for a substring failed.", *(each.why for each in found)])
        yield Finding("substring_check_only", sentence, "; ".join(absent), found[0].step if found else "")
    if "db" in unmet and facts.state.cosmetic:
        step = next((p.step.id for p in facts.writes if p.step and "cosmetic" in p.compared().values()), "")
        yield Finding("cosmetic_state_mismatch", facts.state.why, facts.state.cosmetic, step)
    if unmet == ["action"] and corrected.outcome == "pass":
        skipped = "; ".join(check.subject for check in facts.counted("action") if not check.met)
        sentence = "The outcome is right; only a look-up or the wording of a transfer differs."
        yield Finding("right_state_by_another_path", sentence, skipped)


def _writes_agree(facts: Facts) -> bool:
    """The original harness drops the database's result when a statement is missing."""
    return "DB" not in facts.basis or all(pair.agrees for pair in facts.writes)
