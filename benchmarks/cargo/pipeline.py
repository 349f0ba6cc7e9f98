"""The gate and a judge together."""

from benchmarks.cargo.asking import ReplyTo
from benchmarks.cargo.gate import Gate, Match
from benchmarks.cargo.judgement import Judgement
from benchmarks.cargo.judges import Judge
from benchmarks.cargo.traces import Trace


def judge_trace(
    judge: Judge, gate: Gate, trace: Trace, match: Match, model: str = "", reply_to: ReplyTo | None = None
) -> Judgement:
    """`match` comes from `gate.match`, which is quickest with many questions at once. An abstention costs no call."""
    if match.covered:
        found = judge.decide(trace, match.golden, model, reply_to)
    else:
        reason = f"No golden item covers the question (confidence {match.confidence:.2f}, below {gate.threshold:.2f})."
        found = Judgement(trace.id, "abstain", reason, match.golden.id, unchecked=["claims", "procedure"])
    found.confidence, found.unchecked = match.confidence, gate.unchecked + found.unchecked
    return found
