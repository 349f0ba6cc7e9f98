"""Calls written as Python, Java or JavaScript. They are split and read, never evaluated.

`ast` would refuse `from=1` and `new ArrayList<>()`, which BFCL's Java and JavaScript cases hold.
"""

import math
import re
from typing import Any

_MAX_DEPTH = 30
_QUOTED = r'''"""(?:[^"\\]++|\\.|"(?!""))*+"""|"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+\''''
_STRING = re.compile(_QUOTED, re.DOTALL)
_TOKEN = re.compile(rf"""{_QUOTED}|[\[\](){{}},:'"]""", re.DOTALL)
_CALL = re.compile(r"([^\W\d][\w.$]*+)\((.*)\)", re.DOTALL)
_KEYWORD = re.compile(r"([\w$]++)\s*+=(?![=>])(.*)", re.DOTALL)
_NUMBER = re.compile(r"[-+]?(?:\d{1,100}|(\d*+\.\d++|\d++\.?)(?:[eE][-+]?\d++)?)", re.ASCII)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|[nrt\\'\"])")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
_CONSTANTS = {"True": True, "False": False, "None": None, "true": True, "false": False, "null": None}


def calls_in(text: str) -> list[tuple[str, dict[str, Any]]] | None:
    """Each call's name and arguments, or None unless the whole text is calls. Unnamed arguments are "#1", "#2"…"""
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1].strip()
    if not _CALL.match(text):
        return None
    calls = []
    for piece in _split(text.removesuffix(";"), ",") or ():
        call = _CALL.fullmatch(piece)
        if not call or (pieces := _split(call[2], ",")) is None:
            return None
        calls.append((call[1], _arguments(pieces)))
    return calls or None


def _split(text: str, separator: str) -> list[str] | None:
    """At each separator outside strings and brackets; None if those are not balanced."""
    pieces = []
    depth = start = 0
    for token in _TOKEN.finditer(text):
        at = token.start()
        mark = text[at]
        if mark in "'\"":
            if token.end() == at + 1:
                return None
        elif mark in "([{":
            depth += 1
        elif mark in ")]}":
            depth -= 1
            if depth < 0:
                return None
        elif mark == separator and not depth:
            pieces.append(text[start:at].strip())
            start = at + 1
    if last := text[start:].strip():
        pieces.append(last)
    return None if depth else pieces


def _arguments(pieces: list[str]) -> dict[str, Any]:
    sources: dict[str, list[str]] = {}
    name = ""
    for number, piece in enumerate(pieces, 1):
        if keyword := _KEYWORD.fullmatch(piece):
            name = keyword[1]
            sources[name] = [keyword[2].strip()]
        elif name:  # the comma of a Java type such as HashMap<String, Object>
            sources[name].append(piece)
        else:
            sources[f"#{number}"] = [piece]
    return {name: value_of(", ".join(parts)) for name, parts in sources.items()}


def value_of(text: str, depth: int = 0) -> Any:
    """A literal's value. Any other expression stays the text that it is."""
    if _STRING.fullmatch(text):
        body = text[3:-3] if text.startswith('"""') else text[1:-1]
        return _ESCAPE.sub(_unescaped, body) if "\\" in body else body
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if number := _NUMBER.fullmatch(text):
        return int(text) if number[1] is None else float(text) if math.isfinite(float(text)) else text
    brackets = text[:1] + text[-1:]
    if brackets not in ("[]", "()", "{}") or depth >= _MAX_DEPTH or (items := _split(text[1:-1], ",")) is None:
        return text
    if brackets == "()" and len(items) == 1 and not text[:-1].rstrip().endswith(","):
        return value_of(items[0], depth + 1)
    if brackets != "{}":
        return [value_of(item, depth + 1) for item in items]
    pairs = [_split(item, ":") or [] for item in items]
    if any(len(pair) != 2 for pair in pairs):
        return text
    return {value_of(key) if _STRING.fullmatch(key) else key: value_of(value, depth + 1) for key, value in pairs}


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _CONTROLS.get(code, code)
