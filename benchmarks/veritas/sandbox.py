"""A fresh world for one attempt: its providers, their tools and their joint state."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.veritas.state import State
from benchmarks.veritas.task import Task
from benchmarks.veritas.toolkits.database import Database
from benchmarks.veritas.toolkits.declared import Declared
from benchmarks.veritas.toolkits.files import Files
from benchmarks.veritas.tools import Provider, Tool, ToolError


class Sandbox:
    def __init__(self, task: Task, others: Sequence[Provider] = ()) -> None:
        """It closes the other providers along with its own."""
        self.declared = Declared(task)
        self.folder: Path | None = None
        self._providers: list[Provider] = []
        with ExitStack() as self._cleanup:
            for provider in (self.declared, *others):
                self._add(provider)
            self._add_toolkits(task)
            self.tools: dict[str, Tool] = {}
            self._owners: dict[str, Provider] = {}
            for provider in self._providers:
                for tool in provider.tools:
                    if tool.name in self.tools:
                        raise ToolError(f"two tools are named `{tool.name}`")
                    self.tools[tool.name], self._owners[tool.name] = tool, provider
            self.refresh()
            self.start = self.state
            self._cleanup = self._cleanup.pop_all()

    def call(self, tool: Tool, arguments: dict[str, Any]) -> Any:
        try:
            return self._owners[tool.name].call(tool.name, arguments)
        finally:
            if tool.writes:
                self.refresh()

    def refresh(self) -> None:
        self.state: State = {name: part for each in self._providers for name, part in each.view().items()}

    def readers(self) -> dict[str, Callable[..., Any]]:
        return {name: reader for each in self._providers for name, reader in each.readers().items()}

    def close(self) -> None:
        self._cleanup.close()

    def _add(self, provider: Provider) -> None:
        self._providers.append(provider)
        self._cleanup.callback(provider.close)

    def _add_toolkits(self, task: Task) -> None:
        world = task.world
        if world.files is None and not world.sql and not world.git:
            return
        self.folder = Path(self._cleanup.enter_context(TemporaryDirectory(prefix="veritas-"))).resolve()
        if world.sql:
            self._add(Database(self.folder / "database.sqlite", world.sql, world.now))
        if world.files is not None or world.git:
            files = Files(self.folder / "files")
            self._add(files)
            if world.git:
                from benchmarks.veritas.toolkits.git import Git  # dulwich is slow to import

                self._add(Git(files, world))
            files.put(world.files or {})
