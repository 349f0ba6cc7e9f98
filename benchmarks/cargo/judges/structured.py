"""Our judge: claims against the context, the procedure point by point, and a verdict that code works out."""

from typing import Literal

from msgspec import Struct

from benchmarks.cargo.asking import asking
from benchmarks.cargo.claims import claims_in
from benchmarks.cargo.golden import Golden
from benchmarks.cargo.judgement import Claim, ClaimStatus, Judgement, PointCheck
from benchmarks.cargo.judges.judge import Judge
from benchmarks.cargo.procedure import PointAnswer, checked_points, constants_checked
from benchmarks.cargo.quotes import span_of
from benchmarks.cargo.splitting import points_of
from benchmarks.cargo.traces import Trace
from benchmarks.evaluators.judges.judge import Question

_INSTRUCTIONS = """You check an assistant's answer in two separate ways. You give no overall verdict.

CLAIMS, against the context alone. The context holds the live facts of this case. The reference is about another case,
so its ids, names, dates, amounts and statuses say nothing about this one. List each statement that the answer makes
about this case, with a short exact quote, the context field it speaks of and that field's value ("" if none), and:
- supported: the context says the same, however spelled, rounded or paraphrased, or it follows by arithmetic;
- contradicted: the context gives a different value for the same thing, or both cannot be true. Compare ids character
  by character, and check names, places, products, counts, statuses and yes/no facts as well as dates and amounts;
- unverifiable: the context does not say. This is no fault. General policy is not a claim about the case.
"flagged_by_code" lists values that a program found to differ from a context field. It can pick the wrong field. For
each, in order, give in "flags" "contradicted", or "other_subject" if the answer speaks of something else there or the
value is rightly derived.

PROCEDURE, against the numbered points alone. They come from the reference, and are binding even though the context
does not mention them: "unverifiable" does not exist here. For every point, in order, first quote the answer's words
on it exactly ("" if it has none), then compare the two meanings in a short note, then give:
- kept: the answer conveys it, in any wording, merged with another point, in another place in the text, or applied to
  this case ("as yours has shipped, ..."). A passing detail, example or explanation may be left out;
- altered: the answer says something incompatible: a condition reversed or negated (if/unless, before/after, over/under,
  must/need not, outcomes exchanged), another figure, unit, party, channel or rule, or a required order reversed;
- missing: a reader of the answer would not learn of this action, requirement or rule at all;
- not_applicable: the answer leaves it out, and it belongs to a branch that the context or the question rules out for
  this case (name that fact in the note), or it only describes the reference's own case.
Extra advice or detail that conflicts with no point is no fault."""


class ClaimAnswer(Struct):
    quote: str
    field: str
    context_value: str
    status: ClaimStatus


class Findings(Struct):
    claims: list[ClaimAnswer]
    flags: list[Literal["contradicted", "other_subject"]]
    points: list[PointAnswer]


class Structured(Judge):
    name = "ours"
    title = "Harness Lab's CARGO"
    uses_split = True
    needs_model = False

    def instructions(self) -> str:
        return _INSTRUCTIONS

    def question(self, trace: Trace, golden: Golden) -> Question:
        flagged = [claim for claim in claims_in(trace, golden) if claim.status == "contradicted"]
        material = {
            "reference": {"question": golden.question, "answer": golden.reference},
            "points": [{"number": n, "kind": p.kind, "text": p.text} for n, p in enumerate(points_of(golden), 1)],
            "question": trace.question,
            "context": trace.context,
            "answer": trace.answer,
            "flagged_by_code": [{"quote": c.text, "field": c.field, "context_value": c.expected} for c in flagged],
        }
        return asking(_INSTRUCTIONS, material, Findings)

    def judgement(self, trace: Trace, golden: Golden, answer: Findings) -> Judgement:
        claims = claims_in(trace, golden)
        for claim, flag in zip([c for c in claims if c.status == "contradicted"], answer.flags, strict=False):
            if flag == "other_subject":
                claim.status, claim.field, claim.expected, claim.by = "unverifiable", "", "", "model"
        for one in answer.claims:
            claims = _with_claim(claims, one, trace.answer)
        points = checked_points(points_of(golden), answer.points, trace)
        return _concluded(trace, sorted(claims, key=lambda claim: claim.start), points, [])

    def without_model(self, trace: Trace, golden: Golden) -> Judgement:
        points = constants_checked(points_of(golden), trace)
        return _concluded(trace, claims_in(trace, golden, alone=True), points, ["free_text_claims", "procedure"])


def _with_claim(claims: list[Claim], one: ClaimAnswer, answer: str) -> list[Claim]:
    """Spans never overlap. The model's claim replaces those of code only where it adds a contradiction."""
    span = span_of(one.quote, answer)
    claim = Claim(one.quote, *(span or (0, 0)), one.status, "other", one.field, one.context_value, "model")
    if not span:
        claim.status = "unverifiable"  # words that the answer does not hold cannot fail it
    under = [other for other in claims if other.start < claim.end and claim.start < other.end]
    if under and (claim.status != "contradicted" or any(other.status == "contradicted" for other in under)):
        return claims
    return [other for other in claims if other not in under] + [claim]


def _concluded(trace: Trace, claims: list[Claim], points: list[PointCheck], unchecked: list[str]) -> Judgement:
    faults = [f'"{c.text}" contradicts {c.field} ({c.expected}).' for c in claims if c.status == "contradicted"]
    faults += [f"{p.status.capitalize()} {p.kind}: {p.text}" for p in points if p.status in ("missing", "altered")]
    if not trace.answer.strip():
        faults = ["The answer is empty."]
    clean = "The checks in code found no fault." if unchecked else "No claim is contradicted and the procedure is kept."
    verdict: Literal["pass", "fail"] = "fail" if faults else "pass"
    return Judgement(trace.id, verdict, " ".join(faults) or clean, claims=claims, points=points, unchecked=unchecked)
