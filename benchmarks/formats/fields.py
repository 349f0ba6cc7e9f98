"""Checked types for the fields that every harness has."""

import math
from typing import Annotated

from msgspec import Meta

CaseId = str | int
Trial = Annotated[int, Meta(ge=0, le=1_000_000)]
_MAX_CASE_ID = 1000
_FULL_REWARD_TOLERANCE = 1e-6


def check_case_id(case: CaseId) -> None:
    """For a struct's `__post_init__`, where a ValueError is reported with its place in the record."""
    if not 0 < len(str(case)) <= _MAX_CASE_ID:
        raise ValueError(f"A task's id must have 1 to {_MAX_CASE_ID} characters")


def finite(reward: float | None) -> float | None:
    """NaN means unscored."""
    return reward if reward is not None and math.isfinite(reward) else None


def is_full(reward: float) -> bool:
    return abs(reward - 1) <= _FULL_REWARD_TOLERANCE
