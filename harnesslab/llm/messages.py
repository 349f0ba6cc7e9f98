"""Chat requests and replies as data, whether they travel live or in a batch file."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

T = TypeVar("T")
Message = dict[str, Any]
_CODE_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)


class NoAnswer(Exception):
    """The model gave nothing usable. `problem` is a short class to filter by."""

    def __init__(self, problem: str, sentence: str) -> None:
        super().__init__(sentence)
        self.problem = problem


class Exchange(Struct, omit_defaults=True):
    """One request and every attempt at it, without headers or keys."""

    request: dict[str, Any]
    reply: str = ""
    """The last body that came back."""
    faults: list[str] = []
    """What went wrong with each attempt that failed."""


class Function(Struct):
    name: str
    arguments: str = ""
    """JSON text as the model wrote it. It may be malformed."""


class ToolCall(Struct):
    function: Function
    id: str = ""
    type: str = "function"


class _Said(Struct):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[ToolCall] | None = None


class _Choice(Struct):
    message: _Said
    finish_reason: str | None = None


class _Completion(Struct):
    choices: list[_Choice]


class Reply(Struct):
    text: str
    tool_calls: list[ToolCall]

    @property
    def message(self) -> Message:
        """To append to the conversation."""
        calls = {"tool_calls": msgspec.to_builtins(self.tool_calls)} if self.tool_calls else {}
        return {"role": "assistant", "content": self.text or (None if calls else ""), **calls}

    def parsed(self, shape: type[T]) -> T:
        text = self.text.strip()
        fenced = _CODE_FENCE.fullmatch(text)
        return decoded(fenced[1] if fenced else text, shape, "The answer does not have the form that was asked for")


def chat_request(
    model: str, messages: Sequence[Message], *, tools: Sequence[Any] = (), shape: type | None = None, **settings: Any
) -> dict[str, Any]:
    """`tools` are in OpenAI's form. `shape` is a msgspec Struct. Settings that are None are left to the endpoint."""
    request = {"model": model, "messages": list(messages)} | {k: v for k, v in settings.items() if v is not None}
    if tools:
        request["tools"] = list(tools)
    if shape:
        schema = {"name": shape.__name__, "strict": True, "schema": _strict_schema(shape)}
        request["response_format"] = {"type": "json_schema", "json_schema": schema}
    return request


def read_reply(body: str) -> Reply:
    choices = decoded(body, _Completion, "The reply is not a chat completion").choices
    if not choices:
        raise NoAnswer("unparseable_reply", "The reply holds no answer.")
    said, ending = choices[0].message, choices[0].finish_reason
    if ending == "length":
        raise NoAnswer("cut_off_reply", "The reply was cut off at the limit on tokens.")
    if said.refusal or ending == "content_filter":
        raise NoAnswer("model_refused", "The model declined to answer.")
    if ending in ("error", "abort"):
        raise NoAnswer("cut_off_reply", "The endpoint broke off the reply.")
    return Reply(said.content or "", said.tool_calls or [])


def decoded(text: str, shape: type[T], complaint: str) -> T:
    try:
        return msgspec.json.decode(text, type=shape)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise NoAnswer("unparseable_reply", f"{complaint} ({str(error)[:200]}).") from None


@cache
def _strict_schema(shape: type) -> dict[str, Any]:
    """Strict mode wants an object at the top, every field required, and no others."""
    (top,), definitions = msgspec.json.schema_components([shape])
    for definition in definitions.values():
        if "properties" in definition:
            definition.update(required=list(definition["properties"]), additionalProperties=False)
            for field in definition["properties"].values():
                field.pop("default", None)
    root = definitions.pop(top["$ref"].rpartition("/")[2])
    return root | ({"$defs": definitions} if definitions else {})
