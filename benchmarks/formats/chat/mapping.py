"""Where a record keeps each field: under its usual name, or at the path that `--field` gave."""

from collections.abc import Iterable, Mapping
from typing import Any

from harnesslab.errors import Refusal

FIELDS = (
    *("messages", "system", "reply", "tools", "context"),
    *("id", "trial", "category", "model", "verdict", "score", "reason"),
)
_MAX_PARTS = 20


def parse_fields(pairs: Iterable[str]) -> dict[str, str]:
    """From texts such as "messages=request.body.messages"."""
    fields: dict[str, str] = {}
    for pair in pairs:
        name, _, path = map(str.strip, pair.partition("="))
        if name not in FIELDS or not path or path.count(".") >= _MAX_PARTS:
            raise Refusal(f"A field is given as NAME=PATH, where NAME is one of {', '.join(FIELDS)}; not {pair!r}.")
        if fields.setdefault(name, path) != path:
            raise Refusal(f"The field {name!r} is given twice.")
    return fields


def take_fields(record: dict[str, Any], paths: Mapping[str, str]) -> dict[str, Any]:
    """Removes the known fields from the record, which leaves the unknown ones. A null counts as absent."""
    taken = {path: _take(record, path) for path in dict.fromkeys(paths.values())}
    found = {name: taken[path] for name, path in paths.items()}
    found |= {name: record.pop(name) for name in FIELDS if name in record and name not in paths}
    return {name: value for name, value in found.items() if value is not None}


def _take(holder: Any, path: str) -> Any:
    if isinstance(holder, dict) and path in holder:  # a key may itself hold dots
        return holder.pop(path)
    first, _, rest = path.partition(".")
    if isinstance(holder, dict) and rest:
        return _take(holder.get(first), rest)
    if isinstance(holder, list) and first.removeprefix("-").isdecimal() and -len(holder) <= int(first) < len(holder):
        return _take(holder[int(first)], rest) if rest else holder[int(first)]
    return None


def messages_path(record: Any, depth: int = 4) -> str | None:
    """The path of the first list in a record that looks like messages."""
    for key, value in record.items() if isinstance(record, dict) and depth else ():
        if isinstance(value, list) and value and isinstance(value[0], dict) and value[0].keys() & {"role", "from"}:
            return key
        if inner := messages_path(value, depth - 1):
            return f"{key}.{inner}"
    return None
