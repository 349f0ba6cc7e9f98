"""The start of a file, from which its format is told."""

import json
import re
from dataclasses import dataclass, field

from benchmarks.formats.json_stream import DECODER
from benchmarks.formats.reading import ReadOptions, SourceFile

HEAD_BYTES = 256 * 1024
_OPENING = re.compile(r"\s*+(\[\s*+)?\{")
_KEY = re.compile(r'\s*+,?\s*+"((?:[^"\\]++|\\.)*+)"\s*+:\s*+')
_CLOSING = re.compile(r"\s*+\}")


@dataclass(frozen=True)
class Head:
    data: bytes
    text: str
    object_keys: frozenset[str] = frozenset()
    """If the file starts with a JSON object, its keys as far as the head goes."""
    record_keys: frozenset[str] = frozenset()
    """If the file is a JSON list of objects, the same for the first of them."""
    broken: bool = False
    """That object is not sound JSON, although the head is the whole file."""
    options: ReadOptions = field(default_factory=ReadOptions)


def read_head(file: SourceFile) -> Head:
    with file.path.open("rb") as stream:
        data = stream.read(HEAD_BYTES)
    text = data.decode(json.detect_encoding(data), "replace")
    opening = _OPENING.match(text)
    if not opening:
        return Head(data, text)
    keys, closed = _keys(text, opening.end())
    broken = not closed and len(data) < HEAD_BYTES
    if opening[1]:
        return Head(data, text, record_keys=keys, broken=broken)
    return Head(data, text, object_keys=keys, broken=broken)


def _keys(text: str, position: int) -> tuple[frozenset[str], bool]:
    keys = set()
    while key := _KEY.match(text, position):
        keys.add(key[1])
        try:
            _, position = DECODER.raw_decode(text, key.end())
        except (ValueError, RecursionError):
            break
    return frozenset(keys), bool(_CLOSING.match(text, position))
