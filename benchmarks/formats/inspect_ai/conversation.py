"""Inspect's messages to steps."""

from collections.abc import Iterator

from benchmarks.formats import messages as chat
from benchmarks.formats.inspect_ai.attachments import Attachments
from benchmarks.formats.inspect_ai.shapes import Block, Message
from benchmarks.trajectory import Step

_UNSPOKEN = ("reasoning", "tool_use", "data")  # `data` is the provider's own bookkeeping


def conduct(messages: list[Message], attachments: Attachments) -> Iterator[str]:
    """Only what converting a log leaves alone. Stored identities depend on it, so it must never change."""
    for message in messages:
        yield message.role
        if isinstance(message.content, str):
            yield attachments.text(message.content)
        yield from (attachments.text(block.text) for block in _blocks(message) if block.type == "text")
        for call in message.tool_calls or ():
            yield call.id or ""
            yield call.function


def text_of(message: Message, attachments: Attachments) -> str:
    if isinstance(message.content, str):
        return attachments.text(message.content)
    return "\n\n".join(
        attachments.text(block.text) if block.type == "text" else f"[{block.type}]"
        for block in _blocks(message)
        if block.type not in _UNSPOKEN
    )


def steps_of(messages: list[Message], attachments: Attachments) -> list[Step]:
    steps = chat.steps_from([_as_chat(message, attachments) for message in messages])
    hosted = {
        f"m{index}": blocks
        for index, message in enumerate(messages)
        if (blocks := [block for block in _blocks(message) if block.type == "tool_use"])
    }
    if not hosted:
        return steps
    merged = []
    for step in steps:
        place = step.id.partition("c")[0]
        for number, block in enumerate(hosted.pop(place, ())):
            merged.append(_hosted_call(f"{place}h{number}", step.turn, block, attachments))
        merged.append(step)
    return merged


def _blocks(message: Message) -> list[Block]:
    return message.content if isinstance(message.content, list) else []


def _as_chat(message: Message, attachments: Attachments) -> chat.Message:
    text = text_of(message, attachments)
    if message.role == "tool":
        error = attachments.text(message.error.message if message.error else message.tool_error or "")
        return chat.Message(
            "tool",
            text if error in text else f"{error}\n\n{text}".rstrip(),
            tool_call_id=message.tool_call_id if isinstance(message.tool_call_id, str) else None,
            name=message.function,
            error=bool(message.error or message.tool_error),
        )
    thoughts = [message.reasoning] + [
        block.summary if block.redacted else block.reasoning or block.summary  # redacted reasoning is ciphertext
        for block in _blocks(message)
    ]
    calls = [
        chat.Call(call.id, name=call.function or "(no name)", arguments=attachments.within(call.arguments))
        for call in message.tool_calls or ()
    ]
    reasoning = "\n\n".join(attachments.text(thought) for thought in thoughts if thought)
    return chat.Message(message.role, text, calls, reasoning_content=reasoning)


def _hosted_call(step_id: str, turn: int, block: Block, attachments: Attachments) -> Step:
    return Step(
        step_id,
        "call",
        turn,
        name=block.name or "(no name)",
        via=block.context or "",
        arguments=chat.as_text(attachments.within(block.arguments)),
        result=chat.as_text(attachments.within(block.error or block.result)),
        failed=bool(block.error),
    )
