from argparse import ArgumentParser
from typing import Any

from adjudication.actions.purging import plan_purge, purge_run
from benchmarks.models import Run
from harnesslab.commands import Command as Base
from harnesslab.errors import Refusal


class Command(Base):
    help = "Delete a run for good, with its labels. What other runs share stays."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("run", metavar="RUN")
        parser.add_argument("--yes", action="store_true", help="without this, it only says what would go")

    def handle(self, *, run: str, yes: bool, **options: Any) -> None:
        chosen = Run.objects.named(run)
        purge = purge_run(None, chosen) if yes else plan_purge(chosen)
        what = f"{run} with {', '.join(purge.lines_going)}" if purge.lines_going else run
        if not yes:
            raise Refusal(f"This would delete {what}; add --yes to go ahead.")
        self.answer({"name": run, "deleted": purge.goes, "spared": purge.stays}, f"Deleted {what}.")
