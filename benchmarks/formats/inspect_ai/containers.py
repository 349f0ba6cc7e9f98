"""A log's header and samples, from a zip (.eval) or from one JSON object (.json)."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from benchmarks.formats.archives import Archive
from benchmarks.formats.inspect_ai.shapes import Header, Sample
from benchmarks.formats.json_lines import decode_whole
from benchmarks.formats.json_stream import MAX_RECORD_CHARACTERS, JsonStream, open_json, too_crowded
from benchmarks.formats.reading import BadFile, SourceFile

_HEADERS = ("header.json", "_journal/start.json")  # an unfinished log has only the second
_FIRST_MEMBER = re.compile(
    rb"PK\x03\x04.{26}(?:_journal/|(?:header|summaries|reductions)\.json|samples/[^\0]{1,1000}?_epoch_\d+\.json)",
    re.DOTALL,
)
_NUMBER = re.compile(r"\d+")

T = TypeVar("T")


def is_zipped_log(head: bytes) -> bool:
    return bool(_FIRST_MEMBER.match(head))


class ZippedLog:
    def __init__(self, file: SourceFile) -> None:
        self.file = file
        with Archive(file) as archive:
            name = next((name for name in _HEADERS if name in archive.members), None)
            if name is None:
                raise BadFile(file, "is an Inspect log without its header.")
            self.header = _member(archive, name, Header)
            self.is_empty = not _sample_names(archive)

    def samples(self) -> Iterator[Sample]:
        unreported = self.file.path.stat().st_size
        with Archive(self.file) as archive:
            for name in sorted(_sample_names(archive), key=_by_number):
                yield _member(archive, name, Sample)
                self.file.on_read(archive.members[name].compress_size)
                unreported -= archive.members[name].compress_size
        self.file.on_read(max(unreported, 0))


def _sample_names(archive: Archive) -> list[str]:
    return [name for name in archive.members if name.startswith("samples/") and name.endswith(".json")]


def _by_number(name: str) -> str:
    return _NUMBER.sub(lambda number: number[0].zfill(20), name)


def _member(archive: Archive, name: str, shape: type[T]) -> T:
    data = archive.read(name)
    if len(data) <= MAX_RECORD_CHARACTERS:
        with suppress(ValueError, RecursionError):  # the slower stream reads other encodings, and words the faults
            if not too_crowded(text := data.decode()):
                return msgspec.convert(decode_whole(text), shape)
    stream = JsonStream(archive.file, io.BytesIO(data), progress=False)
    value = stream.value(shape, repr(name[-200:]))
    stream.finish()
    return value


class JsonLog:
    def __init__(self, file: SourceFile) -> None:
        self.file = file
        self.is_empty = True
        parts: dict[str, Any] = {}
        with open_json(file, progress=False) as stream:
            for key in stream.keys():  # noqa: SIM118 - not a dict
                if key in Header.__struct_fields__:
                    parts[key] = stream.value(object, key)
                elif key == "samples" and stream.peek() != "n":
                    for _ in stream.items(dict, "sample"):
                        self.is_empty = False
                        if "eval" in parts and "status" in parts:  # Inspect writes the header first
                            self.header = stream.convert(parts, Header, "its header")
                            return
                else:
                    stream.skip()
            self.header = stream.convert(parts, Header, "its header")

    def samples(self) -> Iterator[Sample]:
        with open_json(self.file) as stream:
            for key in stream.keys():  # noqa: SIM118 - not a dict
                if key == "samples":
                    yield from stream.items(Sample, "sample")
                else:
                    stream.skip()
            stream.finish()
