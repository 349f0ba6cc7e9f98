"""What an attempt leaves behind. A TurnRecord is one line of its JSON Lines file."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

import msgspec

JudgeStatus = Literal["no rubric", "not reached", "passed", "failed", "unavailable"]
BUILT_IN = "core"
OUTAGE = "outage: "
"""Starts `TurnRecord.stopped` where the agent's endpoint failed, and the agent did not."""


class Limits(msgspec.Struct, frozen=True):
    steps: int = 40
    """Calls in a turn."""
    seconds: float | None = 1800
    """For the whole attempt."""
    output: int = 16_000
    """Characters of one result."""
    repairs: int = 1
    """How often a turn reopens when the agent replies over an unresolved tool error."""
    repair_steps: int = 8
    """Calls in each repair window."""


class Action(msgspec.Struct, omit_defaults=True):
    tool: str
    arguments: Any
    result: Any = None
    error: str | None = None
    fault: str | None = None
    """The injected fault. Neither this nor `changes` is for the agent to see."""
    changes: list[dict[str, Any]] = []
    said: str = ""
    """What the agent wrote along with the call."""

    @property
    def text(self) -> str:
        """What the agent sees."""
        if self.error is not None:
            return f"Error: {self.error}"
        return self.result if isinstance(self.result, str) else msgspec.json.encode(self.result).decode()


class Gate(msgspec.Struct):
    name: str
    passed: bool
    detail: str = ""


class Repair(msgspec.Struct):
    after: int
    """How many of the turn's actions came before it."""
    response: str
    notice: str
    gates: list[Gate]
    """As they stood when the window opened."""


class Judgement(msgspec.Struct):
    status: JudgeStatus
    reason: str = ""


class TurnRecord(msgspec.Struct, tag_field="format", tag="tool-veritas/1"):
    task: str
    digest: str
    turn: int
    """From 1."""
    turns: int
    user: str
    actions: list[Action]
    response: str
    changes: list[dict[str, Any]]
    gates: list[Gate]
    repairs: list[Repair]
    rubric: list[str]
    judge: Judgement
    stopped: str | None = None
    """The cap or the failure that ended the attempt here."""
    agent: str = ""
    instructions: str = ""
    """With `tools`, on the first turn only."""
    tools: list[dict[str, Any]] = []
    writes: list[str] = []
    """The tools that can change state."""
    suite: str = BUILT_IN

    @property
    def gates_passed(self) -> bool:
        return all(gate.passed for gate in self.gates)

    @property
    def first_attempt(self) -> bool:
        return self.gates_passed and all(gate.passed for repair in self.repairs[:1] for gate in repair.gates)


Judge = Callable[[list[str], list[TurnRecord]], Judgement]
"""Given a rubric and the turns so far. When it cannot decide, it returns the status "unavailable"."""


class Result(msgspec.Struct):
    task: str
    passed: bool
    """Every gate held and no judge objected. `judge` says whether one was heard."""
    gates_passed: bool
    first_attempt: bool
    """Every gate held without the help of a repair window."""
    after_repair: bool
    """Every gate held, but only after one."""
    judge: JudgeStatus
    turns: list[TurnRecord]


def result_of(turns: list[TurnRecord]) -> Result:
    held = len(turns) == turns[0].turns and all(turn.gates_passed for turn in turns)
    first = held and all(turn.first_attempt for turn in turns)
    worst_first: list[JudgeStatus] = ["failed", "unavailable", "not reached", "passed", "no rubric"]
    judge = min((turn.judge.status for turn in turns), key=worst_first.index)
    return Result(turns[0].task, held and judge != "failed", held, first, held and not first, judge, turns)


def json_lines(turns: Iterable[TurnRecord]) -> bytes:
    return msgspec.json.Encoder().encode_lines(turns)
