from argparse import ArgumentParser
from typing import Any

from benchmarks.actions.launching.rescoring_imported import start_rescoring_imported
from benchmarks.actions.launching.spec import Spec
from benchmarks.management.launching import LaunchingCommand
from benchmarks.models import Run
from harnesslab.commands import Command as Base


class Command(LaunchingCommand):
    help = "Judge an imported LiveMCPBench or MCP-Atlas run again with the benchmark's own judge."

    def add_arguments(self, parser: ArgumentParser) -> None:
        Base.add_arguments(self, parser)
        parser.add_argument("run", metavar="RUN")
        parser.add_argument("--model", required=True, metavar="ENDPOINT/MODEL", help="the judge's model")
        parser.add_argument("--times", type=int, default=1)
        parser.add_argument("--concurrency", type=int, default=1, help="judge processes at once")
        parser.add_argument("--max-calls", type=int)
        parser.add_argument("--max-tokens", type=int)
        parser.add_argument("--queue", action="store_true", help="leave the job to the workers, and return at once")

    def handle(self, *, run: str, model: str, times: int, queue: bool, **options: Any) -> None:
        limits = {name: options[name] for name in ("concurrency", "max_calls", "max_tokens")}
        spec = Spec(benchmark="", models={"judge": model}, **limits)
        self.see_through(start_rescoring_imported(None, Run.objects.named(run), times, spec), queue)
