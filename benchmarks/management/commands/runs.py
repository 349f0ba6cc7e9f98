from typing import Any

from benchmarks.models import Run
from harnesslab.commands import Command as Base
from harnesslab.commands import rate_text, table


class Command(Base):
    help = "List the runs, with their official scores."

    def handle(self, **options: Any) -> None:
        runs = Run.objects.select_related("official").order_by("pk")
        rows = [
            (run.name, run.benchmark_title, run.size, rate_text(run.official.score.rate if run.official else None))
            for run in runs
        ]
        listed = [{"name": r.name, "benchmark": r.benchmark, "model": r.model, "trajectories": r.size} for r in runs]
        nothing = "No runs yet; `harnesslab import PATH` adds one."
        self.answer({"runs": listed}, table(["Run", "Benchmark", "Trajectories", "Score"], rows) if rows else nothing)
