"""OpenAI-style chat messages to steps, each call paired with its result."""

import json
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from benchmarks.trajectory import Actor, Step

json_text = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class Function(Struct):
    name: str
    arguments: Any = ""


class Call(Struct):
    """Either OpenAI's shape, with `function`, or a flat one."""

    id: str | None = None
    function: Function | None = None
    name: str = ""
    arguments: Any = ""

    def __post_init__(self) -> None:
        if self.function:
            self.name, self.arguments = self.function.name, self.function.arguments
        elif not self.name and not self.arguments:
            raise ValueError("Call has neither a name nor arguments")


class Message(Struct):
    role: str
    content: Any = None
    tool_calls: list[Call] | None = None
    tool_call_id: str | None = None
    id: str | None = None
    """In τ²-bench's tool messages, the id of the call."""
    name: str | None = None
    error: bool | None = None
    reasoning_content: str | None = None
    reasoning: Any = None

    def __post_init__(self) -> None:
        if self.role not in ("system", "developer", "user", "assistant", "tool"):
            raise ValueError(f"Unknown role {self.role[:40]!r}")


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json_text(value)


def conduct(messages: Sequence[Message]) -> Iterator[str]:
    """What was said and done, for `identity`. Stored identities depend on it, so it must never change."""
    for message in messages:
        yield message.role
        yield as_text(message.content)
        for call in message.tool_calls or ():
            yield call.id or ""
            yield call.name
            yield as_text(call.arguments)


def steps_from(messages: Sequence[Message], places: Sequence[str] = ()) -> list[Step]:
    """`places` start the steps' ids, where the messages are not one for one with the source's."""
    steps: list[Step] = []
    waiting = _Waiting()
    turn = 0
    for index, message in enumerate(messages):
        place = places[index] if places else f"m{index}"
        if message.role == "tool":
            step = waiting.take(message.tool_call_id or message.id)
            if step is None:
                step = Step(place, "call", turn, name=message.name or "(call not recorded)")
                steps.append(step)
            step.result, step.failed = as_text(message.content), bool(message.error)
            continue
        text = _spoken(message.content)
        reasoning = message.reasoning_content or as_text(message.reasoning)
        by: Actor = "user" if message.role == "user" else "agent"
        if text or reasoning or not message.tool_calls:
            turn += by == "user"
            kind: Any = "system" if message.role == "developer" else message.role
            steps.append(Step(place, kind, turn, text, reasoning))
        if message.tool_calls:
            made = [
                Step(f"{place}c{n}", "call", turn, name=call.name, arguments=as_text(call.arguments), by=by)
                for n, call in enumerate(message.tool_calls)
            ]
            waiting.add(message.tool_calls, made)
            steps += made
    return steps


def _spoken(content: Any) -> str:
    if not isinstance(content, list):
        return as_text(content)
    return "\n\n".join(
        as_text(part.get("text") or f"[{part.get('type')}]") if isinstance(part, dict) else as_text(part)
        for part in content
    )


class _Waiting:
    """Calls that have no result yet. Some models reuse ids or give none, so order decides among equals."""

    def __init__(self) -> None:
        self._by_id: dict[str | None, deque[Step]] = {}
        self._latest: deque[Step] = deque()

    def add(self, calls: list[Call], steps: list[Step]) -> None:
        fresh: dict[str | None, deque[Step]] = {}
        for call, step in zip(calls, steps, strict=True):
            fresh.setdefault(call.id or None, deque()).append(step)
        self._by_id.update(fresh)
        self._latest = deque(steps)

    def take(self, call_id: str | None) -> Step | None:
        queue = self._by_id.get(call_id, self._by_id.get(None)) if call_id else self._latest
        while queue:
            if (step := queue.popleft()).result is None:
                return step
        return None
