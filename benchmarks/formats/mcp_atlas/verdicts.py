"""A scored row to a verdict, with a check for each claim."""

from msgspec import Struct

from benchmarks.formats.fields import finite
from benchmarks.formats.mcp_atlas.sheets import Row
from benchmarks.formats.messages import as_text
from benchmarks.formats.secrets import safe_error
from benchmarks.trajectory import Check, Evidence, Verdict

PASS_THRESHOLD = 0.75
_OUTAGES = ("Evaluation failed:", "Fallback due to error")
_DETAILS = "coverage_details_json"


class _Judged(Struct):
    score: float
    claim: object = None
    reason: object = None


class _Details(Struct):
    per_claim: list[_Judged] = []
    explanation: str | None = None
    confidence: float | None = None


def verdict_of(row: Row, claims: list[str], evaluator: str) -> Verdict:
    coverage = _coverage(row)
    details = row.json(_DETAILS, _Details) if row.cells[_DETAILS].strip() else _Details()
    if coverage is None:
        return Verdict(
            evaluator, "error", problem="not_scored", evidence=Evidence(safe_error(details.explanation or ""))
        )
    judged = details.per_claim
    if len(claims) != len(judged):  # only then is the judge's echo of a claim the better source
        claims = [as_text(one.claim) for one in judged]
    checks = [_check(claim, one) for claim, one in zip(claims, judged, strict=True)]
    outages = [position for position, check in enumerate(checks) if check.met is None]
    reason = f"Claim coverage is {coverage:g}; {PASS_THRESHOLD} passes."
    extra = {"claim_scores": [one.score for one in judged], "confidence": details.confidence}
    evidence = Evidence(reason, checks, extra)
    if outages:
        evidence.reason += (
            f" The judge failed on {len(outages)} of {len(checks)} claims, which the scorer counted as 0."
        )
        evidence.extra["judge_outages"] = outages
    if coverage >= PASS_THRESHOLD:
        return Verdict(evaluator, "pass", coverage, evidence=evidence)
    return Verdict(evaluator, "fail", coverage, "judge_error" if outages else _problem_with(row.answer), evidence)


def _coverage(row: Row) -> float | None:
    text = row.cells["coverage_score"].strip()
    try:
        coverage = finite(float(text.replace(",", "."))) if text else None  # below 1, a comma can only be decimal
        if coverage is None or 0 <= coverage <= 1:
            return coverage
    except ValueError:
        pass
    raise row.fault("coverage_score", f"is {text[:40]!r}, not a number from 0 to 1")


def _check(claim: str, judged: _Judged) -> Check:
    reason = as_text(judged.reason)
    if reason.startswith(_OUTAGES):
        return Check("claim", claim, None, detail=safe_error(reason))
    return Check("claim", claim, judged.score >= 1, detail=f"Half credit. {reason}" if judged.score == 0.5 else reason)


def _problem_with(answer: str) -> str:
    return "agent_error" if answer.startswith("ERROR:") else "" if answer.strip() else "no_answer"
