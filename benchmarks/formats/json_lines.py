"""Reads a JSON Lines file of any size one line at a time."""

import json
from collections.abc import Callable, Iterator
from typing import Any, TypedDict, TypeVar

import msgspec

from benchmarks.formats.json_stream import CROWDED, DECODER, MAX_NESTING, too_crowded, too_deep
from benchmarks.formats.reading import BadFile, SourceFile
from benchmarks.formats.text_lines import text_lines

T = TypeVar("T")
_decode_strictly = msgspec.json.Decoder().decode


def json_lines(file: SourceFile, shape: type[T], *, progress: bool = True) -> Iterator[T]:
    return (record for _, record in numbered_lines(file, shape, progress=progress))


def numbered_lines(file: SourceFile, shape: type[T], *, progress: bool = True) -> Iterator[tuple[int, T]]:
    """Each record with the number of its line."""
    for number, line in enumerate(text_lines(file, newline="\n", progress=progress), 1):
        if not line.isspace():
            yield number, shaped(file, _decode(file, line, number), shape, f"line {number}")


def skimmed_lines(file: SourceFile, shape: type[T]) -> Iterator[T]:
    """For a first look at a few fields: the others are passed over without being built."""
    wanted = dict.fromkeys((field.encode_name for field in msgspec.structs.fields(shape)), Any)  # type: ignore[arg-type]
    skim = msgspec.json.Decoder(TypedDict("Wanted", wanted, total=False)).decode  # type: ignore[operator]
    for number, line in enumerate(text_lines(file, newline="\n", progress=False), 1):
        if not line.isspace():
            yield shaped(file, _decode(file, line, number, skim), shape, f"line {number}")


def decode_whole(text: str, strictly: Callable[[str], Any] = _decode_strictly) -> Any:
    """Raises what the standard decoder does, and a RecursionError past the limit of nesting."""
    try:
        value = strictly(text)
    except ValueError:  # NaN, a lone surrogate, or the BOM of a file that was appended to another
        value = DECODER.decode(text.removeprefix("\ufeff"))
    if too_deep(value):
        raise RecursionError
    return value


def shaped(file: SourceFile, value: Any, shape: type[T], place: str) -> T:
    try:
        return msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadFile(file, f"has the wrong shape in {place} ({error}).") from error


def _decode(file: SourceFile, line: str, number: int, strictly: Callable[[str], Any] = _decode_strictly) -> Any:
    if too_crowded(line):
        raise BadFile(file, f"{CROWDED} in line {number}.")
    try:
        return decode_whole(line, strictly)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise BadFile(file, f"is cut off or damaged in line {number} ({cause}).") from error
    except RecursionError as error:
        raise BadFile(file, f"is nested more than {MAX_NESTING} levels deep in line {number}.") from error
    except ValueError as error:
        raise BadFile(file, f"has a number too long to read in line {number}.") from error
