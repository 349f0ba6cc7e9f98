"""Decoded values: dicts, lists, strings, booleans, None and `Verbatim`."""

from json.encoder import encode_basestring
from typing import Any

MAX_DEPTH = 64
"""Anything nested deeper is shown as the text it came as."""
CUT = "…"
"""Ends the value at which a result was cut off."""


class Unreadable(ValueError):
    """The text is not what this decoder reads."""


class Verbatim(str):
    """Shown without quotes: a number as it was written, or a Python object that JSON has no word for."""

    __slots__ = ()


class RepeatedKey(str):
    """A key that its object already has. It equals only itself, so the dict keeps both values."""

    __slots__ = ()
    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other


def keeping_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        members = {}
        for key, value in pairs:
            members[RepeatedKey(key) if key in members else key] = value
    return members


def indented(value: Any, margin: str = "") -> str:
    """The value laid out like JSON, two spaces to a level."""
    inner = margin + "  "
    if isinstance(value, str):
        return value if isinstance(value, Verbatim) else encode_basestring(value)
    if isinstance(value, dict):
        lines = [f"{inner}{encode_basestring(key)}: {indented(item, inner)}" for key, item in value.items()]
        opening, closing = "{", "}"
    elif isinstance(value, list):
        lines = [inner + indented(item, inner) for item in value]
        opening, closing = "[", "]"
    else:
        return "null" if value is None else str(value).lower()
    return opening + "\n" + ",\n".join(lines) + "\n" + margin + closing if lines else opening + closing
