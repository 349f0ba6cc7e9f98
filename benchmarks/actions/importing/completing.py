"""BFCL's results, scores and dataset may arrive apart. A run is then read again from all its originals."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.storage import default_storage

from benchmarks.actions.importing.bfcl_install import installed_dataset
from benchmarks.actions.importing.joining import Imported
from benchmarks.formats.bfcl.categories import BENCHMARK, category_of, row_id
from benchmarks.formats.bfcl.files import BfclFile, among
from benchmarks.formats.bfcl.pairing import Additions, dataset_among
from benchmarks.formats.bfcl.runs import BfclReading, Part, choose_score, reading_of
from benchmarks.formats.reading import Reading, Recognised, SourceFile
from benchmarks.models import Run, RunFile
from harnesslab.errors import Refusal
from harnesslab.text import storable


def completed(recognised: Recognised, imported: dict[int, Imported]) -> Iterator[Reading]:
    """The readings to import. The caller adds each one's outcome to `imported` before it asks for the next."""
    readings = [reading for reading in recognised.readings if not isinstance(reading, Additions)]
    additions = next((one for one in recognised.readings if isinstance(one, Additions)), Additions(BENCHMARK, []))
    own = [reading for reading in readings if isinstance(reading, BfclReading)]
    installed = installed_dataset(recognised.skipped) if own or additions.scores else []
    for reading in own:
        reading.dataset += installed
    yield from readings

    extended = {pk for pk, one in imported.items() if one.run.format == BENCHMARK and not one.created}
    with ExitStack() as copies:
        stored = _Stored(copies)
        scores: dict[int, list[BfclFile]] = {}
        for score in additions.scores:
            if run := _run_scored_by(score, stored, recognised):
                scores.setdefault(run, []).append(score)
        for pk in sorted(extended | scores.keys() | _runs_covered_by(additions.dataset, recognised)):
            files = scores.get(pk, []) + additions.dataset + stored.files_of(pk)
            reading = reading_of(_parts(files), dataset_among(files) + installed)
            yield reading
            if pk in imported:  # what the run lacked before may no longer be true
                imported[pk].run.notices = [storable(notice) for notice in reading.notices]
                imported[pk].run.save(update_fields=["notices"])


def _parts(files: list[BfclFile]) -> list[Part]:
    results = sorted((file for file in files if file.kind == "result"), key=lambda f: -f.source.path.stat().st_size)
    return [Part(one, [f for f in files if f.kind == "score" and f.subject == one.subject]) for one in results]


def _suites() -> list[tuple[int, str]]:
    imported = Run.objects.filter(format=BENCHMARK, size__gt=0, launch={})  # a launched run is already complete
    return list(imported.values_list("pk", "entries__suite").distinct())


def _runs_covered_by(dataset: list[BfclFile], recognised: Recognised) -> set[int]:
    if not dataset:
        return set()
    subjects = {file.subject for file in dataset}
    general = any(file.kind == "tools" for file in dataset)
    runs = {
        pk
        for pk, suite in _suites()
        if category_of(row_id(f"{suite}_0")) in subjects
        or suite == "format_sensitivity"
        or (general and suite.startswith(("multi_turn", "memory", "web_search")))
    }
    if not runs:
        recognised.skip(dataset[0].source, "is part of BFCL's dataset, and no imported run needs it; add the results.")
    return runs


def _run_scored_by(score: BfclFile, stored: "_Stored", recognised: Recognised) -> int | None:
    outcomes = [
        (pk, choose_score(replace(part, scores=[score])))
        for pk, suite in _suites()
        if suite == score.subject
        for part in _parts(stored.files_of(pk))
        if part.results.subject == suite
    ]
    matching = {pk for pk, chosen in outcomes if not isinstance(chosen, str)}
    if len(matching) == 1:
        return matching.pop()
    fits = "several imported runs" if matching else "none of the results given or imported"
    recognised.skip(score.source, f"is a BFCL score file that matches {fits}; import it with its result file.")
    return None


class _Stored:
    """Runs' originals as local files, the newest first."""

    def __init__(self, copies: ExitStack) -> None:
        self._copies = copies
        self._files: dict[int, list[BfclFile]] = {}

    def files_of(self, run: int) -> list[BfclFile]:
        if run not in self._files:
            kept = RunFile.objects.filter(run=run).select_related("artifact").order_by("-created_at", "pk")
            try:
                self._files[run] = among(SourceFile(self._local(f.artifact.storage_name), f.name) for f in kept)
            except OSError as error:
                raise Refusal(f"A stored original cannot be read ({error.strerror}).") from error
        return self._files[run]

    def _local(self, name: str) -> Path:
        try:
            return Path(default_storage.path(name))
        except NotImplementedError:
            copy = Path(self._copies.enter_context(TemporaryDirectory()), "original")
            with default_storage.open(name) as source, copy.open("wb") as target:
                shutil.copyfileobj(source, target)
            return copy
