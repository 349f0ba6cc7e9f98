"""A backup is a zip of zstd streams, one for each table and each original, and a manifest with their SHA-256."""

import hashlib
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Annotated

import msgspec
import zstandard

from harnesslab.errors import Refusal

FORMAT = 1
CHUNK = 1 << 20
_MANIFEST = "manifest.json"
_LARGEST_MANIFEST = 256 << 20
_UNREADABLE = (
    *(zipfile.BadZipFile, zlib.error, zstandard.ZstdError, msgspec.MsgspecError),
    *(KeyError, EOFError, OSError, ValueError, RuntimeError),
)


class Content(msgspec.Struct, frozen=True):
    sha256: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{64}\Z")]
    size: int


class Table(msgspec.Struct):
    columns: list[str]
    last_ids: dict[str, int]
    content: Content


class Versioned(msgspec.Struct):
    format: int


class Manifest(Versioned):
    created_at: datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    originals: list[Content] | None
    """None in a backup of the database alone."""


def table_member(name: str) -> str:
    return f"tables/{name}.zst"


def original_member(original: Content) -> str:
    return f"originals/{original.sha256}.zst"


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._compressor = zstandard.ZstdCompressor(level=3)

    def add(self, name: str, chunks: Iterable[bytes | memoryview]) -> Content:
        digest, size = hashlib.sha256(), 0
        with self._archive.open(name, "w", force_zip64=True) as member, self._compressor.stream_writer(member) as out:
            for chunk in chunks:
                digest.update(chunk)
                size += len(chunk)
                out.write(chunk)
        return Content(digest.hexdigest(), size)

    def finish(self, manifest: Manifest) -> None:
        self._archive.writestr(_MANIFEST, msgspec.json.encode(manifest), zipfile.ZIP_DEFLATED)


@contextmanager
def writing(target: Path) -> Iterator[Writer]:
    """The file appears, for its owner alone, only once it is whole and on disk."""
    with tempfile.TemporaryDirectory(prefix=".backup-", dir=target.parent) as folder:
        draft = Path(folder, "partial")
        draft.touch(mode=0o600)
        with draft.open("wb") as stream:
            with zipfile.ZipFile(stream, "w") as archive:
                yield Writer(archive)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    descriptor = os.open(target.parent, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def damaged(source: Path, cause: str) -> Refusal:
    return Refusal(f"{source} is damaged, cut short or not a backup ({cause}); nothing was restored.")


class Reader:
    """Members are looked up by what the manifest lists. The zip's own names are never followed."""

    def __init__(self, source: Path, stream: IO[bytes]) -> None:
        self.source = source
        with self._reading("its list of contents"):
            self._archive = zipfile.ZipFile(stream)
            with self._archive.open(_MANIFEST) as member:
                text = member.read(_LARGEST_MANIFEST)
            if msgspec.json.decode(text, type=Versioned).format > FORMAT:
                raise Refusal(f"{source} was written by a newer release of Harness Lab; install that release.")
            self.manifest = msgspec.json.decode(text, type=Manifest)

    def check(self) -> None:
        members = {table_member(name): table.content for name, table in self.manifest.tables.items()}
        members |= {original_member(original): original for original in self.manifest.originals or ()}
        for name, content in members.items():
            for _ in self.chunks(name, content):
                pass

    def chunks(self, name: str, content: Content) -> Iterator[bytes]:
        digest, size = hashlib.sha256(), 0
        with self._reading(repr(name)), self._archive.open(name) as member:
            stream = zstandard.ZstdDecompressor().stream_reader(member)
            while size <= content.size and (chunk := stream.read(CHUNK)):
                digest.update(chunk)
                size += len(chunk)
                yield chunk
        if Content(digest.hexdigest(), size) != content:
            raise damaged(self.source, f"{name!r} does not match its checksum")

    @contextmanager
    def _reading(self, what: str) -> Iterator[None]:
        try:
            yield
        except _UNREADABLE as error:
            raise damaged(self.source, f"{what} cannot be read") from error
