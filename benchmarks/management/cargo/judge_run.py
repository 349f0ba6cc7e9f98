from argparse import ArgumentParser
from typing import Any

from benchmarks.cargo_site.judging import start_cargo
from benchmarks.cargo_site.models import GoldenVersion
from benchmarks.management.commands.judge import Command as JudgeCommand
from benchmarks.models import Run
from harnesslab.commands import Command

HELP = "Judge an imported run against a stored golden set, and keep the verdicts."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="RUN")
    parser.add_argument("--golden", required=True, metavar="NAME", help="a stored golden set")
    parser.add_argument("--golden-version", type=int, metavar="N", help="default: the latest")
    parser.add_argument("--endpoint", default="", help="its name in the configuration file")
    parser.add_argument("--model", default="")
    parser.add_argument("--threshold", type=float, help="the gate's; default: calibrated on the golden set")
    parser.add_argument("--audit", type=int, metavar="ID", help="calibrate the gate from this audit's rulings")
    parser.add_argument("--max-calls", type=int, metavar="N", help="stop the job at this many calls")


def run(command: Command, *, name: str, golden: str, endpoint: str, model: str, **options: Any) -> None:
    version = GoldenVersion.objects.named(golden, options["golden_version"])
    settings = {key: options[key] for key in ("threshold", "audit", "max_calls")}
    chosen = (endpoint, model) if endpoint or model else None
    job = start_cargo(None, Run.objects.named(name), version, model=chosen, **settings)
    JudgeCommand._follow(command, job)  # type: ignore[arg-type]
