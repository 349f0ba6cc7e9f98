"""Examines a span of a run's entries, and stores what was found."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from benchmarks import codec, trajectory
from benchmarks.diagnostics import examination as found
from benchmarks.diagnostics.examiners import examine
from benchmarks.errata.applying import errata_on, verdict_under
from benchmarks.models import Conduct, Examination, Finding, Run, Verdict
from harnesslab import bulk
from harnesslab.text import storable

FINDING_COLUMNS = ("run_id", "entry_id", "kind", "evaluator", "step", "sentence", "quote")
_MOST_OF_A_KIND = 20
"""Rows for one trajectory. Its own page still marks every step."""
_RECORDS_AT_ONCE = 25

Corrected = list[tuple[int, trajectory.Verdict]]
"""Verdicts under the name of the evaluation that they correct, each with its trajectory's id."""


@dataclass
class Batch:
    trajectory_of: dict[int, int] = field(default_factory=dict)
    """By entry id."""
    conduct: list[tuple[int, bytes]] = field(default_factory=list)
    examinations: list[tuple[Any, ...]] = field(default_factory=list)
    findings: list[tuple[Any, ...]] = field(default_factory=list)
    corrected: Corrected = field(default_factory=list)


def examine_batch(
    run: Run, first: int, last: int, replay: found.Replayer | None, check: Callable[[], None] = lambda: None
) -> Batch:
    entries = run.entries.filter(position__range=(first, last))
    batch = Batch(dict(entries.values_list("pk", "trajectory")))
    verdicts = _verdicts(run, list(batch.trajectory_of.values()))
    errata = errata_on(run, entries)
    official = run.official.name if errata and run.official else None
    records = entries.values_list("pk", "trajectory", "trajectory__packed").iterator(_RECORDS_AT_ONCE)
    for entry_id, trajectory_id, packed in records:
        check()
        record, given = codec.unpack(packed, trajectory.Trajectory), verdicts[trajectory_id]
        conduct, result = examine(record, given, replay)
        if entry_id in errata and given and given[0].evaluator == official:
            batch.corrected.append((trajectory_id, verdict_under(errata[entry_id], record, given[0], replay)))
        if conduct.findings or conduct.changes:
            batch.conduct.append((trajectory_id, codec.pack(conduct)))
        parts = result.parts
        outcomes = (parts.invocation.outcome, parts.completion.outcome, parts.verification.outcome)
        batch.examinations.append(
            (entry_id, *outcomes, codec.pack(found.Examination(panels=result.panels, parts=parts)))
        )
        of_kind: dict[tuple[str, str], int] = defaultdict(int)
        for one in [*result.findings, *conduct.findings]:
            of_kind[one.kind, one.evaluator] += 1
            if of_kind[one.kind, one.evaluator] <= _MOST_OF_A_KIND:
                texts = map(storable, (one.evaluator, one.step, one.sentence[:1_000], one.quote[:1_000]))
                batch.findings.append((run.pk, entry_id, one.kind, *texts))
        batch.corrected += [(trajectory_id, verdict) for verdict in result.corrected]
    return batch


def store_batch(batch: Batch) -> str:
    """Returns the corrected verdicts, packed: they are stored together, once the whole run has them."""
    Conduct.objects.filter(trajectory__in=batch.trajectory_of.values()).delete()
    for model in (Examination, Finding):
        model.objects.filter(entry__in=batch.trajectory_of).delete()
    bulk.insert(Conduct, ("trajectory_id", "packed"), batch.conduct)
    bulk.insert(Examination, ("entry_id", "invocation", "completion", "verification", "packed"), batch.examinations)
    bulk.insert(Finding, FINDING_COLUMNS, batch.findings)
    return b64encode(codec.pack(batch.corrected)).decode()


def _verdicts(run: Run, trajectory_ids: list[int]) -> dict[int, list[trajectory.Verdict]]:
    names = {evaluation.pk: evaluation.name for evaluation in run.evaluations.filter(corrects="")}
    stored = Verdict.objects.filter(evaluation__in=names, trajectory__in=trajectory_ids)
    by_trajectory = defaultdict(list)
    for one in sorted(stored, key=lambda one: (one.evaluation_id != run.official_id, one.evaluation_id)):
        by_trajectory[one.trajectory_id].append(one.as_record(names[one.evaluation_id]))
    return by_trajectory
