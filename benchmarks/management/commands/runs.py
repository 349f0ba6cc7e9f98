from argparse import ArgumentParser
from typing import Any

from benchmarks.models import Run
from harnesslab.commands import Command as Base
from harnesslab.commands import rate_text, table


class Command(Base):
    help = "List the runs, with their official scores."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--archived", action="store_true", help="list the archived runs instead")

    def handle(self, *, archived: bool, **options: Any) -> None:
        runs = Run.objects.filter(archived_at__isnull=not archived).select_related("official").order_by("pk")
        rows = [
            (
                run.name,
                run.benchmark_title,
                run.size,
                "diagnostic" if run.diagnostic else rate_text(run.official.score.rate if run.official else None),
            )
            for run in runs
        ]
        listed = [
            {
                "name": r.name,
                "benchmark": r.benchmark,
                "model": r.model,
                "trajectories": r.size,
                "diagnostic": r.diagnostic,
            }
            for r in runs
        ]
        nothing = "No run is archived." if archived else "No runs yet; `harnesslab import PATH` adds one."
        self.answer({"runs": listed}, table(["Run", "Benchmark", "Trajectories", "Score"], rows) if rows else nothing)
