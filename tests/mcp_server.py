"""A real MCP server that keeps notes in memory: on stdio, or with `http` on a loopback port that it prints."""

import socket
import sys

import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

START = {"milk": "Buy milk"}
notes = dict(START)
server = MCPServer("notes", log_level="ERROR")


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def list_notes() -> dict[str, str]:
    """Every note, by title."""
    return notes


@server.tool()
def add_note(title: str, text: str) -> str:
    """Adds a note."""
    if title in notes:
        raise ToolError(f"There is already a note titled {title}.")
    notes[title] = text
    return "Added."


@server.tool()
def restore() -> str:
    """Puts the first notes back."""
    notes.clear()
    notes.update(START)
    return "Restored."


if __name__ == "__main__":
    if sys.argv[1:] == ["http"]:
        listener = socket.create_server(("127.0.0.1", 0))
        print(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", flush=True)
        uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="error")).run([listener])
    else:
        server.run()
