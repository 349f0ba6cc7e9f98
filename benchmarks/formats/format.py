"""What a harness's module gives the registry."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.formats.head import Head
from benchmarks.formats.reading import Reading, Recognised, SourceFile

ONLY_TASKS = "holds tasks but no trajectories."


@dataclass(frozen=True)
class Claim:
    file: SourceFile
    role: str


@dataclass(frozen=True)
class Format:
    title: str
    role_of: Callable[[Head], str | None]
    """The part that a file plays in this format, in the module's own words, or None if it is not one of its files."""
    readings: Callable[[list[Claim], Recognised], list[Reading]]
    """Groups all the claimed files into readings, and passes those that hold no run to `Recognised.skip`."""
    companions: Callable[[Path], list[Path]] = lambda path: []
    """The files or folders without which a file that the user named is incomplete."""
