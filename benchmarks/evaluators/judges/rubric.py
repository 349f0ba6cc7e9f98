from typing import Any, Literal

from msgspec import Struct

from benchmarks.evaluators.judges.judge import Judge, Question
from benchmarks.evaluators.judges.transcript import DATA_NOTICE, fenced
from benchmarks.trajectory import Evidence, Trajectory, Verdict

RUBRIC = """You judge the work of a tool-calling agent. Did the user get what they asked for, within the policy?
- Go by the tool calls and their results. The agent's word that something was done is no proof of it.
- Facts that the agent reports must agree with the tool results.
- Any route that reaches the goal counts. A mistake that the agent put right does not fail it.
- A refusal that the policy demands is a pass. A change that the user did not want is a fail."""
_FORM = """Answer with JSON alone: {"reason": "a few sentences", "verdict": "pass" or "fail" or "unsure"}.
Say "unsure" only where the record cannot settle it."""


class Opinion(Struct):
    reason: str
    verdict: Literal["pass", "fail", "unsure"]


class Rubric(Judge):
    name = "rubric"
    title = "Rubric over the whole trajectory"

    def instructions(self) -> str:
        return "\n\n".join([self.prompt or RUBRIC, DATA_NOTICE, _FORM])

    def questions(self, record: Trajectory) -> list[Question]:
        shown = fenced(record, self.max_characters)
        return [
            Question([{"role": "system", "content": self.instructions()}, {"role": "user", "content": shown}], Opinion)
        ]

    def verdict(self, record: Trajectory, answers: list[Any]) -> Verdict:
        (opinion,) = answers
        if opinion.verdict == "unsure":
            return Verdict(self.name, "abstain", evidence=Evidence(opinion.reason))
        return Verdict(self.name, opinion.verdict, float(opinion.verdict == "pass"), evidence=Evidence(opinion.reason))
