"""BFCL's three kinds of accepted answer as a `Reference`."""

from typing import Any

from benchmarks.formats.bfcl.call_text import calls_in
from benchmarks.formats.bfcl.categories import is_agentic
from benchmarks.formats.messages import as_text
from benchmarks.trajectory import ExpectedCall, Reference, Tool


def reference_of(accepted: Any, category: str, tools: list[Tool]) -> Reference:
    """`accepted` is a dataset's `ground_truth` or a failure's `possible_answer`; `extra` keeps it as written."""
    reference = Reference(extra={"accepted": accepted})
    items = accepted if isinstance(accepted, list) else [accepted]
    if is_agentic(category):
        reference.answer = " or ".join(map(as_text, items))
        return reference
    for turn, item in enumerate(items, 1):
        if isinstance(item, dict):
            reference.calls += [
                ExpectedCall(name, _first_accepted(choices), 1)
                for name, choices in item.items()
                if isinstance(choices, dict)
            ]
        elif isinstance(item, list):
            reference.calls += [
                ExpectedCall(name, _by_name(name, arguments, tools), turn)
                for text in item
                for name, arguments in calls_in(as_text(text)) or ()
            ]
    return reference


def _first_accepted(value: Any) -> Any:
    """Each parameter lists its accepted values, where "" means that it may be left out."""
    if isinstance(value, list):
        return [_first_accepted(item) for item in value]
    if not isinstance(value, dict):
        return value
    chosen = {}
    for name, choices in value.items():
        if given := [choice for choice in (choices if isinstance(choices, list) else [choices]) if choice != ""]:
            chosen[name] = _first_accepted(given[0])
    return chosen


def _by_name(tool_name: str, arguments: dict[str, Any], tools: list[Tool]) -> dict[str, Any]:
    if "#1" not in arguments:
        return arguments
    properties = next((tool.parameters.get("properties") for tool in tools if tool.name == tool_name), None)
    names = {f"#{n}": name for n, name in enumerate(properties if isinstance(properties, dict) else (), 1)}
    return {names.get(key, key): value for key, value in arguments.items()}
