"""What leads read. What annotators read is in `review.py`."""

from datetime import datetime

from pydantic import Field

from adjudication import models
from harnesslab.api.bodies import Shape


class Audit(Shape):
    id: int
    name: str
    run_ids: list[int]
    items: int = Field(validation_alias="size")
    labels_per_item: int
    show_reference: bool
    imported: bool
    by_model: bool
    """Some or all of its labels are a model's."""
    demo: bool
    created_at: datetime
    closed_at: datetime | None


class Item(Shape):
    id: int
    run_id: int
    trajectory_id: int
    case: str | None
    trial: int | None
    state: models.State
    ruling: str = Field(validation_alias="outcome")
    """The one in force: pass, fail or undecidable, and empty without one."""
    verdict: str | None
    """The official evaluation's, or that of the one named in `evaluation`."""
    causes: list[str] | None
    passes: int
    fails: int
    unsures: int
    flagged: bool
    unblinded: bool


class OnItem(Shape):
    id: int
    item_id: int
    trajectory_id: int
    suite: str | None
    case: str | None
    trial: int | None
    unblinded: bool
    """It rests on someone who had opened the trajectory's verdicts."""
    created_at: datetime


class Label(OnItem):
    annotator: str
    value: str
    note: str
    step_notes: dict[str, str]
    """By step id."""
    broken: bool
    seconds: float
    guideline_version: int
    current: bool
    """False once the annotator has revised it."""


class Ruling(OnItem):
    kind: models.Ruling.Kind
    outcome: str
    """Empty where it takes an earlier ruling back."""
    reason: str
    by: str | None
    current: bool
    """False once the item has a later one."""
