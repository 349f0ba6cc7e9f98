"""A zip's members as streams, within stated limits. A member's name is only ever text."""

import copy
import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, Self

import zstandard

from benchmarks.formats.reading import BadFile, SourceFile

MAX_MEMBERS = 200_000
MAX_MEMBER_BYTES = 20 * 10**9
MAX_READ_BYTES = 256 * 10**6
"""For a member that is read into memory whole."""
MAX_EXPANSION = 200
FREE_BYTES = 10**9
"""Any archive may unpack to this much, however small it is."""
MAX_TOTAL_BYTES = 100 * 10**9

_MAX_DIRECTORY_BYTES = 48 * 10**6
_ZSTD = 93
_ENCRYPTED = 0x1
_FAULTS = (
    *(zipfile.BadZipFile, zlib.error, zstandard.ZstdError, struct.error),
    *(EOFError, OSError, ValueError, OverflowError, NotImplementedError),
)


def is_zip(head: bytes) -> bool:
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


class Archive:
    """`with Archive(file) as archive`. The sizes that it declares are checked at once, and no member may outgrow its
    own, so the limits hold for the bytes produced. Every fault is a `BadFile`."""

    def __init__(self, file: SourceFile) -> None:
        self.file = file
        with ExitStack() as stack, _refusing(file, "is a zip that is cut off or damaged."):
            self._zip = zipfile.ZipFile(stack.enter_context(_ShortReads(file)))
            self.members = {info.filename: info for info in self._zip.infolist() if not info.filename.endswith("/")}
            """Files by name, in the archive's order. Of two with one name the later counts, as in other readers."""
            self._check_limits()
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def open(self, name: str) -> IO[bytes]:
        """Reports no progress: pass `members[name].compress_size` to `file.on_read` for that."""
        info = self._member(name)
        if info.flag_bits & _ENCRYPTED:
            raise BadFile(self.file, "is protected by a password; unpack it first.")
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, _ZSTD):
            raise BadFile(self.file, "is compressed with neither deflate nor zstd; unpack it first.")
        with _refusing(self.file, _damaged(info)):
            return io.BufferedReader(_Checked(self.file, info, self._unpacking(info)))

    def read(self, name: str, limit: int = MAX_READ_BYTES) -> bytes:
        size = self._member(name).file_size
        if size > limit:
            raise BadFile(self.file, f"its member {_quoted(name)} is larger than {limit // 10**6:,} MB.")
        with self.open(name) as stream:
            return stream.read(size + 1)

    def _member(self, name: str) -> zipfile.ZipInfo:
        if name not in self.members:
            raise BadFile(self.file, f"has no member {_quoted(name)}.")
        return self.members[name]

    def _unpacking(self, info: zipfile.ZipInfo) -> IO[bytes]:
        if info.compress_type != _ZSTD:
            return self._zip.open(info)
        # zipfile knows zstd only from Python 3.14, so it is asked for the packed bytes.
        packed = copy.copy(info)
        packed.compress_type, packed.file_size = zipfile.ZIP_STORED, info.compress_size
        del packed.CRC
        return zstandard.ZstdDecompressor().stream_reader(self._zip.open(packed), read_across_frames=True)

    def _check_limits(self) -> None:
        if len(self._zip.infolist()) > MAX_MEMBERS:
            raise BadFile(self.file, f"holds more than {MAX_MEMBERS:,} members.")
        sizes = [info.file_size for info in self.members.values()]
        if max(sizes, default=0) > MAX_MEMBER_BYTES:
            raise BadFile(self.file, f"holds a member larger than {MAX_MEMBER_BYTES // 10**9} GB.")
        if sum(sizes) > MAX_TOTAL_BYTES:
            raise BadFile(self.file, f"unpacks to more than {MAX_TOTAL_BYTES // 10**9} GB.")
        if sum(sizes) > max(FREE_BYTES, MAX_EXPANSION * self.file.path.stat().st_size):
            raise BadFile(self.file, f"unpacks to more than {MAX_EXPANSION} times its size.")


class _ShortReads(io.BufferedReader):
    """zipfile takes the list of members in one read, and builds all of it before it can be counted."""

    def __init__(self, file: SourceFile) -> None:
        super().__init__(io.FileIO(file.path))
        self._file = file

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _MAX_DIRECTORY_BYTES:
            raise BadFile(self._file, f"its list of members is larger than {_MAX_DIRECTORY_BYTES // 10**6} MB.")
        return super().read(size)


class _Checked(io.RawIOBase):
    """Holds a member to its declared size and checksum."""

    def __init__(self, file: SourceFile, info: zipfile.ZipInfo, source: IO[bytes]) -> None:
        self._file, self._info, self._source = file, info, source
        self._size = self._checksum = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _refusing(self._file, _damaged(self._info)):
            data = self._source.read(min(len(buffer), 1 << 20))
        self._size += len(data)
        self._checksum = zlib.crc32(data, self._checksum)
        whole = (self._size, self._checksum) == (self._info.file_size, self._info.CRC)
        if not whole and (not data or self._size >= self._info.file_size):
            raise BadFile(self._file, _damaged(self._info))
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._source.close()
        super().close()


@contextmanager
def _refusing(file: SourceFile, cause: str) -> Iterator[None]:
    try:
        yield
    except _FAULTS as error:
        raise BadFile(file, cause) from error


def _damaged(info: zipfile.ZipInfo) -> str:
    return f"its member {_quoted(info.filename)} is cut off or damaged."


def _quoted(name: str) -> str:
    return repr(name[-200:])
