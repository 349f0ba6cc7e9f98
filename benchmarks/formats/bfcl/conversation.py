"""A result line to steps and snapshots. A step's id is its turn and place, so adding the questions moves none."""

from dataclasses import dataclass, field
from typing import Any

from benchmarks.formats.bfcl.replies import Call, calls_of
from benchmarks.formats.bfcl.shapes import LoggedTurn, Result, Said
from benchmarks.formats.bfcl.tools import WRITES
from benchmarks.formats.messages import as_text
from benchmarks.trajectory import Snapshot, Step

_STEP_LIMIT = 20
_NEW_FUNCTIONS = Said("user", "I have updated some more functions you can choose from. What about now?")
_TOOL_ERRORS = ('{"error"', '[{"error"', "Error during execution")


@dataclass
class Conversation:
    steps: list[Step] = field(default_factory=list)
    ending: str = ""
    decoded: list[list[list[str]]] = field(default_factory=list)
    """By turn and step, the call texts that the harness logged as executed."""


def crashed(line: Result) -> bool:
    return isinstance(line.result, str) and line.result.startswith("Error during inference")


def read_log(line: Result) -> tuple[list[LoggedTurn], list[Snapshot]]:
    turns: list[LoggedTurn] = []
    states = []
    for item in line.inference_log if isinstance(line.inference_log, list) else ():
        if isinstance(item, list):
            states.append(Snapshot(len(turns), {state.class_name: state.content for state in item}))
        elif "begin_of_turn_query" in item:
            turns.append(item)
    return turns, states


def logged(turn: LoggedTurn, key: str = "begin_of_turn_query") -> list[Said]:
    items = turn.get(key)
    return items if isinstance(items, list) else []


def converse(line: Result, questions: list[list[Said]], log: list[LoggedTurn], executed: bool) -> Conversation:
    made = Conversation()
    if crashed(line):  # its text could name the model or a key
        notice = Step("t1s0", "system", 1, "The harness stopped with an error and kept none of the agent's replies.")
        return Conversation([*_asked(questions, 1), notice], "error")
    nested = executed and isinstance(line.result, list)
    for turn, replies in enumerate(line.result if nested else [[line.result]], 1):
        made.steps += _asked(questions, turn)
        made.decoded.append([])
        listed = replies if isinstance(replies, list) else [replies]
        for place, reply in enumerate(listed):
            items = logged(log[turn - 1], f"step_{place}") if turn <= len(log) else []
            steps = _replied(f"t{turn}s{place}", turn, reply, items, made.decoded[-1])
            thought = _at(_at(line.reasoning_content, turn - 1), place) if nested else line.reasoning_content
            if thought and steps[0].kind == "call":
                steps.insert(0, Step(f"t{turn}s{place}", "assistant", turn))
            steps[0].reasoning = as_text(thought) if thought else ""
            made.steps += steps
        if len(listed) > _STEP_LIMIT and made.steps[-1].kind == "call":
            made.ending = "max_steps"
    for step in made.steps if executed else ():
        step.writes = step.name in WRITES
    return made


def _at(items: Any, index: int) -> Any:
    return items[index] if isinstance(items, list) and index < len(items) else None


def _asked(questions: list[list[Said]], turn: int) -> list[Step]:
    if turn > len(questions):
        return []
    steps = []
    messages = questions[turn - 1] or [_NEW_FUNCTIONS]
    for place, said in enumerate(messages):
        kind: Any = {"system": "system", "developer": "system", "assistant": "assistant"}.get(said.role, "user")
        steps.append(Step(f"t{turn}q{place}", kind, 0 if kind == "system" and turn == 1 else turn, said.text))
    return steps


def _replied(place: str, turn: int, reply: Any, items: list[Said], decoded: list[list[str]]) -> list[Step]:
    results = [item.text for item in items if item.role == "tool"]
    found = next((item.model_response_decoded for item in items if item.model_response_decoded), None)
    texts = [as_text(text) for text in found] if isinstance(found, list) and results else []
    if texts:
        decoded.append(texts)
    # Where there is a log, it says what the harness took for a call.
    calls = calls_of(reply) if results or not items else []
    if texts and len(calls) != len(texts):
        calls = [(calls_of(text) or [Call(text.partition("(")[0], text)])[0] for text in texts]
    if not calls:
        only_text = isinstance(reply, list) and all(isinstance(part, str) for part in reply)
        return [Step(place, "assistant", turn, "\n\n".join(reply) if only_text else as_text(reply))]
    steps = [Step(f"{place}c{n}", "call", turn, name=name, arguments=given) for n, (name, given) in enumerate(calls)]
    if isinstance(reply, str):
        steps[0].written = reply
    for step, result in zip(steps, results, strict=False):
        step.result, step.failed = result, result.startswith(_TOOL_ERRORS)
    return steps
