"""A job's units: each is one trial of a few cases, whose files wait in storage until the job concludes."""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from math import ceil
from pathlib import Path
from uuid import uuid4

import msgspec
from django.core.files import File
from django.core.files.storage import default_storage
from msgspec import Struct

from benchmarks.actions.importing.completing import completed
from benchmarks.actions.launching.spec import Spec
from benchmarks.formats import export, recognise
from benchmarks.formats.reading import Attempt, Reading, SourceFile
from benchmarks.models import Artifact
from benchmarks.runners.runner import Order, Runner
from harnesslab.jobs.models import Unit

LOG = "harness.log"
OUTPUT = "output"


class Batch(Struct):
    suite: str
    cases: list[str]
    repeat: int
    trial: int
    seed: int
    source: int | None = None
    """When scoring again, the unit that generated it; none for an imported run."""

    @property
    def key(self) -> str:
        return f"repeat-{self.repeat}/trial-{self.trial}/{self.suite}/{self.cases[0]}"

    def order(self, spec: Spec) -> Order:
        return Order(self.suite, tuple(self.cases), spec.settings, self.seed)


class Stored(Struct):
    name: str
    """Its path inside the workspace."""
    waits_at: str
    sha256: str


class Output(Struct):
    files: list[Stored] = []
    commands: list[str] = []


def batches_of(runner: Runner, spec: Spec, suite: str, cases: Sequence[str], repeat: int, trial: int) -> list[Batch]:
    size = min(runner.cases_per_unit, ceil(len(cases) * spec.repeats * spec.trials / spec.concurrency))
    seed = spec.seed + (repeat - 1) * spec.trials + trial
    return [Batch(suite, list(cases[at : at + size]), repeat, trial, seed) for at in range(0, len(cases), size)]


def batch_of(unit: Unit) -> Batch:
    return msgspec.convert(unit.payload, Batch)


def output_of(unit: Unit) -> Output:
    return msgspec.convert(unit.result or {}, Output)


def files_in(folder: Path, prefix: str = "") -> list[SourceFile]:
    paths = sorted(path for path in (folder / OUTPUT).rglob("*") if path.is_file() and not path.is_symlink())
    return [SourceFile(path, prefix + path.relative_to(folder).as_posix()) for path in paths]


def store(folder: Path, under: str) -> list[Stored]:
    stored = []
    for file in [*files_in(folder), SourceFile(folder / LOG, LOG)]:
        with file.path.open("rb") as content:
            digest = hashlib.file_digest(content, "sha256").hexdigest()
            stored.append(Stored(file.name, default_storage.save(f"{under}/{uuid4().hex}", File(content)), digest))
    return stored


def fetch(unit: Unit, folder: Path, *, imported: bool = False) -> None:
    """Lays a unit's files out again. Once `imported`, they are among a run's originals."""
    for file in output_of(unit).files:
        if not imported:
            copy_out(file.waits_at, folder / file.name)
        elif file.name != LOG:
            copy_out(Artifact(file.sha256).storage_name, folder / file.name)


def copy_out(stored_as: str, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with default_storage.open(stored_as) as source, target.open("wb") as copy:
        shutil.copyfileobj(source, copy)


def readings_of(files: list[SourceFile]) -> list[Reading]:
    return [reading for reading in completed(recognise(files), {}) if reading.format != export.NAME]


def attempts_in(readings: list[Reading], batch: Batch) -> Iterator[Attempt]:
    """One for each of the batch's cases that the files hold, with the verdicts of every reading."""
    by_case: dict[str, Attempt] = {}
    for reading in readings:
        for attempt in reading.attempts:
            first = by_case.setdefault(attempt.trajectory.case, attempt)
            if first is not attempt and first.identity == attempt.identity:
                first.verdicts += attempt.verdicts
    return (by_case[case] for case in batch.cases if case in by_case)
