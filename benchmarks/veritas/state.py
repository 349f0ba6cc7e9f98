"""Dotted paths into the sandbox's state, and what changed between two states."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import msgspec

from benchmarks.diagnostics.state_diff import ABSENT

State = dict[str, Any]


class Change(NamedTuple):
    keys: tuple[str, ...]
    before: Any
    after: Any

    @property
    def path(self) -> str:
        return ".".join(self.keys)

    def under(self, pattern: str) -> bool:
        """`a.b` covers that value and all in it, `*` stands for any text, and `a.+` covers only what is new in `a`."""
        if pattern.endswith(".+"):
            return self.before is ABSENT and _fits(".".join(self.keys[:-1]), pattern[:-2])
        return any(_fits(".".join(self.keys[:end]), pattern) for end in range(1, len(self.keys) + 1))

    def as_json(self) -> dict[str, Any]:
        sides = {"before": self.before, "after": self.after}
        return {"path": self.path} | {side: value for side, value in sides.items() if value is not ABSENT}


def copied(value: Any) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def changes(before: Any, after: Any, keys: tuple[str, ...] = ()) -> Iterator[Change]:
    """Unlike a diff by position, an item that joins or leaves a list is one change, wherever it stands."""
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from changes(before.get(key, ABSENT), after.get(key, ABSENT), (*keys, key))
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for index, pair in enumerate(zip(before, after, strict=True)):
            yield from changes(*pair, (*keys, str(index)))
    elif isinstance(before, list) and isinstance(after, list):
        yield from (Change((*keys, str(before.index(item))), item, ABSENT) for item in added(after, before))
        yield from (Change((*keys, str(after.index(item))), ABSENT, item) for item in added(before, after))
    else:
        yield Change(keys, before, after)


def added(before: Any, after: Any) -> list[Any]:
    """The records of a mapping, or the items of a list, that were not there before."""
    if isinstance(after, dict):
        return [value for key, value in after.items() if not isinstance(before, dict) or key not in before]
    rest = list(after) if isinstance(after, list) else []
    for item in before if isinstance(before, list) else ():
        if item in rest:
            rest.remove(item)
    return rest


def at(value: Any, path: str) -> Any:
    """A key may itself hold dots, as a file's name does."""
    if isinstance(value, list):
        value = {str(index): item for index, item in enumerate(value)}
    if not isinstance(value, dict):
        return ABSENT
    if path in value:
        return value[path]
    key = _first_key(value, path)
    return ABSENT if key is None else at(value[key], path[len(key) + 1 :])


def overlaid(base: State, extra: State) -> State:
    """Mappings merge, a dotted key reaches into them, `{}` empties one, and null removes a whole record."""
    result = dict(base)
    for key, value in extra.items():
        outer = None if key in result else _first_key(result, key)
        if outer and isinstance(result[outer], dict):
            result[outer] = overlaid(result[outer], {key[len(outer) + 1 :]: value})
        elif isinstance(result.get(key), dict) and value is None:
            del result[key]
        elif isinstance(result.get(key), dict) and isinstance(value, dict) and value:
            result[key] = overlaid(result[key], value)
        else:
            result[key] = value
    return result


def _first_key(mapping: State, path: str) -> str | None:
    return next((path[:end] for end in range(len(path) - 1, 0, -1) if path[end] == "." and path[:end] in mapping), None)


def _fits(path: str, pattern: str) -> bool:
    return path == pattern or fnmatchcase(path, pattern)
