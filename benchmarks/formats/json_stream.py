"""Reads a JSON file of any size one record at a time."""

import codecs
import gc
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, TypeVar

import msgspec

from benchmarks.formats.reading import BadFile, SourceFile

MAX_RECORD_CHARACTERS = 64_000_000
MAX_NESTING = 200
MAX_BRACKETS = 2_000_000
"""In one record. An empty list takes twenty times its text in memory, so length alone is no bound."""
CROWDED = f"is over the limit of {MAX_BRACKETS:,} opening brackets"
CHUNK_BYTES = 1 << 19

# The standard decoder, unlike the faster ones, accepts the NaN and lone surrogates that Python harnesses write.
DECODER = json.JSONDecoder(strict=False)

_SPACE = re.compile(r"[ \t\r\n]*")
_LONGEST_TOKEN = 16
"""A value or a fault this near the buffer's end may only be a token that the buffer splits."""

T = TypeVar("T")


@contextmanager
def open_json(file: SourceFile, *, progress: bool = True) -> Iterator["JsonStream"]:
    try:
        with file.path.open("rb") as source:
            yield JsonStream(file, source, progress)
    except OSError as error:
        raise BadFile(file, f"cannot be read ({error.strerror}).") from error


def records(file: SourceFile, shape: type[T]) -> Iterator[T]:
    """The records of a file that is one JSON list."""
    with open_json(file) as stream:
        yield from stream.items(shape, "record")
        stream.finish()


class JsonStream:
    """A cursor over a file. Every fault becomes a `BadFile` that says where it is."""

    def __init__(self, file: SourceFile, source: BinaryIO, progress: bool) -> None:
        self._file = file
        self._source = source
        self._progress = progress
        self._decoder = codecs.getincrementaldecoder(json.detect_encoding(source.read(4)))("surrogatepass")
        source.seek(0)
        self._text = ""
        self._position = 0
        self._at_end = False
        self._lookahead = 0
        self._place = "its start"

    def value(self, shape: type[T], place: str) -> T:
        self._place = place
        return self.convert(self._decode(), shape, place)

    def convert(self, value: Any, shape: type[T], place: str) -> T:
        try:
            return msgspec.convert(value, shape)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise self._fault(f"has the wrong shape in {place} ({error})") from error

    def items(self, shape: type[T], noun: str) -> Iterator[T]:
        """The items of the list at the cursor. Messages call them `noun` 1, `noun` 2 and so on."""
        for number in self._members("[", "]"):
            place = f"{noun} {number}"
            yield self.value(shape, place)
            self._place = f"what follows {place}"

    def keys(self) -> Iterator[str]:
        """The keys of the object at the cursor. The caller reads or skips each key's value."""
        for _ in self._members("{", "}"):
            key = self.value(str, self._place)
            self._place = json.dumps(key[:40])
            self._expect(":")
            yield key

    def skip(self) -> None:
        if self.peek() == "[":
            for _ in self._members("[", "]"):
                self._decode()
        else:
            self._decode()

    def finish(self) -> None:
        if self.peek():
            raise self._fault("has more text after the end of its JSON")

    def peek(self) -> str:
        """The next character that is not white space, or "" at the end of the file."""
        while True:
            self._position = _SPACE.match(self._text, self._position).end()  # type: ignore[union-attr]
            if self._position < len(self._text) or self._at_end:
                return self._text[self._position : self._position + 1]
            self._read(CHUNK_BYTES)

    def _members(self, opener: str, closer: str) -> Iterator[int]:
        self._expect(opener)
        if self.peek() == closer:
            self._expect(closer)
            return
        number = 1
        yield number
        while self._expect("," + closer) == ",":
            number += 1
            if self.peek() == closer:
                raise self._fault(f"is damaged in {self._place} (a comma with nothing after it)")
            yield number

    def _expect(self, marks: str) -> str:
        mark = self.peek()
        if not mark:
            raise self._cut_off()
        if mark not in marks:
            raise self._fault(f"is damaged in {self._place} (expected {' or '.join(map(repr, marks))}, found {mark!r})")
        self._position += 1
        return mark

    def _decode(self) -> Any:
        self.peek()
        if len(self._text) - self._position < self._lookahead and not self._at_end:
            self._read(CHUNK_BYTES)  # cheaper than decoding half a record twice
        while (decoded := self._try_decode()) is None:
            held = len(self._text) - self._position
            self._check_size(held - _LONGEST_TOKEN)
            self._read(max(CHUNK_BYTES, min(held, MAX_RECORD_CHARACTERS - held)))
        value, end = decoded
        self._check_size(end - self._position)
        if too_deep(value):
            raise self._nested_too_deep()
        self._lookahead = min(max(self._lookahead, end - self._position), CHUNK_BYTES // 4)
        self._position = end
        return value

    def _try_decode(self) -> tuple[Any, int] | None:
        """The value at the cursor and where it ends, or None if more text is needed."""
        edge = len(self._text) - _LONGEST_TOKEN
        try:
            value, end = DECODER.raw_decode(self._text, self._position)
        except json.JSONDecodeError as error:
            if error.pos < edge and not error.msg.startswith("Unterminated string"):
                raise self._fault(f"is damaged in {self._place} ({error.msg.removesuffix(' at')})") from error
            if self._at_end:
                raise self._cut_off() from error
            return None
        except RecursionError as error:
            raise self._nested_too_deep() from error
        except ValueError as error:
            raise self._fault(f"has a number too long to read in {self._place}") from error
        return (value, end) if end < edge or self._at_end else None

    def _read(self, size: int) -> None:
        data = self._source.read(size)
        self._at_end = not data
        try:
            # A character split by the end of the file is left out, so that the fault reported is the cut.
            self._text = self._text[self._position :] + self._decoder.decode(data)
        except UnicodeDecodeError as error:
            offset = self._source.tell() - len(error.object) + error.start
            raise self._fault(f"is not valid {error.encoding.upper()} at byte {offset:,}") from error
        self._position = 0
        if self._progress and data:
            self._file.on_read(len(data))

    def _check_size(self, characters: int) -> None:
        if characters > MAX_RECORD_CHARACTERS:
            raise self._fault(f"is over the limit of {MAX_RECORD_CHARACTERS:,} characters in {self._place}")
        if characters > MAX_BRACKETS and too_crowded(self._text[self._position : self._position + characters]):
            raise self._fault(f"{CROWDED} in {self._place}")

    def _cut_off(self) -> BadFile:
        return self._fault(f"is cut off in {self._place}")

    def _nested_too_deep(self) -> BadFile:
        return self._fault(f"is nested more than {MAX_NESTING} levels deep in {self._place}")

    def _fault(self, cause: str) -> BadFile:
        return BadFile(self._file, f"{cause}.")


def too_crowded(text: str, limit: int = MAX_BRACKETS) -> bool:
    return len(text) > limit and text.count("[") + text.count("{") > limit


def too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        level = gc.get_referents(*level)  # the members of every list and dict in one call
        if not level:
            return False
    return True
