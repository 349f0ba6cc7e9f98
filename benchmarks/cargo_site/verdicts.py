"""A CARGO judgement as an ordinary verdict, and back."""

import msgspec

from benchmarks.cargo.judgement import UNCHECKED, Judgement
from benchmarks.trajectory import Check, Evidence, Verdict

_MET = {"supported": True, "kept": True, "contradicted": False, "missing": False, "altered": False}


def as_verdict(found: Judgement, ungated: str) -> Verdict:
    """`ungated` is the outcome with the gate off, where it is known. Calibrating from an audit needs it."""
    checks = [Check("claim", one.text, _MET.get(one.status), detail=one.status) for one in found.claims]
    checks += [Check(one.kind, one.text, _MET.get(one.status), detail=one.note) for one in found.points]
    checks += [Check(name, detail=UNCHECKED[name]) for name in found.unchecked]
    extra = {"cargo": msgspec.to_builtins(found), "ungated": ungated}
    return Verdict("cargo", found.verdict, problem=found.problem, evidence=Evidence(found.reason, checks, extra))


def judgement_in(evidence: Evidence) -> Judgement | None:
    """None for a trace that the job could not judge."""
    try:
        return msgspec.convert(evidence.extra.get("cargo"), Judgement)
    except msgspec.ValidationError:
        return None
