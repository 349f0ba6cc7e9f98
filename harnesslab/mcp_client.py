"""A blocking connection to one of the operator's MCP servers. The SDK is slow to load, so the first one loads it."""

import fcntl
import os
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from harnesslab.config import McpServer, load_config
from harnesslab.errors import Refusal
from harnesslab.local.home import Home

MOST_PAGES = 50


@dataclass(frozen=True)
class McpTool:
    name: str
    description: str
    parameters: dict[str, Any]
    read_only: bool
    wraps_result: bool
    """Its output is declared as an object with the one field `result`, as SDKs wrap lists and plain values."""


@dataclass(frozen=True)
class McpResult:
    text: str
    structured: Any
    failed: bool


def server_named(name: str) -> McpServer:
    servers = load_config().mcp
    if name not in servers:
        raise Refusal(f"No MCP server is named {name!r}; the configuration file has {', '.join(servers) or 'none'}.")
    return servers[name]


@contextmanager
def _sole_use(name: str) -> Iterator[None]:
    """A server that needs a reset keeps one state, so connections from this data folder take turns."""
    folder = Home.from_environment().path / "work"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (folder / f"mcp-{name.encode().hex()}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


class McpConnection:
    """A program is started afresh in an empty folder. An outage is a `Refusal`; a tool's own error is a result."""

    def __init__(self, name: str) -> None:
        from anyio.from_thread import start_blocking_portal

        self.name, self.server = name, server_named(name)
        key = self.server.key()
        with self._outages(), ExitStack() as stack:
            if self.server.reset:
                stack.enter_context(_sole_use(name))
            folder = stack.enter_context(TemporaryDirectory(prefix="mcp-"))
            self._portal = stack.enter_context(start_blocking_portal())
            self._client = stack.enter_context(self._portal.wrap_async_context_manager(self._connect(folder, key)))
            self.tools = {tool.name: tool for tool in self._listed()}
            self._stack = stack.pop_all()

    def call(self, tool: str, arguments: dict[str, Any]) -> McpResult:
        from mcp import MCPError
        from mcp.types import INVALID_PARAMS

        with self._outages():
            try:
                result = self._portal.call(self._client.call_tool, tool, arguments)
            except MCPError as error:
                if error.code != INVALID_PARAMS:
                    raise
                return McpResult(error.message, None, failed=True)
        text = "\n".join(getattr(part, "text", f"[{part.type}]") for part in result.content)
        return McpResult(text, result.structured_content, bool(result.is_error))

    def close(self) -> None:
        with suppress(Exception):  # a server that is already gone has been reported by the call that found it so
            self._stack.close()

    def _listed(self) -> Iterator[McpTool]:
        cursor = None
        for _ in range(MOST_PAGES):
            page = self._portal.call(partial(self._client.list_tools, cursor=cursor))
            for tool in page.tools:
                reads = tool.name in self.server.read_only or bool(tool.annotations and tool.annotations.read_only_hint)
                wraps = list((tool.output_schema or {}).get("properties", ())) == ["result"]
                yield McpTool(tool.name, tool.description or "", tool.input_schema, reads, wraps)
            if not (cursor := page.next_cursor):
                return
        raise Refusal(f"The MCP server {self.name} lists more than {MOST_PAGES} pages of tools.")

    @asynccontextmanager
    async def _connect(self, folder: str, key: str) -> AsyncIterator[Any]:
        import httpx2
        from mcp import Client, StdioServerParameters
        from mcp.client.stdio import stdio_client
        from mcp.client.streamable_http import streamable_http_client

        server = self.server
        async with AsyncExitStack() as stack:
            if server.url:
                headers = {"Authorization": f"Bearer {key}"} if key else {}
                http = httpx2.AsyncClient(headers=headers, trust_env=False, timeout=server.timeout)
                transport = streamable_http_client(server.url, http_client=await stack.enter_async_context(http))
            else:
                env = {name: os.environ[name] for name in server.env if name in os.environ}
                program = StdioServerParameters(command=server.command[0], args=server.command[1:], env=env, cwd=folder)
                transport = stdio_client(program, stack.enter_context(Path(os.devnull).open("w")))  # noqa: SIM115
            yield await stack.enter_async_context(Client(transport, read_timeout_seconds=server.timeout))

    @contextmanager
    def _outages(self) -> Iterator[None]:
        try:
            yield
        except Refusal:
            raise
        except Exception as error:  # the SDK passes on whatever its transports raise, often in groups
            cause: BaseException = error
            while isinstance(cause, BaseExceptionGroup):
                cause = cause.exceptions[0]
            raise Refusal(f"The MCP server {self.name} did not answer ({type(cause).__name__}).") from error
