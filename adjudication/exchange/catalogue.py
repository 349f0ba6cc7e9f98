"""What an export holds, in the order written. A type comes after those that its key points at."""

from typing import Any, Literal

from django.db.models import BigIntegerField, Case, F, OuterRef, Q, QuerySet, Subquery, TextField, When
from django.db.models.functions import Coalesce

from adjudication import models as said
from adjudication.exchange.record_type import RecordType
from benchmarks import models as did
from benchmarks import trajectory
from benchmarks.analysis.models import GroupedRun
from benchmarks.cargo.golden import Golden
from benchmarks.cargo_site.models import GoldenVersion, Judgement
from benchmarks.diagnostics import examination as found
from benchmarks.diagnostics.kinds import KINDS
from benchmarks.errata import shapes as errata
from benchmarks.errata.models import DEFINITION, Erratum

_Vote = Literal["pass", "fail", "unsure", ""]
_Ruled = Literal["pass", "fail", "undecidable", ""]
_ITEM_RUN = "trajectory__entries__run"


def _drawn_from(runs: QuerySet[Any]) -> Case:
    """An item that was drawn from a run outside the export goes to an exported one that shares its trajectory."""
    sharing = did.Entry.objects.filter(trajectory=OuterRef("trajectory"), run__in=runs).order_by("run").values("run")
    return Case(When(run__in=runs, then=F("run")), default=Subquery(sharing[:1]), output_field=BigIntegerField())


def annotator_name(queue: str = "") -> Coalesce:
    return Coalesce(f"{queue}annotator__username", f"{queue}imported_name", output_field=TextField())


RUN = RecordType(
    "run",
    did.Run,
    "pk",
    omit=("size", "cases", "job", "retry_of"),
    shapes={"launch": dict[str, Any], "provenance": list[tuple[str, str]], "notices": list[str]},
)
FILE = RecordType("file", did.RunFile, "run", ("run", "artifact"))
TRAJECTORY = RecordType(
    "trajectory", did.Trajectory, "entries__run", ("identity",), packed=("record", trajectory.Trajectory)
)
ENTRY = RecordType("entry", did.Entry, "run", ("run", "trajectory"))
EVALUATION = RecordType("evaluation", did.Evaluation, "run", omit=("tally",))
VERDICT = RecordType(
    "verdict",
    did.Verdict,
    "evaluation__run",
    ("evaluation", "trajectory"),
    packed=("evidence", trajectory.Evidence),
    shapes={"outcome": trajectory.Outcome},
)
AUDIT = RecordType("audit", said.Audit, "runs", omit=("size",))
AUDIT_RUN = RecordType("audit_run", said.Audit.runs.through, "run", ("audit", "run"))
QUEUE = RecordType(
    "queue",
    said.Queue,
    "audit__runs",
    ("audit", "imported_name"),
    omit=("annotator", "size", "done", "last_position"),
    instead={"imported_name": lambda runs: annotator_name()},
)
ITEM = RecordType(
    "item",
    said.Item,
    _ITEM_RUN,
    ("audit", "trajectory"),
    changes=True,
    omit=("version",),
    shapes={"outcome": _Ruled},
    instead={"run": _drawn_from},
)
ASSIGNMENT = RecordType(
    "assignment",
    said.Assignment,
    f"item__{_ITEM_RUN}",
    ("item", "queue"),
    changes=True,
    shapes={"value": _Vote, "independent_value": _Vote},
)
LABEL = RecordType(
    "label",
    said.Label,
    f"assignment__item__{_ITEM_RUN}",
    ("assignment", "value", "note", "step_notes", "broken"),
    history=True,
    omit=("submission",),
    shapes={"value": Literal["pass", "fail", "unsure"], "step_notes": dict[str, str]},
)
RULING = RecordType(
    "ruling",
    said.Ruling,
    f"item__{_ITEM_RUN}",
    ("item", "kind", "outcome", "reason"),
    history=True,
    shapes={"outcome": _Ruled},
)
DIAGNOSIS = RecordType(
    "diagnosis",
    said.Diagnosis,
    "evaluation__run",
    ("item", "evaluation", "causes", "note"),
    history=True,
    changes=True,
)

RECORD_TYPES = [
    TRAJECTORY,
    RUN,
    FILE,
    ENTRY,
    EVALUATION,
    VERDICT,
    RecordType("conduct", did.Conduct, "trajectory__entries__run", ("trajectory",), packed=("conduct", found.Conduct)),
    RecordType("examination", did.Examination, "entry__run", ("entry",), packed=("details", found.Examination)),
    RecordType(
        "finding",
        did.Finding,
        "run",
        ("entry", "kind", "evaluator", "step", "sentence", "quote"),
        shapes={"kind": Literal[tuple(KINDS)]},
    ),
    RecordType("checkup", did.Checkup, "run", ("run",), omit=("job", "totals")),
    RecordType("judge_setup", did.JudgeSetup, "run", ("run", "digest")),
    RecordType("grouped_run", GroupedRun, "run", ("run", "name")),
    RecordType(
        "golden_set",
        GoldenVersion,
        "judgements__evaluation__run",
        ("name", "number", "digest"),
        packed=("items", list[Golden]),
    ),
    RecordType(
        "cargo_judgement",
        Judgement,
        "evaluation__run",
        ("evaluation",),
        shapes={"curve": list[tuple[float, float, float]]},
    ),
    RecordType(
        "erratum",
        Erratum,
        None,
        (*DEFINITION, "kind", "created_at"),
        packed=("correction", errata.Correction),
        shapes={"kind": errata.Kind, "digest": errata.Digest},
    ),
    RecordType("cause", said.CustomCause, None, ("name",)),
    AUDIT,
    AUDIT_RUN,
    RecordType("guideline", said.Guideline, "audit__runs", ("audit", "version")),
    RecordType("stratum", said.Stratum, "run", ("audit", "run", "name"), shapes={"order": list[int]}),
    QUEUE,
    ITEM,
    ASSIGNMENT,
    LABEL,
    RULING,
    DIAGNOSIS,
]

NOT_EXPORTED = {
    "benchmarks.Artifact": "An original may hold a harness's keys. Its name and hash travel as a file record.",
    "benchmarks.JudgeCalls": "Each repeats a whole transcript. The verdict and the judge's settings travel.",
    "benchmarks.Sighting": "It is about an account of this site. Labels and rulings carry their own `unblinded`.",
    **dict.fromkeys(
        ["benchmarks.SearchBacklog", "benchmarks.SearchSegment", "benchmarks.SearchBlock"],
        "The search index is built again from the trajectories.",
    ),
    "exchange.Signature": "Its name travels in the record that was signed.",
}

BY_MODEL = {kind.model: kind for kind in RECORD_TYPES}


def owner_of(kind: RecordType) -> RecordType | None:
    return BY_MODEL.get(kind.model._meta.get_field(kind.key[0]).related_model) if kind.key else None


def lookup_of(kind: RecordType, ancestor: RecordType) -> str | None:
    """The lookup from a row, owner by owner, to that ancestor."""
    if kind is ancestor:
        return "pk"
    rest = lookup_of(owner, ancestor) if (owner := owner_of(kind)) else None
    return rest and f"{kind.key[0]}__{rest}"


def rows_of(kind: RecordType, runs: QuerySet[Any] | None) -> QuerySet[Any]:
    """The rows that an export of these runs holds. None is the whole site."""
    rows = kind.model._base_manager.order_by("pk")
    if runs is None or kind.within is None:
        return rows
    wanted = Q(**{f"{kind.within}__in": runs})
    if audit := lookup_of(kind, AUDIT):
        wanted &= Q(**{f"{audit}__in": AUDIT_RUN.model.objects.filter(run__in=runs).values("audit")})
    return rows.filter(pk__in=kind.model._base_manager.filter(wanted).values("pk"))
