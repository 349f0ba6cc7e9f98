"""A task, with its domain folded in."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.veritas.shapes import DomainShape, TurnShape
from benchmarks.veritas.tools import Tool


@dataclass(frozen=True)
class Task:
    id: str
    """`DOMAIN/NAME`, from its folder and its file."""
    path: Path
    digest: str
    """Of the task's and the domain's content."""
    about: str
    tags: list[str]
    world: DomainShape
    tools: list[Tool]
    """The declared ones; toolkits and actions add theirs."""
    turns: list[TurnShape]
    open: list[str]
    """Arguments, as `tool.parameter`, that have more than one right value."""

    @property
    def domain(self) -> str:
        return self.id.partition("/")[0]
