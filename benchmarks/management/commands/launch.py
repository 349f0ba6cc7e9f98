from argparse import ArgumentParser
from typing import Any

from benchmarks.actions.launching import start_launch
from benchmarks.actions.launching.rescoring import start_rescoring
from benchmarks.actions.launching.spec import Spec, settings_to_repeat
from benchmarks.management.launching import LaunchingCommand
from benchmarks.models import Run


class Command(LaunchingCommand):
    help = "Run a benchmark's own harness against a configured model, and import the result."

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("benchmark", nargs="?", metavar="BENCHMARK", help="`harnesslab check` lists them")
        what.add_argument("--again", metavar="RUN", help="start from this run's settings")
        what.add_argument("--rescore", metavar="RUN", help="only score this run again; --model is its judge")
        parser.add_argument("--suite")
        parser.add_argument("--trials", type=int, help="attempts at each case within one run")
        parser.add_argument("--repeats", type=int, help="separate runs")
        parser.add_argument("--judgings", type=int, help="passes of the official scorer; with --rescore, further ones")
        parser.add_argument("--judge-with", metavar="ENDPOINT/MODEL", help="have the built-in judge read the new runs")
        super().add_arguments(parser)

    def handle(self, *, again: str | None, rescore: str | None, **options: Any) -> None:
        if rescore:
            times = 1 if options["judgings"] is None else options["judgings"]
            job = start_rescoring(None, Run.objects.named(rescore), times, options["model"] or "")
        else:
            earlier = Run.objects.named(again) if again else None
            start = settings_to_repeat(earlier) if earlier else Spec(benchmark="")
            job = start_launch(None, self.spec_from(start, options), earlier)
        self.see_through(job, options["queue"])
