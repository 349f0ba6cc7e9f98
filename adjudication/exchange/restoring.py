"""Imports an export: stage it, match it against this site, store what is new, and count again."""

from typing import Any

from django.db import DataError, IntegrityError, OperationalError

from adjudication.exchange.catalogue import (
    ASSIGNMENT,
    AUDIT,
    DIAGNOSIS,
    ENTRY,
    EVALUATION,
    FILE,
    ITEM,
    LABEL,
    RECORD_TYPES,
    RUN,
    TRAJECTORY,
    VERDICT,
)
from adjudication.exchange.matching import match
from adjudication.exchange.staging import matched, resolved, stage, staged
from adjudication.exchange.storing import recount_audits, store
from adjudication.taxonomy import all_causes
from benchmarks.actions.examining.concluding import count_totals
from benchmarks.actions.importing.joining import Imported
from benchmarks.actions.verdicts import copy_official_to_entries, recount
from benchmarks.formats.reading import BadFile, SourceFile
from benchmarks.models import Run
from harnesslab import bulk
from harnesslab.accounts.actions import log_event
from harnesslab.accounts.models import User
from harnesslab.text import storable

_PAST_A_LIMIT = "54"  # Postgres's class of errors for values that are too large or too deep


def on_export_found(sender: Any, *, file: SourceFile, user: User | None, **_: Any) -> list[Imported]:
    """Runs inside the import's transaction, under its lock."""
    try:
        stage(file)
        apart = match()
        store()
    except (DataError, IntegrityError, OperationalError) as error:
        if isinstance(error, OperationalError) and not str(getattr(error.__cause__, "sqlstate", "")).startswith(
            _PAST_A_LIMIT
        ):
            raise
        raise BadFile(file, f"it holds a record that cannot be stored ({str(error).splitlines()[0]}).") from error
    used = {key for (key,) in bulk.query(f"SELECT DISTINCT unnest(causes) FROM {staged(DIAGNOSIS)}")}
    if unknown := used - all_causes().keys():
        raise BadFile(file, f"it names a root cause that it does not define, {min(unknown)!r:.100}.")
    bulk.analyze(*(kind.model for kind in RECORD_TYPES))
    recount_audits()
    imported = _finish_runs(apart)
    log_event(user, "imported an export", storable(file.name))
    return imported


def _finish_runs(apart: set[int]) -> list[Imported]:
    entries = dict(bulk.query(f"SELECT run_id, count(*) FROM {resolved(ENTRY)} r WHERE fresh GROUP BY 1"))
    verdicts = _by_run(f"{resolved(VERDICT)} r JOIN {EVALUATION.table} t ON t.id = r.evaluation_id WHERE fresh")
    fuller = _by_run(f"{matched(TRAJECTORY)} JOIN {ENTRY.table} t ON t.trajectory_id = here WHERE gained")
    labels = _by_run(
        f"""{resolved(LABEL)} r JOIN {ASSIGNMENT.table} a ON a.id = r.assignment_id
            JOIN {ITEM.table} t ON t.id = a.item_id WHERE fresh"""
    )
    imported = []
    for pk, fresh, official, stands_in in bulk.query(
        f"SELECT here, fresh, official_id, official_stands_in FROM {resolved(RUN)} r ORDER BY id"
    ):
        run = Run.objects.get(pk=pk)
        if official and (run.official_id is None or (run.official_stands_in and not stands_in)):
            run.official_id, run.official_stands_in = official, stands_in
        run.size, run.cases = run.entries.count(), run.entries.values("case", "suite").distinct().count()
        _note_what_stayed_behind(run, apart)
        run.save()
        for evaluation in run.evaluations.all():
            recount(evaluation)
        copy_official_to_entries(run)
        count_totals(run)
        imported.append(Imported(run, fresh, *(counts.get(pk, 0) for counts in (entries, verdicts, labels, fuller))))
    return imported


def _by_run(rows: str) -> dict[int, int]:
    return dict(bulk.query(f"SELECT t.run_id, count(*) FROM {rows} GROUP BY 1"))


def _note_what_stayed_behind(run: Run, apart: set[int]) -> None:
    known = dict(run.provenance)
    for name, sha256 in bulk.query(
        f"""SELECT name, artifact_id FROM {resolved(FILE)} r
            WHERE run_id = %s AND artifact_id NOT IN (SELECT sha256 FROM benchmarks_artifact) ORDER BY id""",
        [run.pk],
    ):
        if (label := f"Original {sha256[:16]}") not in known:
            run.provenance.append([label, f"{name}, kept where the run was first imported (SHA-256 {sha256})"])
    copies = bulk.query(f"SELECT here FROM {matched(AUDIT)} WHERE fresh AND source = ANY(%s::bigint[])", [list(apart)])
    for audit in run.audits.filter(pk__in=[pk for (pk,) in copies]):
        run.notices.append(
            f"An export's version of {audit.name!r} became audit {audit.pk}, "
            "because the one here has annotators of its own or went on differently."
        )
