"""Files become runs, all of them or none."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import cast

from django.db import transaction

from benchmarks.actions.follow_up import after_import
from benchmarks.actions.importing.completing import completed
from benchmarks.actions.importing.joining import Imported, add_files, join_run
from benchmarks.actions.importing.originals import Originals
from benchmarks.actions.importing.staging import stage
from benchmarks.formats import export, recognise
from benchmarks.formats.reading import ReadOptions, SourceFile
from benchmarks.models import Entry, Run, Trajectory, Verdict
from benchmarks.models.runs import check_name
from benchmarks.signals import labels_found
from harnesslab import bulk
from harnesslab.accounts.models import User
from harnesslab.errors import Refusal

_IMPORT_LOCK = 0x484C_0001
_LARGE = 2_000
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


@dataclass
class ImportResult:
    runs: list[Imported] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def lock_imports() -> None:
    """Until this transaction ends. Two imports of one file would otherwise each make a run."""
    bulk.execute("SELECT pg_advisory_xact_lock(%s)", [_IMPORT_LOCK])


@contextmanager
def _rare_collections() -> Iterator[None]:
    """Parsing makes millions of objects and no cycles, so looking for cycles at the usual pace is wasted."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def import_files(
    files: Sequence[SourceFile],
    *,
    name: str = "",
    user: User | None = None,
    options: ReadOptions | None = None,
    before_commit: Callable[[ImportResult], None] = lambda result: None,
) -> ImportResult:
    recognised = recognise(files, options)
    imported: dict[int, Imported] = {}
    with transaction.atomic():
        lock_imports()
        with _rare_collections(), Originals() as originals:
            for reading in completed(recognised, imported):
                if reading.format == export.NAME:
                    for _, runs in labels_found.send(SourceFile, file=reading.files[0], user=user):
                        imported |= {
                            one.run.pk: one.after(imported.get(one.run.pk)) for one in cast(list[Imported], runs)
                        }
                    continue
                originals.start(reading.files)
                staged = stage(reading)
                if staged.count:
                    one = join_run(reading, staged, originals.finish(reading.files), user)
                    imported[one.run.pk] = one.after(imported.get(one.run.pk))
            if not imported:
                raise Refusal(recognised.skipped[0] if recognised.skipped else "These files hold no trajectories.")
            if name:
                _apply_name(list(imported.values()), name)
            result = ImportResult(list(imported.values()), recognised.skipped)
            before_commit(result)
        after_import([one.run for one in imported.values()])
    if sum(one.trajectories + one.verdicts for one in imported.values()) >= _LARGE:
        bulk.analyze(Trajectory, Entry, Verdict)
    return result


@contextmanager
def table_kept(run: Run, file: SourceFile) -> Iterator[None]:
    """One transaction in which a table is applied to a run and then joins its originals."""
    with transaction.atomic():
        lock_imports()
        with Originals() as originals:
            originals.start([file])
            yield
            add_files(run, originals.finish([file]))


def _apply_name(imported: list[Imported], name: str) -> None:
    """Several new runs share the name, numbered. A run that was only extended keeps its own."""
    created = [one.run for one in imported if one.created]
    for number, run in enumerate(created, 1):
        run.name = name if len(created) == 1 else f"{name}-{number}"
        check_name(run.name)
        if Run.objects.filter(name=run.name).exclude(pk=run.pk).exists():
            raise Refusal(f"A run named {run.name!r} already holds other trajectories; choose another name.")
        run.save(update_fields=["name"])
