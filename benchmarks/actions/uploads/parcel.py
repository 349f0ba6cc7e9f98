"""An upload on its way to a worker, which may be on another host: all its bytes in one stored file, and a listing."""

import io
import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple

from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage

from benchmarks.formats.reading import SourceFile
from harnesslab.errors import Refusal
from harnesslab.uploading import scratch_folder

FOLDER = "uploads"
_CHUNK = 1 << 20


class Part(NamedTuple):
    """One uploaded file: `size` bytes of `source`, from `start` on."""

    name: str
    source: IO[bytes] | File
    start: int
    size: int


@dataclass(frozen=True)
class Parcel:
    token: str

    @property
    def scratch(self) -> Path:
        return scratch_folder() / self.token

    def store(self, parts: Sequence[Part]) -> None:
        default_storage.save(self._stored("bytes"), File(io.BufferedReader(_Joined(parts))))
        listing = json.dumps([(part.name, part.size) for part in parts])
        default_storage.save(self._stored("listing"), ContentFile(listing.encode()))

    def fetch(self, folder: Path, check: Callable[[], None]) -> list[SourceFile]:
        """Files are numbered on disk: their names are only text."""
        with default_storage.open(self._stored("listing")) as stored:
            listing = json.load(stored)
        files = []
        with default_storage.open(self._stored("bytes")) as source:
            for number, (name, size) in enumerate(listing):
                files.append(SourceFile(folder / str(number), name, named="/" not in name))
                with files[-1].path.open("wb") as target:
                    for chunk in _next_bytes(source, size):
                        check()
                        target.write(chunk)
        return files

    def remove(self) -> None:
        for piece in ("bytes", "listing"):
            default_storage.delete(self._stored(piece))
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _stored(self, piece: str) -> str:
        return f"{FOLDER}/{self.token}.{piece}"


def stored_parcels() -> Iterator[tuple[Parcel, Any]]:
    """Each, with when it was written."""
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(FOLDER)[1]:
            with suppress(FileNotFoundError):
                yield Parcel(name.partition(".")[0]), default_storage.get_modified_time(f"{FOLDER}/{name}")


def _next_bytes(source: IO[bytes] | File, size: int) -> Iterator[bytes]:
    while size:
        if not (chunk := source.read(min(size, _CHUNK))):
            raise Refusal("The upload was cut off; send it again.")
        size -= len(chunk)
        yield chunk


class _Joined(io.RawIOBase):
    def __init__(self, parts: Sequence[Part]) -> None:
        self._chunks = self._all(parts)
        self._rest = memoryview(b"")

    @staticmethod
    def _all(parts: Sequence[Part]) -> Iterator[bytes]:
        for part in parts:
            part.source.seek(part.start)
            yield from _next_bytes(part.source, part.size)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        count = min(len(buffer), len(self._rest))
        buffer[:count], self._rest = self._rest[:count], self._rest[count:]
        return count
