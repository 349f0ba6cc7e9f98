"""Which parts of the services' state matter, and when two values count as the same."""

from typing import Any

from benchmarks.diagnostics.bfcl.case import mapped
from benchmarks.diagnostics.bfcl_state import plain
from benchmarks.diagnostics.examination import Row
from benchmarks.diagnostics.state_diff import ABSENT, differences, shown
from benchmarks.diagnostics.values import cosmetic

Fields = dict[tuple[str, ...], Any]
"""By service and field; a file system has one entry for each path."""

SIGN_INS = frozenset({"authenticate_twitter", "authenticate_travel", "message_login", "ticket_login", "trading_login"})
_BOOKKEEPING = frozenset({"long_context", "generated_ids"})
_SESSION = frozenset({"authenticated", "current_user", "access_token", "token_type", "token_expires_in", "token_scope"})
_MAX_ROWS = 50
_LEAD_IN = 60


def fields_of(state: Any) -> Fields:
    fields: Fields = {}
    for service, values in mapped(plain(state)).items():
        for name, value in mapped(values).items():
            if name == "root" and isinstance(value, dict):
                fields |= {(service, name, path): content for path, content in value.items()}
            elif name not in _BOOKKEEPING:
                fields[service, name] = value
    return fields


def alike(a: Any, b: Any) -> bool:
    return bool(a == b) or cosmetic(a, b)


def changed(before: Fields, after: Fields) -> list[tuple[str, ...]]:
    return [key for key in before | after if before.get(key, ABSENT) != after.get(key, ABSENT)]


def mismatched(expected: Fields, actual: Fields, signs_out: bool = False) -> list[tuple[str, ...]]:
    """The fields that differ by more than spelling. Signing in unasked is no mismatch, unless the task signs out."""
    return [
        key
        for key in changed(expected, actual)
        if not cosmetic(expected.get(key, ABSENT), actual.get(key, ABSENT))
        and (signs_out or key[1] not in _SESSION or expected.get(key))
    ]


def nested(fields: Fields, keys: list[tuple[str, ...]]) -> dict[str, Any]:
    """Those fields as a tree again. Every branch is there, so that a missing file is reported by its own path."""
    tree: dict[str, Any] = {}
    for key in keys:
        branch = tree
        for name in key[:-1]:
            branch = branch.setdefault(name, {})
        if key in fields and isinstance(branch, dict):
            branch[key[-1]] = fields[key]
    return tree


def state_rows(expected: Fields, actual: Fields) -> list[Row]:
    keys = sorted(changed(expected, actual), key=len, reverse=True)
    found = differences(nested(expected, keys), nested(actual, keys))
    rows = []
    for each in found[:_MAX_ROWS]:
        note = "Only case, spacing or punctuation differs." if cosmetic(each.before, each.after) else ""
        rows.append(Row(each.path, *_from_the_difference(each.before, each.after), met=False, note=note))
    return rows + [Row(f"{len(found) - _MAX_ROWS} more fields differ", met=False)] * (len(found) > _MAX_ROWS)


def _from_the_difference(a: Any, b: Any) -> tuple[str, str]:
    if isinstance(a, str) and isinstance(b, str):
        shared = next((at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
        if (skip := shared - _LEAD_IN) > _LEAD_IN:
            a, b = "…" + a[skip:], "…" + b[skip:]
    return shown(a), shown(b)


def quoted(rows: list[Row]) -> str:
    return "; ".join(f"{row.label}: expected {row.expected}, found {row.actual}" for row in rows[:2])
