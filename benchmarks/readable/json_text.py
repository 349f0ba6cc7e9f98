"""JSON, whole or cut off, with numbers and repeated keys as written."""

import json
import re
from typing import Any

from benchmarks.readable.values import CUT, Unreadable, Verbatim, keeping_repeats

_DECODER = json.JSONDecoder(
    parse_int=Verbatim, parse_float=Verbatim, parse_constant=Verbatim, object_pairs_hook=keeping_repeats, strict=False
)
_NEXT_BRACKET = re.compile(r'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.)*+")*+([\[\]{}]|\Z)', re.DOTALL)
_PART_OF_WORD = re.compile(r"-?\d*\.?\d*(?:(?<=\d)[eE][-+]?\d*)?|t|tru?e?|fa?l?s?e?|nu?l?l?")
_WORD_CHARACTERS = "0123456789+-.Eaeflnrstu"
_PART_OF_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{0,4})?\Z")


def decode_json(text: str) -> tuple[Any, bool]:
    """The value, and whether the text stopped before its end."""
    try:
        try:
            return _DECODER.decode(text), False
        except json.JSONDecodeError as error:
            return _DECODER.decode(_completed(text, error)), True
    except (ValueError, RecursionError) as error:
        raise Unreadable from error


def _completed(text: str, error: json.JSONDecodeError) -> str:
    """Close what a cut left open. Any other fault survives, for the decoder to refuse."""
    if error.msg.startswith("Invalid \\u") and (escape := _PART_OF_ESCAPE.search(text, max(0, len(text) - 6))):
        return _ending_in_string(text[: escape.start()])
    if error.msg.startswith("Unterminated string"):
        dangling = (len(text) - len(text.rstrip("\\"))) % 2
        return _closed(text[: error.pos], text[error.pos : len(text) - dangling] + CUT + '"')
    text = text.rstrip()
    head = text.rstrip(_WORD_CHARACTERS)
    word = text[len(head) :]
    if error.pos < len(head) or '"' not in head or len(word) > 400 or not _PART_OF_WORD.fullmatch(word):
        raise Unreadable
    return _closed(head, f'"{word}{CUT}"')


def _ending_in_string(text: str) -> str:
    try:
        _DECODER.decode(text + " ")  # the decoder refuses even a whole escape that is last
    except json.JSONDecodeError as error:
        if error.msg.startswith("Unterminated string"):
            return _completed(text, error)
    raise Unreadable


def _closed(head: str, last: str) -> str:
    """`head` is sound JSON that stops between two tokens, and `last` the string that stands for the rest."""
    closers: list[str] = []
    for bracket in _NEXT_BRACKET.findall(head):
        if bracket in ("[", "{"):
            closers.append("]" if bracket == "[" else "}")
        elif bracket and closers:
            closers.pop()
    if not closers:
        raise Unreadable
    head = head.rstrip()
    closing = "".join(reversed(closers))
    if head[-1] not in "[{,:":
        if closers[-1] == "}" and head[-1] == '"' and _ends_in_key(head + closing):
            return f"{head}:{last}{closing}"
        head += ","
    if closers[-1] == "}" and head[-1] != ":":
        last += f':"{CUT}"'
    return head + last + closing


def _ends_in_key(closed: str) -> bool:
    try:
        _DECODER.decode(closed)
    except json.JSONDecodeError:
        return True
    return False
