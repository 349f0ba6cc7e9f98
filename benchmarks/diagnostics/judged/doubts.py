"""Reasons to distrust a verdict that do not say what it should have been."""

from collections import Counter
from collections.abc import Iterator

from benchmarks.diagnostics.examination import Finding
from benchmarks.diagnostics.judged.calls import Work, excerpt
from benchmarks.diagnostics.judged.corrections import is_inspect_scorer, is_model_graded
from benchmarks.trajectory import Verdict

_OPPOSITE = {"pass": "fail", "fail": "pass"}


def blind_passes(verdicts: list[Verdict], work: Work) -> Iterator[Finding]:
    if not work.unrepaired:
        return
    last = work.unrepaired[-1]
    sentence = f"The judge sees no tool results, and passed a run whose last call, to {last.name}, failed."
    for verdict in verdicts:
        extra = verdict.evidence.extra
        # MCP-Atlas's judge has the true claims to go by, so only a run with no result at all is in doubt.
        blind = "judge" in extra or ("claim_scores" in extra and len(work.unrepaired) == len(work.calls))
        if blind and verdict.outcome == "pass":
            yield Finding("judge_blind_to_failed_calls", sentence, excerpt(last.result), last.id, verdict.evaluator)


def disagreements(verdicts: list[Verdict]) -> Iterator[Finding]:
    votes = [verdict for verdict in verdicts if _votes(verdict)]
    counts = Counter(verdict.outcome for verdict in votes)
    for verdict in votes:
        against, others = len(votes) - counts[verdict.outcome], len(votes) - 1
        if against and 2 * against >= others:
            who = "the other judge says" if others == 1 else f"{against} of the {others} other judges say"
            names = ", ".join(other.evaluator for other in votes if other.outcome != verdict.outcome)
            sentence = f"Recorded as a {verdict.outcome}; {who} {_OPPOSITE[verdict.outcome]}."
            yield Finding("judges_disagree", sentence, excerpt(names), evaluator=verdict.evaluator)


def _votes(verdict: Verdict) -> bool:
    """An Inspect task's scorers each ask a question of their own, so only its judges are compared."""
    judges = not is_inspect_scorer(verdict) or is_model_graded(verdict) or "judge" in verdict.evidence.extra
    return judges and verdict.outcome in _OPPOSITE and verdict.problem != "judge_error"
