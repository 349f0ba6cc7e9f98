from argparse import ArgumentParser
from typing import Any

from benchmarks.actions.runs import set_archived
from benchmarks.models import Run
from harnesslab.commands import Command as Base


class Command(Base):
    help = "Hide a run from the list of runs and from new audits. Nothing is deleted."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("run", metavar="RUN")
        parser.add_argument("--undo", action="store_true", help="bring an archived run back")

    def handle(self, *, run: str, undo: bool, **options: Any) -> None:
        set_archived(None, Run.objects.named(run), not undo)
        self.answer({"name": run, "archived": not undo}, f"{'Restored' if undo else 'Archived'} {run}.")
