"""What a format is given and what it hands to the importer."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from benchmarks.trajectory import Label, Trajectory, Verdict
from harnesslab.errors import Refusal

EvaluatorKind = Literal["deterministic", "llm", "mixed"]


@dataclass(frozen=True)
class SourceFile:
    path: Path
    """Where the bytes are. It may be a stored original, so its name and its neighbours mean nothing."""
    name: str
    """The end of the path as the user had it, with forward slashes. Folder names may hold the model or judge."""
    on_read: Callable[[int], None] = field(default=lambda count: None, compare=False)
    """Told each number of bytes consumed while attempts are read, for progress."""
    named: bool = field(default=False, compare=False)
    """The user named this file rather than a folder around it, so it is refused where another would be skipped."""


@dataclass(frozen=True)
class ReadOptions:
    """What the user said about the files, where content cannot tell."""

    fields: Mapping[str, str] = field(default_factory=dict)
    """For chat logs: a field's usual name to its dotted path in these records."""


class BadFile(Refusal):
    def __init__(self, file: SourceFile, cause: str) -> None:
        super().__init__(f"{file.name}: {cause}")


@dataclass(frozen=True)
class Evaluator:
    name: str
    kind: EvaluatorKind
    official: bool = False
    """The benchmark's published scores use it. Without one, a run's first evaluator stands in."""
    placeholder: str = ""
    """The name that it goes by where the files do not give its own."""


@dataclass(slots=True)
class Attempt:
    identity: bytes
    """A 16-byte hash of what the agent did: equal in every file that holds this attempt, whatever verdicts or
    task details come with it, and unchanged by a parser fix."""
    trajectory: Trajectory
    verdicts: list[Verdict] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    corrected: bool = False
    """The files prove their own task list wrong, so this record replaces one that was read from less of them."""


@dataclass
class Reading:
    """One pass over the files of one run. Readings that hold the same attempts are joined by the importer.

    `attempts` is lazy and may fill in the other fields as it goes: read them only once it is exhausted.
    """

    format: str
    files: list[SourceFile]
    attempts: Iterable[Attempt] = ()
    name: str = ""
    """A readable name for the run; the importer makes it unique."""
    model: str = ""
    evaluators: list[Evaluator] = field(default_factory=list)
    provenance: dict[str, str] = field(default_factory=dict)
    """Label to value, as the run page shows them: harness version, settings, seed. Never a key or a traceback."""
    notices: list[str] = field(default_factory=list)
    """Sentences for whoever imports or reads the run: what is missing, doubtful or was corrected."""


@dataclass
class Recognised:
    readings: list[Reading] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """A sentence for each file that was left out, naming it and the cause."""
    options: ReadOptions = field(default_factory=ReadOptions)

    def skip(self, file: SourceFile, cause: str) -> None:
        if file.named:
            raise BadFile(file, cause)
        self.skipped.append(f"{file.name}: {cause}")
