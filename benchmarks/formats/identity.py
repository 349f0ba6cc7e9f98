"""Tells attempts apart: by a hash across files, and by trial number within one."""

import hashlib
from collections.abc import Iterable, Iterator

from benchmarks.formats.reading import Attempt, Reading


def identity(*groups: Iterable[str]) -> bytes:
    """Stored identities depend on this, so it must never change."""
    parts = [part.encode("utf-8", "surrogatepass") for group in groups for part in group]
    return hashlib.sha256(b"\xff".join(parts)).digest()[:16]  # no UTF-8 text holds that byte


def numbered(attempts: Iterable[Attempt], reading: Reading) -> Iterator[Attempt]:
    """Drop exact repeats, and move an attempt whose trial number is taken to the next one that is free."""
    seen: set[bytes] = set()
    taken: set[tuple[str, str, int]] = set()
    highest: dict[tuple[str, str], int] = {}
    repeats = moved = 0
    for attempt in attempts:
        if attempt.identity in seen:
            repeats += 1
            continue
        seen.add(attempt.identity)
        trajectory = attempt.trajectory
        case = (trajectory.suite, trajectory.case)
        if (*case, trajectory.trial) in taken:
            trajectory.trial = highest[case] + 1
            moved += 1
        taken.add((*case, trajectory.trial))
        highest[case] = max(highest.get(case, 0), trajectory.trial)
        yield attempt
    if repeats:
        reading.notices.append(f"Records that repeat an earlier trajectory were left out: {repeats}.")
    if moved:
        reading.notices.append(f"Trajectories given a new trial number because theirs was taken: {moved}.")
