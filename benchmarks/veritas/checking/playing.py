"""Plays a fixed list of steps against a task, and keeps what the probes need to know about it."""

import re
from collections import ChainMap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from benchmarks.veritas.attempt import Attempt
from benchmarks.veritas.expressions import Evaluator
from benchmarks.veritas.records import Limits, Result
from benchmarks.veritas.scripts import WrittenCall, written_calls
from benchmarks.veritas.state import State, copied
from benchmarks.veritas.task import Task
from benchmarks.veritas.tools import Provider, Tool
from harnesslab.errors import Refusal

Connect = Callable[[Task], Sequence[Provider]]
"""Opens a task's outside providers, in their initial state."""
_LIMITS = Limits(steps=200, seconds=None, repair_steps=200)


class Call(NamedTuple):
    tool: str
    arguments: dict[str, Any]


class Damage(NamedTuple):
    """A change to the declared state that goes through no tool."""

    keys: tuple[str, ...]
    value: Any


class Say(NamedTuple):
    """A reply in the middle of a turn, which must open the repair window."""

    text: str


Step = Call | Damage | Say | WrittenCall
Plan = list[list[Step]]


@dataclass
class Played:
    result: Result
    tools: dict[str, Tool]
    states: list[State]
    """At the start, then after each turn."""
    issued: list[str] = field(default_factory=list)

    @property
    def plan(self) -> Plan:
        return [[Call(each.tool, each.arguments) for each in turn.actions] for turn in self.result.turns]

    def outcome(self) -> list[Any]:
        """The state after each turn, with generated ids blanked, since they depend on the order of calls."""
        ids = re.compile("|".join(map(re.escape, sorted(self.issued, key=len, reverse=True))) or "(?!)")
        return [_blanked(self.states[0], state, ids) for state in self.states[1:]]


def solution(task: Task, name: str) -> Plan:
    """A turn that does not give this solution takes the reference's."""
    return [[*written_calls(getattr(turn, name) or turn.reference)] for turn in task.turns]


def play(task: Task, plan: Plan, connect: Connect | None = None, reply: str = "Done.") -> Played:
    kept: dict[str, Any] = {}
    with Attempt(task, _LIMITS, providers=connect(task) if connect else ()) as attempt:
        states = [attempt.sandbox.state]
        for number, steps in enumerate(plan, 1):
            for step in steps:
                if len(attempt.records) < number:
                    _take(step, attempt, kept)
            states.append(attempt.sandbox.state)
            while len(attempt.records) < number and not attempt.done:
                attempt.say(reply)
            if attempt.done:
                break
        return Played(attempt.result(), attempt.tools, states, attempt.sandbox.declared.issued)


def _take(step: Step, attempt: Attempt, kept: dict[str, Any]) -> None:
    match step:
        case Call(tool, arguments):
            attempt.call(tool, arguments)
        case Say(text):
            attempt.say(text)
        case Damage(keys, value):
            part = attempt.sandbox.declared.state = copied(attempt.sandbox.declared.state)
            for key in keys[:-1]:
                part = part.get(key, {})
            part[keys[-1]] = value
            attempt.sandbox.refresh()
        case WrittenCall(tool, _, name):
            result = attempt.call(tool, _arguments(step, attempt, kept)).result
            if name:
                kept[name] = result


def _arguments(step: WrittenCall, attempt: Attempt, kept: dict[str, Any]) -> dict[str, Any]:
    scope = Evaluator(ChainMap(kept))
    names = list(attempt.tools[step.tool].parameters.get("properties", ())) if step.tool in attempt.tools else []
    try:
        if len(step.call.args) > len(names):
            raise TypeError("too many values")
        given = [*zip(names, step.call.args, strict=False), *((each.arg, each.value) for each in step.call.keywords)]
        return {str(name): scope.value(value) for name, value in given}
    except Exception as error:
        raise Refusal(f"{attempt.task.path}: a solution's call to `{step.tool}` cannot be made: {error!r}.") from None


def _blanked(start: Any, value: Any, ids: re.Pattern[str]) -> Any:
    if value == start:
        return ...
    if isinstance(value, dict):
        known = start if isinstance(start, dict) else {}
        parts = ((ids.sub("#", key), _blanked(known.get(key, ...), part, ids)) for key, part in value.items())
        return sorted(map(repr, parts))
    if isinstance(value, list):
        return tuple(_blanked(..., item, ids) for item in value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return ids.sub("#", value) if isinstance(value, str) else value
