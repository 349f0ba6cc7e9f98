"""Tool-Veritas records, one JSON line for each turn, from a launch or from `veritas play`."""

from collections.abc import Iterator

import msgspec

from benchmarks.formats.format import Claim, Format
from benchmarks.formats.head import Head
from benchmarks.formats.identity import identity, numbered
from benchmarks.formats.json_lines import numbered_lines, shaped, skimmed_lines
from benchmarks.formats.messages import as_text
from benchmarks.formats.reading import Attempt, BadFile, Evaluator, Reading, Recognised, SourceFile
from benchmarks.formats.veritas_verdicts import FIRST_ATTEMPT, OFFICIAL, verdicts_of
from benchmarks.trajectory import Reference, Step, Task, Tool, Trajectory
from benchmarks.veritas.records import TurnRecord

BENCHMARK = "veritas"


class _Player(msgspec.Struct):
    agent: str = ""


def call_id(turn: TurnRecord, index: int) -> str:
    return f"t{turn.turn}c{index}"


def steps_of(turn: TurnRecord, writes: frozenset[str] = frozenset()) -> Iterator[Step]:
    """Only what the agent saw and did. A repair notice follows from its own errors, never from a gate."""
    number = turn.turn
    yield Step(f"t{number}u", "user", number, turn.user)
    windows: dict[int, list[Step]] = {}
    for count, repair in enumerate(turn.repairs):
        windows.setdefault(repair.after, []).extend(
            [
                Step(f"t{number}r{count}", "assistant", number, repair.response),
                Step(f"t{number}n{count}", "system", number, repair.notice),
            ]
        )
    for index, action in enumerate(turn.actions):
        yield from windows.pop(index, ())
        if action.said:
            yield Step(f"t{number}s{index}", "assistant", number, action.said)
        yield Step(
            call_id(turn, index),
            "call",
            number,
            name=action.tool,
            arguments=as_text(action.arguments),
            result=action.text,
            failed=action.error is not None,
            writes=action.tool in writes,
        )
    for rest in windows.values():
        yield from rest
    if turn.response or not turn.stopped:
        yield Step(f"t{number}a", "assistant", number, turn.response)


def _role_of(head: Head) -> str | None:
    return "turns" if "format" in head.object_keys and '"tool-veritas/' in head.text.replace("\\/", "/") else None


def _readings(claims: list[Claim], found: Recognised) -> list[Reading]:
    """One run for each agent."""
    readings: dict[str, Reading] = {}
    for claim in claims:
        for agent in dict.fromkeys(line.agent for line in skimmed_lines(claim.file, _Player)):
            if agent not in readings:
                evaluators = [Evaluator(OFFICIAL, "mixed", official=True), Evaluator(FIRST_ATTEMPT, "mixed")]
                reading = Reading(BENCHMARK, [], name=f"veritas {agent}".strip(), model=agent, evaluators=evaluators)
                reading.attempts = numbered(_attempts(reading, agent), reading)
                readings[agent] = reading
            readings[agent].files.append(claim.file)
    return list(readings.values())


def _attempts(reading: Reading, agent: str) -> Iterator[Attempt]:
    for file in reading.files:
        for turns in _grouped(file):
            if turns[0].agent == agent:
                yield _attempt(file, turns)


def _grouped(file: SourceFile) -> Iterator[list[TurnRecord]]:
    turns: list[TurnRecord] = []
    for number, turn in numbered_lines(file, TurnRecord):
        if turn.turn == 1 and turns:
            yield turns
            turns = []
        if turn.turn != len(turns) + 1 or (turns and turn.digest != turns[0].digest):
            raise BadFile(file, f"has turn {turn.turn} of {turn.task} in line {number}, without the turn before it.")
        if not turn.gates:
            raise BadFile(file, f"has a turn with no gates in line {number}.")
        turns.append(turn)
    if turns:
        yield turns


def _attempt(file: SourceFile, turns: list[TurnRecord]) -> Attempt:
    first, last = turns[0], turns[-1]
    writes = frozenset(first.writes)
    steps = [Step("t0", "system", 0, first.instructions), *(step for turn in turns for step in steps_of(turn, writes))]
    missing = len(turns) < first.turns and not last.stopped
    record = Trajectory(
        BENCHMARK,
        first.task,
        suite=first.suite,
        category=first.task.partition("/")[0],
        task=Task(first.user, reference=Reference(extra={"digest": first.digest})),
        policy=first.instructions.partition("\n\nPolicy:\n")[2],
        tools=shaped(file, first.tools, list[Tool], f"the tools of {first.task}"),
        steps=steps,
        ending=last.stopped or "",
        lacks=[f"The file holds {len(turns)} of the task's {first.turns} turns."] if missing else [],
        extra={"turns": [msgspec.to_builtins(_without_talk(turn)) for turn in turns]},
    )
    conduct = (part for step in steps for part in (step.id, step.text, step.name, step.arguments, step.result or ""))
    setting = [BENCHMARK, first.agent, first.suite, first.task, first.digest, record.ending]
    return Attempt(identity(setting, conduct), record, verdicts_of(turns))


def _without_talk(turn: TurnRecord) -> TurnRecord:
    """What the examiner needs and the steps do not hold."""
    actions = [msgspec.structs.replace(action, arguments=None, result=None, said="") for action in turn.actions]
    return msgspec.structs.replace(turn, actions=actions, user="", response="", instructions="", tools=[])


FORMAT = Format("Tool-Veritas", _role_of, _readings)
