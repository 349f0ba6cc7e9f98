"""The calls in one reply of a model, in whichever form its handler wrote them."""

import re
from typing import Any, NamedTuple
from xml.etree import ElementTree

from benchmarks.formats.bfcl.call_text import calls_in, value_of
from benchmarks.formats.json_stream import DECODER
from benchmarks.formats.messages import as_text, json_text

_OPENING = re.compile(r"(?:```\w*+|`|<tool_call>|<TOOLCALL>|<\|python_tag\|>|\s)*+")
_CLOSINGS = ("</tool_call>", "</TOOLCALL>")
_BETWEEN_JSON = re.compile(r"(?:</?tool_call>|[\s;,])*+")


class Call(NamedTuple):
    name: str
    arguments: str


def calls_of(reply: Any) -> list[Call]:
    """Empty where the model only talked, or wrote something that cannot be read as calls."""
    if isinstance(reply, str):
        return _in_text(reply)
    items = reply if isinstance(reply, list) else [reply]
    return _all_or_none([_named(item) or _keyed(item) for item in items])


def _all_or_none(calls: list[Call | None]) -> list[Call]:
    return [call for call in calls if call] if all(calls) else []


def _keyed(item: Any) -> Call | None:
    if isinstance(item, dict) and len(item) == 1:
        ((name, arguments),) = item.items()
        return Call(name, as_text(arguments))
    return None


def _named(item: Any) -> Call | None:
    if isinstance(item, dict):
        name = item.get("name", item.get("function"))
        arguments = item.get("arguments", item.get("parameters"))
        if name and isinstance(name, str) and arguments is not None:
            return Call(name, as_text(arguments))
    return None


def _in_text(reply: str) -> list[Call]:
    text = reply[_OPENING.match(reply).end() :].rstrip("` \r\n")  # type: ignore[union-attr]
    for closing in _CLOSINGS:
        text = text.removesuffix(closing).rstrip()
    try:
        if text.startswith("<functions>"):
            return _in_xml(text)
        if text.lstrip("[ \r\n").startswith("{"):
            return _in_json(text)
    except (ValueError, RecursionError, ElementTree.ParseError):
        return []
    return [Call(name, json_text(arguments)) for name, arguments in calls_in(text) or ()]


def _in_json(text: str) -> list[Call]:
    items = []
    position = 0
    while position < len(text):
        value, position = DECODER.raw_decode(text, position)
        items += value if isinstance(value, list) else [value]
        position = _BETWEEN_JSON.match(text, position).end()  # type: ignore[union-attr]
    return _all_or_none([_named(item) for item in items])


def _in_xml(text: str) -> list[Call]:
    calls = []
    # The text starts with its root element, so it cannot declare entities.
    for function in ElementTree.fromstring(text).findall("function"):
        arguments = {}
        for parameter in function.iter("param"):
            source = parameter.get("value", (parameter.text or "").strip())
            is_text = parameter.get("type", "string") == "string"
            arguments[parameter.get("name", "")] = source if is_text else value_of(source)
        calls.append(Call(function.get("name", ""), json_text(arguments)))
    return calls
