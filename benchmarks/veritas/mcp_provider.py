"""Tools from the operator's MCP servers. Gates see a server only through its read-only tools."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

import msgspec

from benchmarks.veritas.task import Task
from benchmarks.veritas.tools import Provider, Tool, ToolError
from harnesslab.errors import Refusal
from harnesslab.mcp_client import McpConnection


def connect(task: Task) -> list[Provider]:
    """The task's servers, each in its starting state."""
    with ExitStack() as opened:
        providers: list[Provider] = []
        for name in sorted(set(task.world.servers)):  # one order, as each may wait for a lock
            connection = McpConnection(name)
            opened.callback(connection.close)
            providers.append(McpProvider(connection))
        opened.pop_all()
    return providers


class McpProvider(Provider):
    def __init__(self, connection: McpConnection) -> None:
        self._connection = connection
        self._outage: Refusal | None = None
        reset = connection.server.reset
        if reset and connection.call(reset, {}).failed:
            raise Refusal(f"The reset tool {reset!r} of the MCP server {connection.name} failed.")
        offered = [tool for tool in connection.tools.values() if tool.name != reset]
        self.tools = [Tool(tool.name, tool.description, tool.parameters, not tool.read_only) for tool in offered]
        self._reads = [tool for tool in self.tools if not tool.writes]

    def call(self, name: str, arguments: dict[str, Any]) -> Any:
        try:
            result = self._connection.call(name, arguments)
        except Refusal as outage:
            self._outage = outage
            raise
        if result.failed:
            raise ToolError(result.text)
        if isinstance(value := result.structured, dict):
            return value.get("result") if self._connection.tools[name].wraps_result else value
        try:
            return msgspec.json.decode(result.text)
        except (msgspec.DecodeError, RecursionError):
            return result.text

    def view(self) -> dict[str, Any]:
        whole = [tool.name for tool in self._reads if not tool.parameters.get("required")]
        try:
            return {self._connection.name: {name: self.call(name, {}) for name in whole}}
        except ToolError as error:
            raise Refusal(f"The state of the MCP server {self._connection.name} cannot be read: {error}") from None

    def readers(self) -> dict[str, Callable[..., Any]]:
        return {tool.name: partial(self._read, tool.name) for tool in self._reads}

    def close(self) -> None:
        self._connection.close()
        if self._outage:  # a gate takes any exception for a failure, and an outage is not the agent's
            raise self._outage

    def _read(self, name: str, /, **arguments: Any) -> Any:
        return self.call(name, arguments)
