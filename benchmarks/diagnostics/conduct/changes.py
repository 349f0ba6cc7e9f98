"""What changed in the environment between one snapshot and the next."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from benchmarks.diagnostics.bfcl_state import plain
from benchmarks.diagnostics.examination import Change
from benchmarks.diagnostics.state_diff import ABSENT, differences, shown
from benchmarks.trajectory import Step, Trajectory


def changes_in(record: Trajectory, errors: Mapping[str, str]) -> list[Change]:
    turns: dict[int, list[Step]] = {}
    for step in record.steps if record.states else ():
        turns.setdefault(step.turn, []).append(step)
    changes = []
    for earlier, later in pairwise(record.states):
        steps = turns.get(later.turn)
        if not steps or earlier.state == later.state:
            continue
        writes = [step for step in steps if step.writes and step.id not in errors]
        cause = writes[0] if len(writes) == 1 and later.turn == earlier.turn + 1 else steps[-1]
        for found in differences(plain(earlier.state), plain(later.state)):
            changes.append(Change(cause.id, found.path, _text(found.before), _text(found.after)))
    return changes


def _text(value: Any) -> str | None:
    return None if value is ABSENT else shown(value)
