"""A trajectory with what was expected of it, and the shape of a second opinion."""

import json
from dataclasses import dataclass, field
from typing import Any

from benchmarks.diagnostics.examination import Finding, Part, Row, Subject
from benchmarks.diagnostics.state_diff import shown
from benchmarks.formats.bfcl.references import reference_of
from benchmarks.trajectory import ExpectedCall, Outcome, Step, Verdict


@dataclass
class Opinion:
    outcome: Outcome
    reason: str
    problem: str = ""
    findings: list[Finding] = field(default_factory=list)
    turn: int = 0
    """The turn that failed, where one is known."""
    rows: list[Row] = field(default_factory=list)
    """What differs in that turn."""
    verification: Part = field(default_factory=Part)


class Case:
    def __init__(self, subject: Subject) -> None:
        self.record = record = subject.record
        self.official = subject.verdicts[0] if subject.verdicts else Verdict("", "abstain")
        self.evidence = self.official.evidence.extra
        self.reference = record.task.reference
        if not self.reference.extra and (answer := self.evidence.get("possible_answer")):
            self.reference = reference_of(answer, record.suite, record.tools)
        self.accepted = listed(self.reference.extra.get("accepted"))
        self.calls = [step for step in record.steps if step.kind == "call"]
        self.last_step = {step.turn: step.id for step in record.steps}
        self.made: dict[int, list[Step]] = {}
        for step in self.calls:
            self.made.setdefault(step.turn, []).append(step)
        self.expected: dict[int, list[ExpectedCall]] = {}
        for call in self.reference.calls:
            self.expected.setdefault(call.turn or 1, []).append(call)
        self.turns = range(1, len(self.accepted) + 1)
        self.asking_turns = [turn for turn in self.turns if self.accepted[turn - 1] == []]

    @property
    def passed(self) -> bool:
        return self.official.outcome == "pass"

    @property
    def failed(self) -> bool:
        return self.official.outcome == "fail"

    @property
    def final_words(self) -> str:
        return next((step.text for step in reversed(self.record.steps) if step.kind == "assistant"), "")

    def finding(self, kind: str, sentence: str, quote: str = "", turn: int = 0) -> Finding:
        return Finding(kind, sentence, quote[:300], self.last_step.get(turn, ""), self.official.evaluator)

    def unchanged(self) -> Opinion:
        return Opinion(self.official.outcome, self.official.evidence.reason, self.official.problem)


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def mapped(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def call_text(name: str, arguments: Any) -> str:
    if not isinstance(arguments, dict):
        return f"{name}({shown(arguments)})"
    return f"{name}({', '.join(f'{key}={shown(value)}' for key, value in arguments.items())})"


def step_text(step: Step) -> str:
    return call_text(step.name, parsed(step.arguments))
