"""What a provider of tools offers to the sandbox, and the short form in which parameters are written."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

import msgspec

_TYPES: dict[str, dict[str, Any]] = {
    **{name: {"type": "string"} for name in ("str", "string", "text")},
    **{name: {"type": "integer"} for name in ("int", "integer")},
    **{name: {"type": "number"} for name in ("number", "float")},
    **{name: {"type": "boolean"} for name in ("bool", "boolean")},
    "object": {"type": "object"},
    "list": {"type": "array"},
    "any": {},
    "date": {"type": "string", "description": "YYYY-MM-DD"},
    "time": {"type": "string", "description": "HH:MM"},
    "datetime": {"type": "string", "description": "YYYY-MM-DDTHH:MM"},
}
_CLOCKS = {"date": "%Y-%m-%d", "time": "%H:%M", "datetime": "%Y-%m-%dT%H:%M"}
_SHORT = re.compile(r"([\w|.+/-]+)(\[\])?(\?)?(?:=(\S+))?(?:\s+(.*))?", re.DOTALL)


class ToolError(Exception):
    """A call that did not succeed. The agent reads the message."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON Schema."""
    writes: bool = True
    kinds: dict[str, str] = field(default_factory=dict)
    """The short type of each parameter that has one, such as `date`, or `text` for free text."""

    @cached_property
    def _validator(self) -> Any:
        from jsonschema import Draft202012Validator
        from referencing import Registry

        return Draft202012Validator(self.parameters, registry=Registry())  # an empty registry fetches nothing

    def checked(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """The arguments with defaults filled in and times in one spelling. A null stands for "not given"."""
        fields = self.parameters.get("properties", {})
        given = {name: value for name, value in arguments.items() if value is not None or not self.kinds}
        if fault := next(self._validator.iter_errors(given), None):
            place = ".".join(map(str, fault.absolute_path))
            raise ToolError(f"Invalid arguments: {place + ': ' if place else ''}{fault.message[:300]}.")
        for name, value in given.items():
            kind = self.kinds.get(name, "")
            if kind in _CLOCKS:
                given[name] = _clock(name, value, kind)
            elif kind in ("int", "integer"):
                given[name] = int(value)
        return {name: fields[name].get("default") for name in self.kinds} | given


class Provider:
    """Subclass this to bring tools from elsewhere, such as an MCP server."""

    tools: list[Tool]

    def call(self, name: str, arguments: dict[str, Any]) -> Any:
        """A JSON value, or a ToolError. The arguments fit the tool's schema."""
        return getattr(self, name)(**arguments)

    def view(self) -> dict[str, Any]:
        """Its part of the state as JSON values, never altered afterwards. What changes here must be allowed to."""
        return {}

    def readers(self) -> dict[str, Callable[..., Any]]:
        """Read-only functions for predicates to call."""
        return {}

    def close(self) -> None:
        pass


def declare(name: str, about: str, params: dict[str, Any], writes: bool = True) -> Tool:
    """A parameter is a JSON Schema, or `TYPE[][?][=DEFAULT] description`, where `a|b` is a choice of words."""
    fields, required, kinds = {}, [], {}
    for written, form in params.items():
        key = written.removesuffix("?")
        fields[key], kinds[key], optional = _parameter(form) if isinstance(form, str) else (form, "", False)
        if not (optional or key != written or "default" in fields[key]):
            required.append(key)
    schema = {"type": "object", "properties": fields, "required": required, "additionalProperties": False}
    return Tool(name, about.strip(), schema, writes, kinds)


def _parameter(form: str) -> tuple[dict[str, Any], str, bool]:
    match = _SHORT.fullmatch(form.strip())
    if not match or not (match[1] in _TYPES or "|" in match[1]):
        raise ValueError(f"`{form}` starts with none of the types {', '.join(_TYPES)} or a|b")
    kind, many, optional, default, about = match.groups()
    schema = dict(_TYPES[kind]) if kind in _TYPES else {"type": "string", "enum": kind.split("|")}
    if many:
        schema = {"type": "array", "items": schema}
    if about:
        schema["description"] = f"{about} ({schema['description']})" if "description" in schema else about
    if default:
        schema["default"] = default if schema.get("type") == "string" else msgspec.json.decode(default)
    return schema, kind + (many or ""), bool(optional)


def _clock(name: str, value: str, kind: str) -> str:
    try:
        when = datetime.fromisoformat(f"2000-01-01T{value.zfill(5)}" if kind == "time" else value)
    except ValueError:
        when = None
    if when is None or when.utcoffset() or (kind == "datetime" and len(value) <= 10):
        raise ToolError(f"Invalid arguments: {name} must be written as {_TYPES[kind]['description']}.")
    return when.strftime(_CLOCKS[kind])
