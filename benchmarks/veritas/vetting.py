"""Finds the mistakes in a file that can be found without an attempt."""

import keyword
from collections.abc import Iterable
from contextlib import closing

from benchmarks.diagnostics.state_diff import ABSENT
from benchmarks.veritas.actions import ACTIONS
from benchmarks.veritas.expressions import template, vet
from benchmarks.veritas.gates import PREDICATE_NAMES, formulas
from benchmarks.veritas.matching import moment
from benchmarks.veritas.sandbox import Sandbox
from benchmarks.veritas.scripts import SOLUTIONS, script_text, written_calls
from benchmarks.veritas.shapes import DomainShape, TaskShape, TurnShape, listed
from benchmarks.veritas.source import Place, Source
from benchmarks.veritas.state import State, at
from benchmarks.veritas.task import Task
from benchmarks.veritas.toolkits.declared import EFFECT_NAMES
from benchmarks.veritas.tools import Tool, ToolError, declare


def declared_tools(source: Source, shape: DomainShape | TaskShape, world: DomainShape) -> dict[str, Tool]:
    if reserved := shape.state.keys() & {*PREDICATE_NAMES, *EFFECT_NAMES} - {"calls", "new", "gone", "called"}:
        raise source.mistake(("state", min(reserved)), f"the name `{min(reserved)}` is taken")
    try:
        moment(shape.now or "00:00")
    except ValueError:
        raise source.mistake(("now",), "`now` is written as 2026-03-02T09:00") from None
    tools = {}
    for name, tool in shape.tools.items():
        place = ("tools", name)
        try:
            tools[name] = declare(name, tool.about, tool.params, writes=bool(tool.effects))
            _vet_schemas(tool.params.values())
        except ValueError as error:
            raise source.mistake((*place, "params"), str(error)) from None
        for param in tools[name].kinds:
            if keyword.iskeyword(param) or not param.isidentifier() or param in world.state:
                raise source.mistake((*place, "params", param), f"a parameter cannot be named `{param}` here")
        known = {*world.state, *tools[name].kinds, *EFFECT_NAMES}
        for condition, message in tool.guards.items():
            for text in (condition, template(message)):
                _vet(source, (*place, "guards", condition), text, known)
        effects = script_text(tool.effects)
        _vet(source, (*place, "effects"), effects, known, "exec")
        _vet(source, (*place, "returns"), f"{effects}\n({tool.returns.strip()})", known, "exec", within=False)
    return tools


def vet_task(source: Source, task: Task, several: bool) -> None:
    try:
        with closing(Sandbox(task)) as sandbox:
            state, tools, readers = sandbox.state, {*sandbox.tools, *ACTIONS}, sandbox.readers()
    except ToolError as error:
        raise source.mistake((), f"its sandbox cannot be built: {error}") from None
    remote = bool(task.world.servers)  # their tools and state are not known until they are connected
    for index, turn in enumerate(task.turns):
        place: Place = ("turns", index) if several else ()
        if not turn.user.strip():
            raise source.mistake(place, "the turn has no `user` message")
        if not (turn.sets or turn.adds or turn.removes or turn.expect or turn.decline or turn.answer is not None):
            raise source.mistake(place, "the turn has no predicate: sets, adds, removes, expect, answer or decline")
        known = None if remote else {*state, *readers, *PREDICATE_NAMES}
        for number, text in enumerate(listed(turn.expect)):
            _vet(source, (*place, "expect", number), text, known)
        for key in ("sets", "adds", "answer"):
            for text in formulas(getattr(turn, key)):
                _vet(source, (*place, key), text, known)
        if not remote:
            _vet_paths(source, place, turn, state, first=index == 0)
            if unknown := turn.faults.keys() - tools:
                raise source.mistake((*place, "faults"), f"there is no tool `{min(unknown)}`")
        for key in SOLUTIONS:
            try:
                written_calls(getattr(turn, key), None if remote else tools)
            except SyntaxError as error:
                raise source.mistake((*place, key), error.msg, error.lineno or 1) from None
        if not turn.reference:
            raise source.mistake(place, "the turn has no `reference` solution")
    for key in SOLUTIONS[1:]:
        if all(getattr(turn, key) in ("", turn.reference) for turn in task.turns):
            raise source.mistake((key,), f"the task has no `{key}` solution that differs from its reference")


def _vet_paths(source: Source, place: Place, turn: TurnShape, state: State, first: bool) -> None:
    for key in ("sets", "adds", "removes", "may_change", "before_asking"):
        value = getattr(turn, key)
        for path in value if isinstance(value, dict) else listed(value):
            missing = key == "removes" and first and at(state, path) is ABSENT
            if missing or path.partition(".")[0] not in state:
                raise source.mistake((*place, key, path), f"the state has no `{path}`")


def _vet_schemas(forms: Iterable[object]) -> None:
    for form in forms:
        if isinstance(form, dict):
            from jsonschema import Draft202012Validator, SchemaError

            try:
                Draft202012Validator.check_schema(form)
            except SchemaError as error:
                raise ValueError(f"not a JSON Schema: {error.message}") from None


def _vet(
    source: Source, place: Place, text: str, known: set[str] | None, mode: str = "eval", within: bool = True
) -> None:
    try:
        vet(text, mode, known, writes=mode == "exec")
    except SyntaxError as error:
        raise source.mistake(place, error.msg, (error.lineno or 1) if within else 1) from None
