"""Which errata touch a run, and what they make of its verdicts."""

from django.db.models import QuerySet
from msgspec.structs import replace

from benchmarks.diagnostics.examination import Replayer
from benchmarks.errata.models import Erratum
from benchmarks.errata.rejudging import rejudge
from benchmarks.errata.shapes import Definition
from benchmarks.models import Entry, Run
from benchmarks.models.evaluations import UNRELIABLE
from benchmarks.trajectory import Evidence, Trajectory, Verdict

BY_ERRATA = "\0errata"
"""Stands for the evaluator's name while a run is examined. No stored name can equal it."""


def definitions_of(entries: QuerySet[Entry]) -> dict[int, Definition]:
    """By entry id."""
    rows = entries.values_list("pk", "run__benchmark", "suite", "case", "trajectory__case_digest")
    return {pk: Definition(benchmark, suite, case, digest.hex()) for pk, benchmark, suite, case, digest in rows}


def errata_on(run: Run, entries: QuerySet[Entry] | None = None) -> dict[int, Erratum]:
    """Those in force, by entry id."""
    errata = {one.definition: one for one in Erratum.objects.in_force().filter(benchmark=run.benchmark)}
    if not errata:
        return {}
    named = (run.entries if entries is None else entries).filter(case__in={one.case for one in errata})
    return {pk: errata[definition] for pk, definition in definitions_of(named).items() if definition in errata}


def verdict_under(erratum: Erratum, record: Trajectory, official: Verdict, replay: Replayer | None) -> Verdict:
    if (expected := erratum.correction.expected) is None:
        return Verdict(BY_ERRATA, "abstain", None, UNRELIABLE, Evidence(f"Marked unreliable: {erratum.reason}"))
    verdict = rejudge(record, official, expected, replay)
    reason = f"{verdict.evidence.reason} Erratum: {erratum.reason}".strip()
    return replace(verdict, evaluator=BY_ERRATA, evidence=replace(verdict.evidence, reason=reason))
