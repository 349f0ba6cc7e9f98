"""Sets the gate from an audit's rulings: a trace counts against it where CARGO's verdict differs from people's."""

from typing import Any

from benchmarks import codec
from benchmarks.cargo_site.models import GoldenVersion
from benchmarks.cargo_site.verdicts import judgement_in
from benchmarks.models import Run, Verdict
from benchmarks.trajectory import Evidence
from harnesslab.errors import Refusal

FEWEST = 10
RISK = 0.05
_DECIDED = ("pass", "fail")


def audits_of_judged_runs() -> list[tuple[int, str]]:
    said: dict[str, Any] = {"audits__by_model": False, "evaluations__cargo__isnull": False}
    return list(Run.objects.filter(**said).values_list("audits", "audits__name").distinct().order_by("-audits"))


def from_audit(audit_id: int, golden: GoldenVersion) -> dict[str, Any]:
    """The `Judgement`'s threshold, curve and basis. Each trace counts once, by its latest usable verdict."""
    from benchmarks.cargo.gate import risk_coverage, threshold_for  # NumPy is slow to load

    ruled: dict[str, Any] = {"audit": audit_id, "audit__by_model": False, "outcome__in": _DECIDED}
    verdicts = Verdict.objects.filter(
        evaluation__cargo__golden__name=golden.name, **{f"trajectory__items__{key}": one for key, one in ruled.items()}
    )
    columns = ["trajectory", "packed", "trajectory__items__outcome", "trajectory__items__audit__name"]
    examples, name = {}, ""
    for trajectory, packed, ruling, name in verdicts.order_by("pk").values_list(*columns).iterator():  # noqa: B007
        evidence = codec.unpack(packed, Evidence)
        found = judgement_in(evidence)
        if found and found.confidence is not None and evidence.extra.get("ungated") in _DECIDED:
            examples[trajectory] = found.confidence, evidence.extra["ungated"] == ruling
    if len(examples) < FEWEST:
        raise Refusal(
            f"Calibrating needs {FEWEST} traces that people ruled on and CARGO judged against {golden.name}; "
            f"this audit has {len(examples)}."
        )
    return {
        "threshold": threshold_for([*examples.values()], RISK),
        "curve": risk_coverage([*examples.values()]),
        "basis": f"The lowest at which CARGO differs from at most {RISK:.0%} of the rulings in {name} "
        f"(n = {len(examples):,}), or 1 if there is none. The curve describes those traces only.",
    }
