from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from benchmarks import codec
from benchmarks.evaluators.judges.judge import CannotJudge, Judge, Question
from benchmarks.evaluators.judges.transcript import DATA_NOTICE, fenced
from benchmarks.formats.mcp_atlas.verdicts import PASS_THRESHOLD
from benchmarks.trajectory import Check, Evidence, Trajectory, Verdict
from harnesslab.llm.messages import NoAnswer

RUBRIC = """You check the work of a tool-calling agent against the numbered claims that follow the record.
A claim is "full" where what the agent said or did bears all of it out, "partial" where it bears out some, and "none"
otherwise. Wording and rounding may differ. A fact that a tool returned counts only if the agent passed it on, and an
action counts only if a tool result shows it."""
_FORM = """Answer with JSON alone, with one entry for each claim:
{"claims": [{"number": 1, "reason": "one sentence", "coverage": "full" or "partial" or "none"}]}."""
_CREDIT = {"full": 1.0, "partial": 0.5, "none": 0.0}


class Covered(Struct):
    number: int
    reason: str
    coverage: Literal["full", "partial", "none"]


class Coverage(Struct):
    claims: list[Covered]


class Claims(Judge, kw_only=True):
    name = "claims"
    title = "Coverage of the reference's claims"

    threshold: Annotated[float, Meta(gt=0, le=1)] = PASS_THRESHOLD

    def instructions(self) -> str:
        return "\n\n".join([self.prompt or RUBRIC, DATA_NOTICE, _FORM])

    def questions(self, record: Trajectory) -> list[Question]:
        listed = codec.encode([{"number": n, "claim": claim} for n, claim in enumerate(_claims(record), 1)]).decode()
        shown = f"{fenced(record, self.max_characters)}\n\nClaims: {listed}"
        return [
            Question([{"role": "system", "content": self.instructions()}, {"role": "user", "content": shown}], Coverage)
        ]

    def verdict(self, record: Trajectory, answers: list[Any]) -> Verdict:
        claims, judged = _claims(record), sorted(answers[0].claims, key=lambda one: one.number)
        if [one.number for one in judged] != list(range(1, len(claims) + 1)):
            raise NoAnswer("unparseable_reply", f"The answer does not cover each of the {len(claims)} claims once.")
        checks = [
            Check(
                "claim",
                claim,
                one.coverage == "full",
                detail="Half credit. " * (one.coverage == "partial") + one.reason,
            )
            for claim, one in zip(claims, judged, strict=True)
        ]
        score = sum(_CREDIT[one.coverage] for one in judged) / len(claims)
        evidence = Evidence(f"Claim coverage is {score:.3g}; {self.threshold:g} passes.", checks)
        return Verdict(self.name, "pass" if score >= self.threshold else "fail", score, evidence=evidence)


def _claims(record: Trajectory) -> list[str]:
    reference = record.task.reference
    if claims := reference.criteria + [f"The agent tells the user: {text}" for text in reference.statements]:
        return claims
    raise CannotJudge("abstain", "no_claims", "This case's reference lists no claims.")
