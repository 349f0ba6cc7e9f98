"""What a harness needs in order to be launched: a subclass of `Runner`, listed in this package's `__init__`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Literal

from benchmarks.runners.workspace import Workspace
from harnesslab.config import Harness

Value = str | int | float | bool
RoleName = Literal["agent", "user", "judge", "embeddings"]


@dataclass(frozen=True)
class Role:
    """A part that a model plays. The admin picks an endpoint for it; one left blank takes the agent's."""

    name: RoleName
    label: str


AGENT = Role("agent", "Agent")
USER = Role("user", "Simulated user")
JUDGE = Role("judge", "Judge")
EMBEDDINGS = Role("embeddings", "Embeddings")


@dataclass(frozen=True)
class Setting:
    """Its type is its default's. Text must be one of `choices`, since the web may not say what runs."""

    name: str
    label: str
    default: Value
    choices: tuple[str, ...] = ()
    least: float | None = None
    most: float | None = None
    help: str = ""


@dataclass(frozen=True)
class Version:
    number: str
    patches: tuple[str, ...] = ()
    """One line for each local change, which differs when the change does: a path and a hash of its content."""


@dataclass(frozen=True)
class Suite:
    name: str
    cases: tuple[str, ...]
    """As the importer reads them into `Trajectory.case`."""
    dataset_hash: str


@dataclass(frozen=True)
class Order:
    """One trial of a few cases. Trials, repeats and concurrency are the job's business."""

    suite: str
    cases: tuple[str, ...]
    settings: Mapping[str, Value] = field(default_factory=dict)
    """Every one of the runner's settings, checked."""
    seed: int = 0
    """Differs for each trial and repeat."""


class Runner:
    """`lacks`, `version` and `suites` serve pages, so they should be quick. Any method may raise `Refusal`."""

    name: ClassVar[str]
    """Its key under [harnesses] in the configuration."""
    title: ClassVar[str]
    needs_install: ClassVar[bool] = True
    """False for one that works in this process, and so needs no entry in the configuration."""
    roles: ClassVar[tuple[Role, ...]] = (AGENT,)
    settings: ClassVar[tuple[Setting, ...]] = ()
    cases_per_unit: ClassVar[int] = 1
    """The most cases in one order. More saves start-up time, and loses more to a cancel."""
    can_rescore: ClassVar[bool] = False
    scorer_executes_output: ClassVar[bool] = True
    """The scorer runs what is in the files, so it may only be given those of jobs that this site launched."""

    def __init__(self, harness: Harness) -> None:
        self.harness = harness

    def lacks(self) -> list[str]:
        """A sentence for each thing that stops a launch. The other methods are called only when there is none."""
        return []

    def lacks_to_rescore(self) -> list[str]:
        """The same for `rescore`, which may need less."""
        return self.lacks()

    def version(self) -> Version:
        raise NotImplementedError

    def suites(self) -> list[Suite]:
        raise NotImplementedError

    def generate(self, order: Order, workspace: Workspace) -> None:
        """Runs and scores the cases, leaving in `workspace.output` only files for the ordinary importer.

        Each order's folder is read apart from the others', and must hold one attempt at each of its cases.
        """
        raise NotImplementedError

    def rescore(self, order: Order, stored: Path, workspace: Workspace) -> None:
        """`stored` is a copy of what `generate` left. Leaves the same attempts, scored afresh, in the same way."""
        raise NotImplementedError
