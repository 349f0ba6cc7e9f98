"""What a program can tell about one trajectory without a model or a label."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol

from msgspec import Struct, field

from benchmarks.trajectory import Trajectory, Verdict

EXAMINATION_VERSION = 1
"""Raise it with any change to a rule: stored runs are then examined again."""

PartOutcome = Literal["pass", "fail", "n/a"]


class Finding(Struct, omit_defaults=True):
    kind: str
    """A key of `kinds.KINDS`."""
    sentence: str
    """What was noticed here, in plain words."""
    quote: str = ""
    """The evidence, verbatim and short."""
    step: str = ""
    evaluator: str = ""
    """Whose verdict it doubts. Empty for conduct."""


class Change(Struct, omit_defaults=True):
    """One field of the environment that the agent changed."""

    step: str
    """The call that did it, or the last step of the turn where only that is known."""
    path: str
    before: str | None = None
    after: str | None = None
    """None where the field did not exist."""


class Conduct(Struct, omit_defaults=True):
    """From the trajectory alone, so annotators see it."""

    findings: list[Finding] = []
    changes: list[Change] = []


class Row(Struct, omit_defaults=True):
    label: str
    expected: str = ""
    actual: str = ""
    met: bool | None = None
    note: str = ""
    nested: bool = False
    """A detail of the row above, such as one argument of a call."""


class Panel(Struct, omit_defaults=True):
    """A table of expected against actual, shown to leads among the steps."""

    title: str
    rows: list[Row] = []
    note: str = ""
    after: str = ""
    """The id of the step that it follows; empty for the end."""
    failed: bool = False
    """The page opens at the first panel that failed."""


class Part(Struct, omit_defaults=True):
    outcome: PartOutcome = "n/a"
    evidence: str = ""


class Parts(Struct, omit_defaults=True):
    invocation: Part = field(default_factory=Part)
    """Were the right tools called, and called properly?"""
    completion: Part = field(default_factory=Part)
    """Was the task carried through to what the user asked?"""
    verification: Part = field(default_factory=Part)
    """Does state or another fact, rather than the agent's word, confirm the outcome?"""


class Examination(Struct, omit_defaults=True):
    findings: list[Finding] = []
    """About the evaluators."""
    corrected: list[Verdict] = []
    """What each given verdict should have been, under the same evaluator name. None, or one for each."""
    panels: list[Panel] = []
    parts: Parts = field(default_factory=Parts)
    changes: list[Change] = []
    """The agent's own changes, where a replay found them. Annotators see these, so never an expected one."""


class Replayer(Protocol):
    """A benchmark's own simulators, in a process of their own."""

    def __call__(self, request: dict[str, Any]) -> dict[str, Any]: ...


@dataclass(frozen=True)
class Subject:
    record: Trajectory
    verdicts: list[Verdict]
    """From the evaluators that came with the files, the official one first."""
    conduct: list[Finding]
    replay: Replayer | None = None
