from typing import Any

from benchmarks.actions.verifying import verify
from harnesslab.commands import Command as Base
from harnesslab.errors import Refusal


class Command(Base):
    help = "Recheck every original, trajectory and verdict, and name any damage."

    def handle(self, **options: Any) -> None:
        found = verify()
        self.answer(
            found,
            *(f"Damaged {one.kind} {one.id} ({one.where}): {one.fault}." for one in found.damage),
            f"Originals checked: {found.originals:,}. Trajectories: {found.trajectories:,}. "
            f"Verdicts: {found.verdicts:,}. Damaged: {len(found.damage):,}.",
        )
        if found.damage:
            raise Refusal("Stored data is damaged; restore a backup that was taken before the damage.")
