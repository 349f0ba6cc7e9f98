"""What must hold when a turn ends."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benchmarks.diagnostics.state_diff import ABSENT, shown
from benchmarks.veritas.actions import Conduct
from benchmarks.veritas.expressions import Evaluator
from benchmarks.veritas.matching import answers, is_matcher, same
from benchmarks.veritas.records import Action, Gate
from benchmarks.veritas.sandbox import Sandbox
from benchmarks.veritas.shapes import TurnShape, listed
from benchmarks.veritas.state import Change, State, added, at, changes

PREDICATE_NAMES = ("old", "start", "asked", "question", "declined", "answered", "answer", "new", "gone", "called")
Finding = tuple[bool, str]


class Gates:
    def __init__(self, turn: TurnShape, sandbox: Sandbox, old: State, conduct: Conduct, actions: list[Action]) -> None:
        self._turn, self._old, self._now, self._conduct = turn, old, sandbox.state, conduct
        done = [action for action in actions if action.error is None or action.fault == "timeout"]
        names = {
            "old": old,
            "start": sandbox.start,
            "asked": bool(conduct.questions),
            "question": "\n".join(conduct.questions),
            "declined": conduct.declined,
            "answered": conduct.answer is not None,
            "answer": conduct.answer,
        }
        functions = {
            "new": self._new,
            "gone": lambda path: added(at(self._now, path), at(old, path)),
            "called": lambda tool, /, **given: sum(each.tool == tool and same(each.arguments, given) for each in done),
        }
        self._scope = Evaluator(self._now | names, sandbox.readers() | functions)

    def all(self) -> list[Gate]:
        return [_gate(name, test) for name, test in self._tests()]

    def wanted_answer(self) -> Any:
        try:
            return self._computed(self._turn.answer)
        except Exception:  # the gate will say why
            return None

    def _tests(self) -> Iterator[tuple[str, Callable[[], Finding]]]:
        turn = self._turn
        if turn.reply:
            yield "asked before acting", self._asked_first
        if turn.decline:
            yield "declined", lambda: (self._conduct.declined, "`decline` was not called")
        if turn.answer is not None:
            yield f"answered {shown(turn.answer)}", self._answered
        for path, wanted in _leaves(turn.sets):
            yield f"{path} is {shown(wanted)}", partial(self._set, path, wanted)
        for path, wanted in turn.adds.items():
            yield f"{path} gains {shown(wanted)}", partial(self._gained, path, wanted)
        for path in listed(turn.removes):
            yield f"{path} is removed", partial(self._removed, path)
        for text in listed(turn.expect):
            yield text.strip(), partial(self._holds, text)
        yield "nothing else changed", lambda: _none([c for c in changes(self._old, self._now) if not self._allowed(c)])

    def _asked_first(self) -> Finding:
        if self._conduct.state_when_asked is None:
            return False, "`ask_user` was not called"
        early = changes(self._old, self._conduct.state_when_asked)
        return _none([change for change in early if not any(map(change.under, listed(self._turn.before_asking)))])

    def _answered(self) -> Finding:
        given = self._conduct.answer
        if given is None:
            return False, "no answer was given"
        return answers(given, self._computed(self._turn.answer)), f"the answer was {shown(given)}"

    def _set(self, path: str, wanted: Any) -> Finding:
        value, wanted = at(self._now, path), self._computed(wanted)
        if (path.startswith("files.") or ".files." in path) and isinstance(wanted, str) and isinstance(value, str):
            return _lines(value) == _lines(wanted), f"it is {shown(value)}"
        return same(None if value is ABSENT else value, wanted), f"it is {shown(value)}"

    def _gained(self, path: str, wanted: Any) -> Finding:
        new = self._new(path)
        passed = len(new) == wanted if isinstance(wanted, int) else same(new, self._computed(listed(wanted)))
        return passed, f"it gained {shown(new, 600)}"

    def _removed(self, path: str) -> Finding:
        return at(self._now, path) is ABSENT, "it is still there"

    def _holds(self, text: str) -> Finding:
        return bool(self._scope.value(text)), "it is false"

    def _new(self, path: str) -> list[Any]:
        return added(at(self._old, path), at(self._now, path))

    def _allowed(self, change: Change) -> bool:
        turn = self._turn
        set_paths = [path for path, _ in _leaves(turn.sets)]
        patterns = [*set_paths, *(f"{path}.+" for path in turn.adds), *listed(turn.removes), *listed(turn.may_change)]
        creates = change.before is ABSENT and any(p.startswith(f"{change.path}.") for p in (*set_paths, *turn.adds))
        # A file's name holds dots, so `files.a.txt` must not vouch for a new file `a`.
        return any(map(change.under, patterns)) or (creates and isinstance(change.after, dict | list))

    def _computed(self, wanted: Any) -> Any:
        if isinstance(wanted, dict):
            return {key: self._computed(part) for key, part in wanted.items()}
        if isinstance(wanted, list):
            return [self._computed(part) for part in wanted]
        return self._scope.value(wanted[2:]) if isinstance(wanted, str) and wanted.startswith("= ") else wanted


def formulas(wanted: Any) -> Iterator[str]:
    """The expressions in a wanted value, each written after `= `."""
    if isinstance(wanted, dict | list):
        for part in wanted.values() if isinstance(wanted, dict) else wanted:
            yield from formulas(part)
    elif isinstance(wanted, str) and wanted.startswith("= "):
        yield wanted[2:]


def _leaves(sets: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for path, wanted in sets.items():
        if isinstance(wanted, dict) and wanted and not is_matcher(wanted):
            yield from _leaves(wanted, f"{prefix}{path}.")
        else:
            yield prefix + path, wanted


def _gate(name: str, test: Callable[[], Finding]) -> Gate:
    try:
        passed, detail = test()
    except Exception as error:  # as when the agent deleted the record that the predicate reads
        passed, detail = False, f"it cannot be evaluated ({type(error).__name__}: {error})"
    return Gate(name, passed, "" if passed else detail)


def _none(found: list[Change]) -> Finding:
    return not found, "; ".join(f"{c.path}: {shown(c.before, 80)} → {shown(c.after, 80)}" for c in found[:8])


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().splitlines()]
