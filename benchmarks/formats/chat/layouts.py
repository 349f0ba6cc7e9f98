"""The ways a file holds its conversations: a line each, a list, one object, or the messages alone."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from benchmarks.formats.chat.mapping import messages_path
from benchmarks.formats.head import Head, read_head
from benchmarks.formats.json_lines import numbered_lines
from benchmarks.formats.json_stream import DECODER, open_json
from benchmarks.formats.reading import SourceFile

_Placed = Iterator[tuple[str, Any]]


def layout_of(head: Head) -> str | None:
    keys = head.object_keys | head.record_keys
    path = head.options.fields.get("messages", "messages")
    if path in keys or path.partition(".")[0] in keys:
        return "list" if head.record_keys else "records"
    if {"role", "content"} <= keys and "messages" not in head.options.fields:
        return "records" if head.record_keys else "messages"
    return None


def field_hint(head: Head) -> str | None:
    """For a file that no format claims."""
    with suppress(ValueError, RecursionError):
        if head.object_keys or head.record_keys:
            record, _ = DECODER.raw_decode(head.text, head.text.index("{"))
            if path := messages_path(record):
                return f"is not in a known format; if it is a chat log, add --field messages={path[:200]}"
    return None


def conversations(file: SourceFile, layout: str) -> _Placed:
    """Each record, with its place in the file."""
    if layout == "list":
        yield from _streamed(file, listed=True)
    elif layout == "messages":
        yield "its one conversation", [message for _, message in _values(file)]
    else:
        yield from _values(file)


def _values(file: SourceFile) -> _Placed:
    if _is_laid_out(read_head(file).text):
        return _streamed(file, listed=False)
    return ((f"line {number}", value) for number, value in numbered_lines(file, object))


def _is_laid_out(text: str) -> bool:
    """Whether the first value goes on past its first line."""
    line, newline, _ = text.lstrip().partition("\n")
    try:
        DECODER.decode(line)
    except (ValueError, RecursionError):
        return bool(newline)
    return False


def _streamed(file: SourceFile, *, listed: bool) -> _Placed:
    with open_json(file) as stream:
        if listed:
            yield from ((f"record {n}", value) for n, value in enumerate(stream.items(object, "record"), 1))
            stream.finish()
        number = 0
        while stream.peek():
            number += 1
            yield f"record {number}", stream.value(object, f"record {number}")
