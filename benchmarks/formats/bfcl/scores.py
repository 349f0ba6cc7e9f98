"""A score file lists failures only, so its passes are trusted once it is proven to be of these results."""

from dataclasses import dataclass
from typing import Any

from benchmarks.formats.bfcl.files import BfclFile
from benchmarks.formats.bfcl.shapes import Output, ScoreLine
from benchmarks.formats.json_lines import json_lines, skimmed_lines
from benchmarks.formats.messages import as_text, json_text
from benchmarks.formats.reading import BadFile, Evaluator
from benchmarks.formats.secrets import safe_error
from benchmarks.trajectory import Evidence, Verdict

EVALUATOR = Evaluator("bfcl", "deterministic", official=True)


@dataclass
class Score:
    passed: int
    total: int
    failures: dict[str, ScoreLine]

    @property
    def model(self) -> str:
        return next((failure.model_name for failure in self.failures.values()), "")


def read_score(file: BfclFile) -> Score:
    lines = json_lines(file.source, ScoreLine)
    header = next(lines, ScoreLine())
    if header.correct_count is None or header.total_count is None:
        raise BadFile(file.source, "has no counts on its first line.")
    return Score(header.correct_count, header.total_count, {line.id: line for line in lines if not line.valid})


def mismatch(score: Score, results: BfclFile) -> str:
    """Why this is not the score of these results, or "" if it is."""
    if score.total - score.passed != len(score.failures):
        return f"it counts {score.passed} passes of {score.total} but its failures number {len(score.failures)}"
    seen: set[str] = set()
    for line in skimmed_lines(results.source, Output):
        if line.id in seen:
            return f"the results hold {line.id[:80]!r} twice"
        seen.add(line.id)
        if failure := score.failures.get(line.id):
            judged = failure.model_result if failure.model_result_raw is None else failure.model_result_raw
            if judged is not None and judged != line.result and json_text(judged) != json_text(line.result):  # NaN
                return f"it judged another reply to {line.id[:80]!r}"
    if unknown := score.failures.keys() - seen:
        return f"it lists {min(unknown)[:80]!r}, which the results do not hold"
    return "" if len(seen) == score.total else f"it counts {score.total} cases and the results hold {len(seen)}"


def verdict_of(failure: ScoreLine | None, crashed: bool) -> Verdict:
    if failure is None:
        return Verdict(EVALUATOR.name, "pass", 1.0, evidence=Evidence("The score file lists no failure for this case."))
    error = failure.error
    extra: dict[str, Any] = dict(error) if isinstance(error, dict) else {"error_message": error}
    problem = as_text(extra.pop("error_type", failure.error_type))
    messages = extra.pop("error_message", None)
    listed = messages if isinstance(messages, list) else [messages]
    reason = "\n\n".join(message for message in listed if isinstance(message, str))
    extra["sub_errors"] = [message for message in listed if isinstance(message, dict)]
    extra["decoded"] = failure.model_result_decoded or failure.decoded_result
    if crashed:  # a decoder's message may quote the exception
        reason, extra = safe_error(reason), {}
    extra["possible_answer"] = failure.possible_answer
    extra["prompt"] = failure.prompt
    if isinstance(failure.prompt, dict) and "involved_classes" in failure.prompt:  # without the services' long manuals
        extra["prompt"] = {name: value for name, value in failure.prompt.items() if name != "function"}
    evidence = Evidence(reason, extra={name: value for name, value in extra.items() if value})
    return Verdict(EVALUATOR.name, "fail", 0.0, problem, evidence)
