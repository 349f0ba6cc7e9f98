"""What one verdict should have been, and the finding that says why."""

from typing import NamedTuple

from msgspec.structs import replace

from benchmarks.diagnostics.examination import Finding
from benchmarks.diagnostics.judged.calls import Work, excerpt
from benchmarks.diagnostics.judged.outages import Outage, ran_out_of_room
from benchmarks.diagnostics.judged.status import Status, read_grade, read_status
from benchmarks.formats.mcp_atlas.verdicts import PASS_THRESHOLD
from benchmarks.trajectory import Evidence, Outcome, Trajectory, Verdict

INFRASTRUCTURE = "infrastructure_scored_as_failure"
_RECORDED_OUTAGES = {
    "judge_error": "The judge could not be reached.",
    "agent_error": "The harness stopped with an error before the agent answered.",
    "no_answer": "The harness recorded no answer, and asked no judge.",
}
_NO_GRADE = "Grade not found in model output"


class Correction(NamedTuple):
    verdict: Verdict
    finding: Finding | None = None


def correct(verdict: Verdict, record: Trajectory, work: Work, outage: Outage | None) -> Correction:
    if verdict.outcome not in ("pass", "fail"):
        return Correction(verdict)
    if verdict.outcome == "fail" and verdict.evidence.extra.get("judge_outages"):
        return _from_remaining_claims(verdict)
    if verdict.outcome == "fail" and verdict.problem in _RECORDED_OUTAGES:
        if verdict.problem != "judge_error" and ran_out_of_room(record):
            return Correction(verdict)
        recorded = Outage(verdict.problem, _RECORDED_OUTAGES[verdict.problem], excerpt(verdict.evidence.reason))
        return _as_error(verdict, outage if outage and outage.problem == verdict.problem else recorded)
    read = _as_the_judge_wrote(verdict, work)
    if outage and read.verdict.outcome == "fail":
        error = _as_error(verdict, outage)
        return error if verdict.outcome == "fail" else Correction(error.verdict, read.finding)
    return read


def is_inspect_scorer(verdict: Verdict) -> bool:
    return "value" in verdict.evidence.extra


def is_model_graded(verdict: Verdict) -> bool:
    metadata = verdict.evidence.extra.get("metadata")
    return "model_graded" in verdict.evaluator or (isinstance(metadata, dict) and "grading" in metadata)


def _as_the_judge_wrote(verdict: Verdict, work: Work) -> Correction:
    status, required = _status_of(verdict, work)
    if not status:
        if not required:
            return Correction(verdict)
        return Correction(_changed(verdict, "abstain", "unreadable_status", "The judge's reply has no clear status."))
    if status.said == verdict.outcome:
        return Correction(verdict)
    sentence = f"Recorded as a {verdict.outcome}, but the judge's own status is a {status.said}."
    return Correction(
        _changed(verdict, status.said, "", f"The judge wrote: {status.quote}"),
        Finding("verdict_contradicts_judge", sentence, status.quote, evaluator=verdict.evaluator),
    )


def _status_of(verdict: Verdict, work: Work) -> tuple[Status | None, bool]:
    """The judge's status, and whether the verdict rests on there being one."""
    reason, extra = verdict.evidence.reason, verdict.evidence.extra
    if extra.get("history"):  # someone edited the score after the judge gave it
        return None, False
    if "judge" in extra:
        return read_status(str(extra["judge"] or "")), True
    if work.answer and reason.strip() == work.answer.text.strip():  # matchers give the agent's words as their reason
        return None, False
    if not is_inspect_scorer(verdict):
        return read_status(reason) or read_grade(reason), False
    if extra["value"] not in ("C", "P", "I"):  # on another scale, the same letters mean something else
        return None, False
    return read_grade(reason.removeprefix(f"{_NO_GRADE}: ")), reason.startswith(_NO_GRADE)


def _from_remaining_claims(verdict: Verdict) -> Correction:
    scores, missed = verdict.evidence.extra["claim_scores"], verdict.evidence.extra["judge_outages"]
    earned = sum(scores) - sum(scores[position] for position in missed)
    least, most = (round(total / len(scores), 3) for total in (earned, earned + len(missed)))
    sentence = f"The judge failed on {len(missed)} of {len(scores)} claims; coverage is from {least:g} to {most:g}."
    if most < PASS_THRESHOLD:
        reason = f"{sentence} The other claims settle it."
        return Correction(replace(verdict, problem="", evidence=replace(verdict.evidence, reason=reason)))
    error = _as_error(verdict, Outage("judge_error", sentence, excerpt(verdict.evidence.checks[missed[0]].detail)))
    if least >= PASS_THRESHOLD:
        return Correction(replace(_changed(verdict, "pass", "", sentence), score=least), error.finding)
    return error


def _as_error(verdict: Verdict, outage: Outage) -> Correction:
    sentence = f"{outage.sentence} This was counted as the model's failure."
    finding = Finding(INFRASTRUCTURE, sentence, outage.quote, outage.step, verdict.evaluator)
    return Correction(_changed(verdict, "error", outage.problem, outage.sentence), finding)


def _changed(verdict: Verdict, outcome: Outcome, problem: str, reason: str) -> Verdict:
    return Verdict(verdict.evaluator, outcome, {"pass": 1.0, "fail": 0.0}.get(outcome), problem, Evidence(reason))
