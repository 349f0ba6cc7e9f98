"""Carries a call into the sandbox, through the injected faults and the caps on size."""

from typing import Any

import msgspec

from benchmarks.veritas.records import Action
from benchmarks.veritas.sandbox import Sandbox
from benchmarks.veritas.shapes import Fault, listed
from benchmarks.veritas.state import changes
from benchmarks.veritas.tools import Tool, ToolError

MOST_ARGUMENT_BYTES, DEEPEST = 100_000, 20
_FAULTS = {
    "fail": "The service is temporarily unavailable. Nothing was done; try again.",
    "down": "The service is out of order until further notice. Nothing was done.",
    "timeout": "The request timed out. It is not known whether it took effect.",
}


class Caller:
    def __init__(self, sandbox: Sandbox, most_output: int) -> None:
        self._sandbox, self._most_output = sandbox, most_output
        self._faults: dict[str, list[Fault]] = {}

    def inject(self, faults: dict[str, Fault | list[Fault]]) -> None:
        self._faults |= {tool: list(listed(kinds)) for tool, kinds in faults.items()}

    def run(self, action: Action, tool: Tool, arguments: dict[str, Any]) -> None:
        pending = self._faults.get(tool.name) or ["ok"]
        fault, before = pending[0], self._sandbox.state
        # A call that the tool itself refuses raises here, and so does not use up a timeout.
        result = None if fault in ("fail", "down") else self._sandbox.call(tool, arguments)
        action.changes = [change.as_json() for change in changes(before, self._sandbox.state)]
        if fault != "down":
            del pending[0]
        if fault != "ok":
            action.fault = fault
            raise ToolError(_FAULTS[fault])
        action.result = result
        if len(text := action.text) > self._most_output:
            action.result = f"{text[: self._most_output]}\n[Cut off after {self._most_output:,} characters.]"


def storable(sent: Any) -> str:
    """Whatever an agent sent, as text that a record can hold."""
    try:
        return str(sent)[:MOST_ARGUMENT_BYTES].encode(errors="replace").decode()
    except RecursionError:
        return "(nested too deeply)"


def read_arguments(arguments: dict[str, Any] | str) -> dict[str, Any]:
    try:
        text = (arguments.strip() or "{}").encode() if isinstance(arguments, str) else msgspec.json.encode(arguments)
        if len(text) > MOST_ARGUMENT_BYTES:
            raise ToolError(f"The arguments are larger than {MOST_ARGUMENT_BYTES:,} bytes.")
        found = msgspec.json.decode(text, type=dict[str, Any])
    except (ValueError, TypeError, RecursionError):
        raise ToolError("The arguments are not a JSON object.") from None
    level: list[Any] = [found]
    for _ in range(DEEPEST):
        nests = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [part for nest in nests for part in nest]):
            return found
    raise ToolError(f"The arguments are nested more than {DEEPEST} deep.")
