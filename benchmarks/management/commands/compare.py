from argparse import ArgumentParser
from typing import Any

from benchmarks.analysis.comparison import Comparison
from benchmarks.analysis.definitions import redefined
from benchmarks.analysis.selection import select
from benchmarks.models import Run
from harnesslab.commands import Command as Base
from harnesslab.commands import table


class Command(Base):
    help = "Compare two runs, case by case."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("run_a", metavar="RUN_A")
        parser.add_argument("run_b", metavar="RUN_B")
        parser.add_argument("--evaluator", default="", metavar="NAME", help="in place of each run's official one")

    def handle(self, *, run_a: str, run_b: str, evaluator: str, **options: Any) -> None:
        found = Comparison(select([Run.objects.named(run_a), Run.objects.named(run_b)], evaluator))
        changed = redefined(found.a, found.b)
        data = found.as_data() | changed.as_data()
        for warning in filter(None, [*data["warnings"], changed.warning]):
            self.note(warning)
        lines = [f"A: {found.a}", f"B: {found.b}", found.headline]
        if gap := found.difference:
            lines.append(
                f"95% interval for A minus B: {gap.low * 100:.1f} to {gap.high * 100:.1f}. Test: {found.test}."
            )
        counts = table(["Cases", "Count"], [(title, count) for _, title, count in found.groups])
        self.answer(
            data, *lines, counts, "Cases that are missing or not scored in either run are left out of the test."
        )
