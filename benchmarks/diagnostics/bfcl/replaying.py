"""The agent's calls and the expected ones, each run on fresh simulators."""

from dataclasses import dataclass
from typing import Any

from benchmarks.diagnostics.bfcl.case import Case, mapped, parsed
from benchmarks.diagnostics.bfcl.fields import Fields, changed, fields_of, nested
from benchmarks.diagnostics.examination import Change, Replayer
from benchmarks.diagnostics.state_diff import ABSENT, differences, shown
from benchmarks.formats.bfcl.tools import WRITES

MAX_CALLS = 500
MAX_TURNS = 50


@dataclass
class Played:
    turn: int
    name: str
    arguments: dict[str, Any]
    result: Any
    raised: bool
    before: Fields
    after: Fields

    @property
    def failed(self) -> bool:
        first = self.result[0] if isinstance(self.result, list) and self.result else self.result
        return self.raised or "error" in mapped(first)

    @property
    def writes(self) -> bool:
        return self.name in WRITES and not self.failed


@dataclass
class Playback:
    start: Fields
    calls: list[Played]

    def signed_out(self, turn: int) -> bool:
        return any(call.name.endswith("logout") for call in self.calls if call.turn <= turn)

    def after(self, turn: int) -> Fields:
        return next((call.after for call in reversed(self.calls) if call.turn <= turn), self.start)

    def during(self, turn: int) -> list[Played]:
        return [call for call in self.calls if call.turn == turn]


def play_agent(case: Case, replay: Replayer) -> Playback | None:
    """None unless the replay gives the results that the file recorded: the simulators differ between releases."""
    played = _play(case, replay, [(step.turn, step.name, parsed(step.arguments)) for step in case.calls])
    if played is None:
        return None
    for step, call in zip(case.calls, played.calls, strict=True):
        if step.result is not None and parsed(step.result) != call.result and not (step.failed and call.failed):
            return None
    return played


def play_expected(case: Case, replay: Replayer) -> Playback | None:
    """None where an expected call does not fit the installed simulators."""
    played = _play(case, replay, [(call.turn or 1, call.name, call.arguments) for call in case.reference.calls])
    return played if played and played.calls and not any(call.raised for call in played.calls) else None


def _play(case: Case, replay: Replayer, calls: list[tuple[int, str, Any]]) -> Playback | None:
    setup = case.record.extra | mapped(case.evidence.get("prompt"))
    if not setup.get("involved_classes") or len(calls) > MAX_CALLS or len(case.turns) > MAX_TURNS:
        return None
    request = {
        "classes": setup["involved_classes"],
        "initial_config": setup.get("initial_config", {}),
        "long_context": "long_context" in case.record.suite or "composite" in case.record.suite,
        "calls": [[name, arguments] for _, name, arguments in calls],
    }
    reply = replay(request)
    if "error" in reply:
        return None
    state = fields_of(reply["start"])
    playback = Playback(state, [])
    for (turn, name, _), made in zip(calls, reply["calls"], strict=True):
        before = state
        if made["state"]:
            state = {key: value for key, value in state.items() if key[0] not in made["state"]}
            state |= fields_of(made["state"])
        playback.calls.append(
            Played(turn, name, made["arguments"], parsed(made["result"]), made["raised"], before, state)
        )
    return playback


def changes_of(case: Case, agent: Playback) -> list[Change]:
    changes = []
    for step, call in zip(case.calls, agent.calls, strict=True):
        keys = changed(call.before, call.after)
        for each in differences(nested(call.before, keys), nested(call.after, keys)):
            before, after = (None if value is ABSENT else shown(value) for value in (each.before, each.after))
            changes.append(Change(step.id, each.path, before, after))
    return changes
