"""Keeps the originals, on a second thread while the first one parses them."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Self

from django.core.files import File
from django.core.files.storage import default_storage

from benchmarks.formats.reading import BadFile, SourceFile
from benchmarks.models import Artifact


class _LargeChunks(File):
    """After each chunk this thread waits for the GIL, which the parser holds."""

    DEFAULT_CHUNK_SIZE = 4 << 20


def _stamp(path: Path) -> tuple[int, int]:
    status: os.stat_result = path.stat()
    return status.st_size, status.st_mtime_ns


class Originals:
    """Use under the import lock. Leaving on an error removes the files that it wrote."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(1)
        # A stored file without a row may be the half-written remains of a crash, so only rows are trusted.
        self._known = set(Artifact.objects.values_list("pk", flat=True))
        self._written: dict[str, Artifact] = {}
        self._pending: dict[Path, tuple[tuple[int, int], Future[Artifact]]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)
        used = set() if failure else set(Artifact.objects.filter(pk__in=self._written).values_list("pk", flat=True))
        for sha256 in self._written.keys() - used:
            default_storage.delete(self._written[sha256].storage_name)

    def start(self, files: Sequence[SourceFile]) -> None:
        for file in files:
            if file.path not in self._pending:
                self._pending[file.path] = _stamp(file.path), self._pool.submit(self._keep, file.path)

    def finish(self, files: Sequence[SourceFile]) -> list[tuple[SourceFile, Artifact]]:
        self.start(files)
        kept = []
        for file in files:
            stamp, future = self._pending[file.path]
            try:
                kept.append((file, future.result()))
            except OSError as error:
                raise BadFile(file, f"its original could not be stored ({error.strerror}).") from error
            if stamp != _stamp(file.path):
                raise BadFile(file, "it changed while it was being read; import it again, or import a copy.")
        Artifact.objects.bulk_create([artifact for _, artifact in kept], ignore_conflicts=True)
        return kept

    def _keep(self, path: Path) -> Artifact:
        with path.open("rb") as source:
            digest = hashlib.sha256()
            for chunk in _LargeChunks(source).chunks():
                digest.update(chunk)
            artifact = Artifact(sha256=digest.hexdigest(), size=source.tell())
            if artifact.pk not in self._known:
                self._known.add(artifact.pk)
                self._written[artifact.pk] = artifact
                default_storage.delete(artifact.storage_name)
                default_storage.save(artifact.storage_name, _LargeChunks(source))
        return artifact
