"""The context as a flat list of values, each with the words of its field's name."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from benchmarks.cargo.reading import mentions_in, stems

_ID_FIELD = re.compile(r"(?:^|[_ -])(?:id|number|no|ref|reference|code|last_?(?:4|four)|ending|zip)$|[a-z]Id$", re.I)
_EMPTY_WORDS = frozenset(stems("date time amount id number usd eur gbp value current"))


class Fact(NamedTuple):
    field: str
    kind: str
    """id, number, date, time or text."""
    value: str
    written: str
    words: frozenset[str]
    whole: bool = True
    """The field holds this value alone, rather than prose around it."""


def facts_in(context: dict[str, Any]) -> list[Fact]:
    return list(_facts(context, "", ""))


def _facts(value: Any, path: str, name: str) -> Iterator[Fact]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _facts(inner, f"{path}.{key}" if path else str(key), str(key))
    elif isinstance(value, list):
        for number, inner in enumerate(value):
            yield from _facts(inner, f"{path}.{number}", name)
    elif value is not None:
        written = str(value)
        words = frozenset(stems(name)) - _EMPTY_WORDS or frozenset(stems(path)) - _EMPTY_WORDS
        found = mentions_in(written)
        whole = len(written) - sum(one.end - one.start for one in found) <= 8
        for one in found:
            kind = "id" if one.kind == "number" and not one.unit and _ID_FIELD.search(name) else one.kind
            yield Fact(path, kind, one.value, written, words, whole)
            if one.also:
                yield Fact(path, kind, one.also, written, words, whole)
            if one.kind == "number" and name.lower().endswith("cents"):
                yield Fact(path, kind, f"{float(one.value) / 100:.2f}", written, words, whole)
        if not (found and whole):
            yield Fact(path, "text", written.lower().replace("_", " "), written, words)
