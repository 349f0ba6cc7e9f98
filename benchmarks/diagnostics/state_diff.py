"""Which fields differ between two pieces of JSON-like state."""

import json
import re
from dataclasses import dataclass
from enum import Enum
from itertools import zip_longest
from typing import Any

_PLAIN_KEY = re.compile(r"[\w#/-]+")


class _Absent(Enum):
    ABSENT = "(absent)"


ABSENT = _Absent.ABSENT
"""Stands for a field that does not exist, since None is a value."""


@dataclass(frozen=True)
class Difference:
    path: str
    """Such as `orders.#W1.items[0].price`; empty for the whole value."""
    before: Any
    after: Any


def differences(before: Any, after: Any) -> list[Difference]:
    """Lists are compared by position. A part that was added or removed is one difference."""
    found = []
    pending = [("", before, after)]
    while pending:
        path, old, new = pending.pop()
        if isinstance(old, dict) and isinstance(new, dict):
            parts = [(_field(path, key), old.get(key, ABSENT), new.get(key, ABSENT)) for key in old | new]
            pending += reversed(parts)
        elif isinstance(old, list | tuple) and isinstance(new, list | tuple):
            pairs = enumerate(zip_longest(old, new, fillvalue=ABSENT))
            pending += reversed([(f"{path}[{index}]", left, right) for index, (left, right) in pairs])
        elif isinstance(old, bool) != isinstance(new, bool) or (old != new and (old == old or new == new)):
            found.append(Difference(path, old, new))  # Python has True == 1 and NaN != NaN; state has neither.
    return found


def shown(value: Any, limit: int = 200) -> str:
    text = ABSENT.value if value is ABSENT else json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _field(path: str, key: Any) -> str:
    name = str(key)
    if not _PLAIN_KEY.fullmatch(name):
        return f"{path}[{json.dumps(name, ensure_ascii=False)}]"
    return f"{path}.{name}" if path else name
