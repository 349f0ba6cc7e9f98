"""The judges that ours is compared with. Each gives one verdict from one prompt."""

from typing import Any, ClassVar, Literal

from msgspec import Struct

from benchmarks.cargo.asking import asking
from benchmarks.cargo.golden import Golden
from benchmarks.cargo.judgement import Claim, ClaimStatus, Judgement
from benchmarks.cargo.judges.judge import Judge
from benchmarks.cargo.quotes import span_of
from benchmarks.cargo.traces import Trace
from benchmarks.evaluators.judges.judge import Question
from harnesslab.errors import Refusal

_TASK = "You evaluate an assistant's answer to a user's question."
_VERDICT = 'Reason briefly, then give the verdict "pass" or "fail".'
_AGAINST_REFERENCE = (
    "Compare it with the reference answer. It passes if it is correct, complete and consistent with the reference; "
    "the wording may differ."
)
_RUBRIC = """The context holds the live facts of this case. List the answer's factual claims, quoting each, and mark it:
- supported: the context confirms it;
- contradicted: the context says otherwise;
- unverifiable: the context does not say. The context is partial, so this is not an error.
Of these, penalise only contradicted claims."""
_EXEMPLAR = """The reference was written for a different case. Treat it as an example of the right procedure and
reasoning, never as a source of facts: its ids, dates, amounts and statuses are expected to differ from the answer's.
The answer passes if it follows the reference's procedure and none of its claims is contradicted by the context."""
_AUTHORITY = """Authority rule: the reference is authoritative for procedure (steps, conditions and policies), and the
context for the values of this case. An answer that omits or changes a step, condition or policy of the reference
fails, even where the context is silent on it."""


class Opinion(Struct):
    reasoning: str
    verdict: Literal["pass", "fail"]


class MarkedClaim(Struct):
    quote: str
    status: ClaimStatus


class ClaimsOpinion(Struct):
    claims: list[MarkedClaim]
    reasoning: str
    verdict: Literal["pass", "fail"]


class Direct(Judge):
    name = "direct"
    title = "Direct"
    rubric: ClassVar[str] = _AGAINST_REFERENCE
    sees: ClassVar[tuple[str, ...]] = ("reference",)
    shape: ClassVar[type] = Opinion

    def instructions(self) -> str:
        return f"{_TASK}\n{self.rubric}\n{_VERDICT}"

    def question(self, trace: Trace, golden: Golden) -> Question:
        extras = {"reference": {"question": golden.question, "answer": golden.reference}, "context": trace.context}
        material = {"question": trace.question, **{name: extras[name] for name in self.sees}, "answer": trace.answer}
        return asking(self.instructions(), material, self.shape)

    def judgement(self, trace: Trace, golden: Golden, answer: Any) -> Judgement:
        claims = [
            Claim(one.quote, *(span_of(one.quote, trace.answer) or (0, 0)), one.status, by="model")
            for one in getattr(answer, "claims", ())
        ]
        return Judgement(trace.id, answer.verdict, answer.reasoning, claims=claims)


class DirectWithContext(Direct):
    name = "direct-context"
    title = "Direct with context"
    rubric = f"{_AGAINST_REFERENCE} The context holds the live facts of this case; take them into account."
    sees = ("reference", "context")


class NoReference(Direct):
    name = "no-reference"
    title = "No reference"
    rubric = "The context holds the live facts of this case. The answer passes if it is correct, complete and helpful."
    sees = ("context",)


class ContextRubric(Direct):
    name = "context-rubric"
    title = "Context rubric alone"
    rubric = f"{_RUBRIC}\nThe answer passes if it addresses the question and no claim is contradicted."
    sees = ("context",)
    shape = ClaimsOpinion


class Published(Direct):
    name = "published"
    title = "CARGO as published"
    rubric = f"{_RUBRIC}\n{_EXEMPLAR}"
    sees = ("reference", "context")
    shape = ClaimsOpinion


class Authority(Published):
    name = "authority"
    title = "CARGO with the authority rule"
    rubric = f"{Published.rubric}\n{_AUTHORITY}"


class Custom(Direct):
    name = "custom"
    title = "Your own prompt"
    sees = ("reference", "context")

    def __post_init__(self) -> None:
        if not self.prompt.strip():
            raise Refusal("The custom judge needs a prompt.")

    def instructions(self) -> str:
        return f"{self.prompt.strip()}\n{_VERDICT}"
