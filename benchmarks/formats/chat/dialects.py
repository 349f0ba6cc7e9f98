"""Chat Completions, Responses and Anthropic messages, all brought to the first of these shapes."""

from collections.abc import Iterator
from typing import Any

import msgspec

from benchmarks.formats.messages import Call, Message, as_text, steps_from
from benchmarks.trajectory import Step, Tool

_ROLES = {"human": "user", "ai": "assistant", "gpt": "assistant", "model": "assistant", "function": "tool"}
_BODIES = frozenset(("content", "value", "tool_calls", "function_call", "refusal", "audio"))
_CALLS = list[Call]
_CALL_BLOCKS = ("tool_use", "server_tool_use", "mcp_tool_use")
_MEDIA = ("image", "image_url", "input_image", "input_audio", "audio", "file", "input_file", "document")
_ARGUMENTS = ("arguments", "input", "action", "actions", "operation", "queries", "code")
_NOTES = (
    *("mcp_", "additional_tools", "compaction", "configuration_update"),
    *("current_time_reminder", "item_reference", "reasoning_deadline"),
)
"""How the types begin of Responses items that are neither speech nor a call."""
_Placed = Iterator[tuple[str, Message]]
"""Messages, each with its place within the source's message; "" for the first."""


def chat_steps(system: Any, items: list[Any]) -> list[Step]:
    """Raises a ValueError that names the faulty message."""
    places, messages = (["system"], [Message("system", _text(system))]) if system else ([], [])
    for index, item in enumerate(items):
        try:
            for suffix, message in _read(item):
                places.append(f"m{index}{suffix}")
                messages.append(message)
        except ValueError as error:
            raise ValueError(f"message {index + 1}: {error}") from error
    return steps_from(messages, places)


def reply_items(reply: Any) -> list[Any]:
    """The model's last answer, where a log keeps it apart from the request: a text, a message or a whole response."""
    if isinstance(reply, dict):
        if isinstance(choices := reply.get("choices"), list):
            return [choice.get("message") if isinstance(choice, dict) else choice for choice in choices[:1]]
        return reply["output"] if isinstance(reply.get("output"), list) else [reply]
    return reply if isinstance(reply, list) else [{"role": "assistant", "content": reply}]


def chat_tools(definitions: Any) -> list[Tool]:
    if not isinstance(definitions, list):
        raise ValueError("its tools are not a list")
    return [Tool(one) if isinstance(one, str) else _tool(one) for one in definitions]


def _tool(definition: Any) -> Tool:
    inner = definition.get("function", definition.get("custom", definition)) if isinstance(definition, dict) else None
    if not isinstance(inner, dict) or not (name := inner.get("name") or inner.get("type")):
        raise ValueError("a tool has no name")
    schema = inner.get("parameters") or inner.get("input_schema") or inner.get("inputSchema") or {}
    if not isinstance(schema, dict):
        raise ValueError("a tool's parameters are not an object")
    return Tool(as_text(name), as_text(inner.get("description")), schema)


def _read(item: Any) -> _Placed:
    if not isinstance(item, dict):
        raise ValueError("it is not an object")
    role = item.get("role") or item.get("from")
    if not isinstance(role, str) or item.get("type") == "additional_tools":
        yield from _response_item(item)
        return
    if _BODIES.isdisjoint(item):
        raise ValueError("it has neither content nor tool calls")
    role = role.strip().lower()
    role = _ROLES.get(role, role)
    content = item.get("content", item.get("value"))
    if role == "tool":
        failed = item.get("is_error") is True or item.get("status") == "error"
        yield "", _result(item.get("tool_call_id"), content, failed, as_text(item.get("name")))
        return
    calls = item.get("tool_calls") or ([item["function_call"]] if item.get("function_call") else None)
    message = Message(
        role,
        tool_calls=_calls(calls) if calls else None,
        reasoning=item.get("reasoning_content") or item.get("reasoning"),
    )
    if isinstance(content, list):
        yield from _blocks(message, content)
    else:
        message.content = _in_place_of_content(item) if content is None else content
        yield "", message


def _calls(calls: Any) -> list[Call]:
    try:
        return msgspec.convert(calls, _CALLS)
    except msgspec.ValidationError:
        if not isinstance(calls, list):
            raise
        return msgspec.convert(list(map(_as_function_call, calls)), _CALLS)


def _as_function_call(call: Any) -> Any:
    """A custom tool takes free text as its `input`."""
    if isinstance(call, dict) and isinstance(custom := call.get("custom"), dict):
        return {"id": call.get("id"), "name": custom.get("name"), "arguments": custom.get("input", "")}
    return call


def _in_place_of_content(item: dict[str, Any]) -> Any:
    if isinstance(audio := item.get("audio"), dict):
        return audio.get("transcript") or "[audio]"
    return item.get("refusal")


def _blocks(whole: Message, blocks: list[Any]) -> _Placed:
    """One message for each stretch of thinking, text and calls, and one for each result, in their order."""
    place, thoughts = "", [as_text(whole.reasoning)] if whole.reasoning else []
    texts: list[str] = []
    calls: list[Call] = []

    def stretch() -> _Placed:
        if texts or thoughts or calls or not blocks:
            yield place, Message(whole.role, "\n\n".join(texts), calls, reasoning="\n\n".join(thoughts))

    for index, block in enumerate(blocks):
        kind = as_text(block.get("type")) if isinstance(block, dict) else ""
        is_result = kind.endswith("tool_result")
        if is_result or (calls and kind not in _CALL_BLOCKS):
            yield from stretch()
            place, texts, thoughts, calls = f"b{index}", [], [], []
        if is_result:
            yield f"r{index}", _result(block.get("tool_use_id"), block.get("content"), block.get("is_error") is True)
        elif kind in _CALL_BLOCKS:
            calls.append(Call(as_text(block.get("id")), None, as_text(block.get("name")), block.get("input", "")))
        elif kind in ("thinking", "redacted_thinking"):
            thoughts.append(as_text(block.get("thinking", "[redacted]")))
        elif text := _block_text(block):
            texts.append(text)
    known = {call.id for call in calls}  # some libraries write each call both ways
    calls += [call for call in whole.tool_calls or () if call.id not in known]
    yield from stretch()


def _response_item(item: dict[str, Any]) -> _Placed:
    kind, call_id = as_text(item.get("type")), as_text(item.get("call_id") or item.get("id"))
    if kind == "reasoning":
        if thought := _text(item.get("content") or item.get("summary") or ""):
            yield "", Message("assistant", reasoning=thought)
    elif kind.endswith("_call_output") or kind in ("program_output", "tool_search_output"):
        output = item.get("output", item.get("result", item.get("tools")))
        yield "", _result(call_id, output, item.get("status") == "failed")
    elif kind.endswith("_call") or kind == "program":
        arguments = next((item[key] for key in _ARGUMENTS if key in item), "")
        call = Call(call_id, None, as_text(item.get("name")) or kind.removesuffix("_call"), arguments)
        yield "", Message("assistant", tool_calls=[call])
        if outcome := item.get("error") or item.get("output") or item.get("outputs") or item.get("results"):
            yield "r", _result(call_id, outcome, bool(item.get("error")))
    elif kind.startswith(_NOTES):
        yield "", Message("system", {key: value for key, value in item.items() if key != "encrypted_content"})
    else:
        raise ValueError("it has no role")


def _result(call_id: Any, content: Any, failed: bool, name: str = "") -> Message:
    return Message("tool", _text(content), tool_call_id=as_text(call_id), name=name, error=failed)


def _text(content: Any) -> str:
    """A list is read as blocks only if it is not plain data, as a tool's result may be."""
    if content and isinstance(content, list) and all(map(_is_block, content)):
        return "\n\n".join(map(_block_text, content))
    return as_text(content)


def _is_block(block: Any) -> bool:
    kind = as_text(block.get("type")) if isinstance(block, dict) else ""
    if kind in _MEDIA:
        return not block.keys().isdisjoint(("source", "image_url", "input_audio", "data", "file", "file_id"))
    return kind.endswith("text") and "text" in block


def _block_text(block: Any) -> str:
    if isinstance(block, dict):
        if block.get("type") in _MEDIA:
            return f"[{block['type']}]"
        if isinstance(text := block.get("text", block.get("refusal")), str) or block.get("type") == "text":
            return as_text(text)
    return as_text(block)
