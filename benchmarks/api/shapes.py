from datetime import datetime
from typing import Annotated, Any

from pydantic import Field

from benchmarks import trajectory
from harnesslab.api.bodies import Shape, described_as


class Run(Shape):
    id: int
    name: str
    benchmark: str
    format: str
    model: str
    trajectories: int = Field(validation_alias="size")
    cases: int
    demo: bool
    diagnostic: bool
    """A retry whose score is not one to report."""
    archived_at: datetime | None
    created_at: datetime


class Tally(Shape):
    passed: int
    failed: int
    errors: int
    """Could not be scored."""
    abstained: int


class Evaluation(Shape):
    id: int
    name: str
    kind: str
    official: bool = Field(validation_alias="is_official")
    verdicts: Tally = Field(validation_alias="score")


class RunDetail(Run):
    provenance: list[tuple[str, Any]]
    """Pairs of label and value."""
    notices: list[str]
    evaluations: list[Evaluation] = Field(validation_alias="evaluation_list")


class Entry(Shape):
    trajectory_id: int
    suite: str
    case: str
    """The harness's own id."""
    trial: int
    category: str
    title: str
    calls: int
    tool_errors: int
    verdict: str | None
    """The official evaluation's, or that of the one named in `evaluation`."""


class Trajectory(Shape):
    id: int
    record_version: int
    record: Annotated[Any, described_as(trajectory.Trajectory)]
    """A field that holds its default is left out."""


class Verdict(Shape):
    trajectory_id: int
    outcome: trajectory.Outcome
    score: float | None
    problem: str


class ListedVerdict(Verdict):
    suite: str | None
    case: str | None
    trial: int | None


class ExplainedVerdict(Verdict):
    evaluation_id: int
    evaluator: str
    official: bool
    evidence: Annotated[Any, described_as(trajectory.Evidence)]


class Verdicts(Shape):
    items: list[ExplainedVerdict]


class AddedVerdicts(Shape):
    evaluation: Evaluation
    verdicts: int
    added: int
    """How many of them were new."""
