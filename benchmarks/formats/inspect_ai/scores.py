"""Each scorer's score of a sample, as a verdict."""

from collections.abc import Iterator
from typing import Any

from benchmarks.formats.fields import finite, is_full
from benchmarks.formats.inspect_ai.attachments import Attachments
from benchmarks.formats.inspect_ai.shapes import Header, Sample, Score
from benchmarks.formats.reading import Evaluator
from benchmarks.formats.secrets import safe_error
from benchmarks.trajectory import Evidence, Verdict

NOT_A_VERDICT = "not_pass_or_fail"
_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}


class Scorers:
    """Remembers a log's scorers, so that a sample that one of them left out is an error and not a gap."""

    def __init__(self, header: Header, scored: Sample | None, secrets: list[str]) -> None:
        self._secrets = secrets
        self._declared = [scorer.name for scorer in header.eval.scorers or ()]
        self._judges: set[str] = set()
        self._scorer_of = {name: scorer for name, scorer, _, _ in _values(scored)} if scored else {}
        for result in header.results.scores if header.results else ():
            scorer = result.scorer or result.name
            if scorer not in self._scorer_of.values() and not (scored and scored.score):
                self._scorer_of[scorer] = scorer

    def verdicts(self, sample: Sample) -> list[Verdict]:
        given = {}
        for name, scorer, value, score in _values(sample):
            if _is_scored(value) or scorer not in self._scorer_of.values():  # one NaN can stand for all of its keys
                self._scorer_of.setdefault(name, scorer)
            given[name] = _verdict(name, value, _evidence(value, score, Attachments(sample.attachments)))
        self._judges.update(_asked_a_model(sample))
        problem = "sample_error" if sample.error else "not_scored"
        reason = safe_error(sample.error.message, self._secrets) if sample.error else ""
        return [
            given.get(name) or Verdict(name, "error", problem=problem, evidence=Evidence(reason))
            for name in self._scorer_of or dict.fromkeys(self._declared if sample.error else ())
        ]

    def evaluators(self) -> list[Evaluator]:
        """The first is official, as it is the one whose figure Inspect shows for the log."""
        scorer_of = self._scorer_of or {name: name for name in self._declared}
        rank = {name: position for position, name in enumerate(self._declared)}
        ordered = sorted(scorer_of.items(), key=lambda pair: rank.get(pair[1], len(rank)))
        return [
            Evaluator(
                name, "llm" if scorer in self._judges or "model_graded" in scorer else "deterministic", not number
            )
            for number, (name, scorer) in enumerate(ordered)
        ]


def is_scored(sample: Sample) -> bool:
    return any(_is_scored(value) for _, _, value, _ in _values(sample))


def _values(sample: Sample) -> Iterator[tuple[str, str, Any, Score]]:
    """Evaluator, scorer, value and score. A value that is an object holds one evaluator for each key."""
    for scorer, score in (sample.scores or {}).items():
        if isinstance(score.value, dict):
            yield from ((f"{scorer}/{key}", scorer, value, score) for key, value in score.value.items())
        else:
            yield scorer, scorer, score.value, score


def _is_scored(value: Any) -> bool:
    return finite(value) is not None if isinstance(value, float) else value is not None


def _asked_a_model(sample: Sample) -> Iterator[str]:
    scorer = None
    for event in sample.events:
        if event.type == "scorer" and isinstance(event.name, str):
            scorer = event.name
        elif scorer and event.event == "model":
            yield scorer


def _evidence(value: Any, score: Score, attachments: Attachments) -> Evidence:
    recorded = {"answer": score.answer, "metadata": score.metadata, "history": score.history}
    extra = {"value": value} | {name: attachments.within(kept) for name, kept in recorded.items() if kept}
    return Evidence(attachments.text(score.explanation or ""), extra=extra)


def _verdict(name: str, value: Any, evidence: Evidence) -> Verdict:
    number = _number(value)
    if not _is_scored(value if number is None else number):
        return Verdict(name, "error", problem="not_scored", evidence=evidence)
    if number is not None and is_full(number):
        return Verdict(name, "pass", number, evidence=evidence)
    if number is not None and 0 <= number < 1:
        return Verdict(name, "fail", number, "partial_credit" if number else "", evidence)
    return Verdict(name, "abstain", number, NOT_A_VERDICT, evidence)


def _number(value: Any) -> float | None:
    if isinstance(value, str):
        value = _GRADES.get(value, _WORDS.get(value.lower(), value))
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return None
