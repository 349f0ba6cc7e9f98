"""What a judge says of a trace."""

from typing import Literal

from msgspec import Struct

from benchmarks.cargo.golden import PointKind
from benchmarks.trajectory import Outcome

ClaimStatus = Literal["supported", "contradicted", "unverifiable"]
PointStatus = Literal["kept", "missing", "altered", "not_applicable", "unchecked"]
Checker = Literal["code", "model"]

UNCHECKED = {
    "semantic_gate": "No embeddings could be had, so the question was matched by its words alone.",
    "free_text_claims": "Claims other than ids, dates, amounts and statuses were not checked.",
    "procedure": "The reference's steps and conditions were not checked.",
    "claims": "No claim was checked.",
}
"""The names in `Judgement.unchecked`, each with its sentence."""


class Claim(Struct):
    text: str
    start: int
    end: int
    """Its span in the answer; 0 and 0 where a model's quote is not there."""
    status: ClaimStatus
    kind: str = "other"
    """id, date, amount, status or other."""
    field: str = ""
    """The dotted path in the context that it speaks of."""
    expected: str = ""
    """What the context holds there."""
    by: Checker = "code"


class PointCheck(Struct):
    kind: PointKind
    text: str
    status: PointStatus
    quote: str = ""
    start: int = 0
    end: int = 0
    """The quote's span in the answer; 0 and 0 without one."""
    note: str = ""
    by: Checker = "model"


class Judgement(Struct):
    id: str
    """The trace's."""
    verdict: Outcome
    reason: str = ""
    golden_id: str = ""
    """The nearest golden item, also on an abstention."""
    confidence: float | None = None
    """The gate's, from 0 to 1; None with the gate off."""
    claims: list[Claim] = []
    points: list[PointCheck] = []
    unchecked: list[str] = []
    """Keys of `UNCHECKED`."""
    problem: str = ""
    """The class of an error."""
