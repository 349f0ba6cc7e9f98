from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType

from benchmarks.analysis.groups import add_to_group, runs_of
from benchmarks.analysis.pages import PARTS
from benchmarks.analysis.selection import select
from benchmarks.analysis.variance import Variance
from benchmarks.models import Run
from harnesslab.commands import Command as Base
from harnesslab.commands import rate_text, table
from harnesslab.templatetags.ui import percent


class Command(Base):
    help = "Measure how much a score moves between repeats. A repeat is a run, a trial or a judgement."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("runs", nargs="*", metavar="RUN")
        parser.add_argument("--evaluator", default="", metavar="NAME", help="in place of each run's official one")
        parser.add_argument("--group", metavar="NAME", help="use the runs kept under this name as well")
        parser.add_argument("--save", metavar="NAME", help="keep these runs as a group, or add them to one")
        parser.add_argument("--points", type=float, help="a difference in score to count the repeats for")

    def handle(self, *, runs: list[str], group: str | None, save: str | None, **options: Any) -> None:
        chosen = [*(runs_of(group) if group else []), *map(Run.objects.named, runs)]
        difference = None if options["points"] is None else options["points"] / 100
        found = Variance(select(chosen, options["evaluator"]), difference)
        if save is not None:
            add_to_group(None, save, chosen)
        for warning in found.warnings:
            self.note(warning)
        self.answer(found.as_data(), *_for_people(found))


def _for_people(found: Variance) -> Iterator[RenderableType]:
    summary = found.summary
    yield found.headline
    yield f"Mean {summary.mean:.2%}, sample SD {(summary.sd or 0) * 100:.2f} points, spread {summary.spread * 100:.2f}."
    yield f"Verdicts that could not be scored, and are left out: {found.errors:,}."
    yield table(["Repeat", "Score"], [(one.label, ", ".join(map(percent, one.scores))) for one in found.repeats])
    yield table(["k", "pass^k"], [(k, rate_text(estimate)) for k, estimate in found.pass_k.items()])
    if found.split:
        rows = [
            (PARTS[name] + " (negative)" * (part.value < 0), f"{part.value:.4f}", f"{part.low:.4f} to {part.high:.4f}")
            for name, part in found.split.items()
        ]
        yield table(["Source", "Variance", "95% interval"], rows)
    if found.needed:
        yield table(["Difference in points", "Repeats of each"], [(f"{gap * 100:g}", n) for gap, n in found.needed])
    if found.flips:
        flips = [(flip["ahead"], flip["behind"], percent(flip["chance"])) for flip in found.flips]
        yield table(["Ahead", "Behind", "Chance of a flip"], flips)
