"""Where a τ²-bench run keeps its settings, tasks and simulations: in one file, or a file and a folder."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from benchmarks.formats.json_stream import JsonStream, open_json
from benchmarks.formats.reading import SourceFile
from benchmarks.formats.tau.shapes import EmbeddedTask, Info, Simulation

_WRAPPER_FIELDS = ("timestamp", "domain", "agent", "model")


@dataclass
class Header:
    info: Info = field(default_factory=Info)
    tasks: list[EmbeddedTask] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)
    """Top-level text. Home-made wrappers name the domain and model there."""
    indexed: int = 0
    """How many simulations the index lists."""


@dataclass
class Layout:
    results: SourceFile | None
    parts: list[SourceFile] = field(default_factory=list)
    """Files that hold one simulation each."""

    def header(self) -> Header:
        header = Header()
        if self.results is None:
            return header
        seen: set[str] = set()
        with open_json(self.results, progress=False) as stream:
            for key in stream.keys():  # noqa: SIM118 - not a dict
                if key == "simulations" and {"info", "tasks"} <= seen and not self.parts:
                    break
                seen.add(key)
                _read_member(stream, key, header)
        return header

    def simulations(self, *, progress: bool) -> Generator[Simulation, None, None]:
        if self.results:
            with open_json(self.results, progress=progress) as stream:
                for key in stream.keys():  # noqa: SIM118 - not a dict
                    if key == "simulations" and stream.peek() != "n":
                        yield from stream.items(Simulation, "simulation")
                    else:
                        stream.skip()
                stream.finish()
        for part in self.parts:
            with open_json(part, progress=progress) as stream:
                simulation = stream.value(Simulation, "its simulation")
                stream.finish()
            yield simulation

    def is_empty(self) -> bool:
        with closing(self.simulations(progress=False)) as simulations:
            return next(simulations, None) is None


def _read_member(stream: JsonStream, key: str, header: Header) -> None:
    opener = stream.peek()
    if key == "info" and opener != "n":
        header.info = stream.value(Info, '"info"')
    elif key == "tasks" and opener != "n":
        header.tasks = list(stream.items(EmbeddedTask, "task"))
    elif key == "simulation_index" and opener == "[":
        header.indexed = sum(1 for _ in stream.items(dict[str, Any], "index entry"))
    elif key in _WRAPPER_FIELDS and opener == '"':
        header.notes[key] = stream.value(str, f'"{key}"')
    elif key == "simulations" and opener == "[":
        for _ in stream.items(dict[str, Any], "simulation"):
            pass
    else:
        stream.skip()
