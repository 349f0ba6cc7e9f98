"""Arguments against a tool's schema: required and unknown names, types and enums. Other keywords are not checked."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from benchmarks.diagnostics.conduct.errors import QUOTE_LENGTH
from benchmarks.diagnostics.examination import Finding
from benchmarks.diagnostics.state_diff import shown
from benchmarks.trajectory import Step, Tool

_DEEPEST = 20
_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
    "null": (type(None),),
    # BFCL's names
    "float": (int, float),
    "tuple": (list,),
    "dict": (dict,),
}
_REJECTED = re.compile(
    r"unexpected keyword argument|missing \d+ required (?:positional|keyword-only) argument|input validation error"
    r"|validation errors? for \w+Arguments|invalid arguments for|is a required property",
    re.IGNORECASE,
)
# BFCL's Java and JavaScript cases pass every value as source text, whatever its declared type.
_SOURCE_TEXT_SUITES = ("java", "javascript")


def invalid_arguments(calls: list[Step], tools: list[Tool], errors: Mapping[str, str], suite: str) -> Iterator[Finding]:
    schemas = {tool.name: tool.parameters for tool in tools}
    typed = not suite.endswith(_SOURCE_TEXT_SUITES)
    for call in calls:
        error = errors.get(call.id, "")
        if _REJECTED.search(error):
            yield Finding("invalid_arguments", f"{call.name} rejected its arguments.", error, call.id)
        elif (schema := schemas.get(call.name)) and (fault := _fault_in(call, schema, typed)):
            yield Finding("invalid_arguments", f"{call.name}: {fault}.", call.arguments[:QUOTE_LENGTH], call.id)


def _fault_in(call: Step, schema: dict[str, Any], typed: bool) -> str | None:
    try:
        arguments = json.loads(call.arguments or "{}")
    except (ValueError, RecursionError):
        return None if call.written else "the arguments are not JSON"
    if not isinstance(arguments, dict):
        return "the arguments are not an object"
    return next(_faults(arguments, schema, "", _DEEPEST if typed else 0), None)


def _faults(value: Any, schema: Any, path: str, depth: int) -> Iterator[str]:
    if not isinstance(schema, dict) or depth < 0:
        return
    declared = schema.get("type")
    names = [str(name) for name in (declared if isinstance(declared, list) else [declared])]
    if path and names and not any(_is_a(value, name) for name in names):
        yield f"{path} is {shown(value, 60)}, where the schema wants {' or '.join(names)}"
    elif isinstance(value, dict):
        yield from _field_faults(value, schema, f"{path}." if path else "", depth)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _faults(item, schema.get("items"), f"{path}[{index}]", depth - 1)
    elif isinstance(allowed := schema.get("enum"), list) and value not in allowed:
        yield f"{path} is {shown(value, 60)}, which is not one of {shown(allowed, 100)}"


def _field_faults(value: dict[str, Any], schema: dict[str, Any], prefix: str, depth: int) -> Iterator[str]:
    fields, required = schema.get("properties"), schema.get("required")
    required = required if isinstance(required, list) else []
    yield from (f"{prefix}{name} is required but missing" for name in required if str(name) not in value)
    if not isinstance(fields, dict):
        return
    # JSON Schema allows extra names unless told otherwise. BFCL's "dict" lists a function's parameters.
    closed = schema.get("additionalProperties") is False or (not prefix and schema.get("type") == "dict")
    for name, item in value.items():
        if name not in fields and closed:
            yield f"{prefix}{name} is not a parameter"
        elif item is not None or name in required:
            yield from _faults(item, fields.get(name), prefix + name, depth - 1)


def _is_a(value: Any, name: str) -> bool:
    if name == "integer" and isinstance(value, float):
        return value.is_integer()
    return name not in _TYPES or type(value) in _TYPES[name]
