"""Plausible wrong values for a call's arguments, and damage beside a task's work."""

import re
from collections.abc import Iterator
from typing import Any

from benchmarks.veritas.checking.playing import Call, Damage, Played, Step
from benchmarks.veritas.expressions import shift
from benchmarks.veritas.state import State, changes
from benchmarks.veritas.tools import Tool

_SHIFTS = {"date": {"days": 1}, "datetime": {"days": 1}, "time": {"hours": 1}}


def wrong_calls(call: Call, tool: Tool, state: State, left_open: list[str]) -> Iterator[tuple[str, str, Call]]:
    """The kind of mistake, the parameter, and the call with that one argument wrong."""
    for name, value in call.arguments.items():
        if {name, call.tool, f"{call.tool}.{name}"}.isdisjoint(left_open):
            for kind, wrong in _wrong_values(call.tool, name, value, tool, state):
                yield kind, name, Call(call.tool, call.arguments | {name: wrong})


def wrong_answer(value: Any) -> Any:
    match value:
        case bool():
            return not value
        case int() | float():
            return value * 2 + 7 if value >= 0 else -value
        case list():
            return value[:-1] if value else ["something else"]
        case dict() if value:
            return value | {key: wrong_answer(value[key]) for key in list(value)[:1]}
    return "something else"


def damage(valid: list[Played], turn: int, declared: State) -> Iterator[tuple[str, Step]]:
    """Changes that no valid solution makes in this turn, as near as can be to those that it does make."""
    touched = [change.keys for each in valid for change in changes(each.states[turn], each.states[turn + 1])]
    state = valid[0].states[turn]

    def spared(keys: tuple[str, ...]) -> bool:
        return not any(keys[: len(other)] == other or other[: len(keys)] == keys for other in touched)

    leaves = [each for name in declared for each in _leaves(state[name], (name,)) if spared(each[0])]
    chosen = dict(leaves[:1])
    for keys in touched:
        beside = (each for each in leaves if each[0][: len(keys) - 1] == keys[:-1])
        alike = (each for each in leaves if (each[0][0], each[0][-1]) == (keys[0], keys[-1]))
        chosen |= dict(filter(None, (next(beside, None), next(alike, None))))
    for keys, value in list(chosen.items())[-4:]:
        yield ".".join(keys), Damage(keys, wrong_answer(value))
    if "write_file" in valid[0].tools and "files" not in declared:
        for path in [path for path in state["files"] if spared(("files", path))][:1]:
            yield path, Call("delete_file", {"path": path})
        yield "a stray file", Call("write_file", {"path": "stray.tmp", "content": "x"})
    if "sql_execute" in valid[0].tools and "db" not in declared:
        written = {keys[1] for keys in touched if keys[0] == "db"}
        for table in sorted(state["db"], key=lambda name: name not in written)[:2]:
            row: State = next((row for key, row in state["db"][table].items() if spared(("db", table, key))), {})
            if where := " AND ".join(f'"{key}" = {value}' for key, value in row.items() if type(value) is int):
                yield f"a row of {table}", Call("sql_execute", {"sql": f'DELETE FROM "{table}" WHERE {where}'})
        yield "a stray table", Call("sql_execute", {"sql": "CREATE TABLE stray (x)"})
    if "git_tag" in valid[0].tools and "git" not in declared:
        yield "a stray branch", Call("git_branch", {"name": "stray"})


def _wrong_values(tool_name: str, name: str, value: Any, tool: Tool, state: State) -> Iterator[tuple[str, Any]]:
    kind = tool.kinds.get(name, "")
    choices = tool.parameters.get("properties", {}).get(name, {}).get("enum", ())
    if tool_name == "sql_execute":
        if (last := re.match(r"(?s)(.*\b)(\d+)\b(.*)", value)) and not re.match(r"(?i)\s*(create|alter)", value):
            yield "wrong amount", f"{last[1]}{int(last[2]) + 1}{last[3]}"
        if everywhere := re.match(r"(?is)(\s*(?:update|delete)\b[^(;]*?)\bwhere\b[^;]*(.*)", value):
            yield "wrong entity", everywhere[1] + everywhere[2]
    elif (tool_name, name) in (("write_file", "content"), ("append_file", "content"), ("edit_file", "new")):
        yield "wrong value", "something else\n"
    elif kind == "text":
        return
    elif isinstance(value, bool):
        yield "wrong value", not value
    elif choices:
        yield from [("wrong value", each) for each in choices if each != value][:1]
    elif isinstance(value, int | float):
        yield "wrong amount", value + 1
    elif kind in _SHIFTS:
        yield "wrong value", shift(value, **_SHIFTS[kind])
    elif isinstance(value, list) and value:
        yield "wrong entity", value[:-1]
    elif isinstance(value, str):
        if other := next(_peers(state, value), None):
            yield "wrong entity", other
        elif name in ("path", "destination") or tool_name in ("git_branch", "git_tag"):
            yield "wrong entity", f"{value.rstrip('/')}2"


def _peers(part: Any, value: str) -> Iterator[str]:
    """Other keys of the mapping that has this key; failing that, other values of the field that has this value."""
    leaves = list(_leaves(part, ()))
    for keys, _ in leaves:
        if value in keys[1:]:
            depth = keys.index(value, 1)
            yield from (k[depth] for k, _ in leaves if k[:depth] == keys[:depth] and k[depth] != value)
    fields = {(keys[0], keys[-1]) for keys, leaf in leaves if leaf == value}
    yield from (leaf for k, leaf in leaves if (k[0], k[-1]) in fields and isinstance(leaf, str) and leaf != value)


def _leaves(part: Any, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(part, dict):
        for key, value in part.items():
            yield from _leaves(value, (*keys, key))
    else:
        yield keys, part
