from argparse import ArgumentParser
from importlib import import_module
from typing import Any

from harnesslab.commands import Command as Base

SUBCOMMANDS = {
    "judge": "benchmarks.management.cargo.judge",
    "compare": "benchmarks.management.cargo.compare",
    "bench": "benchmarks.management.cargo.bench",
    "golden": "benchmarks.management.cargo.golden",
    "run": "benchmarks.management.cargo.judge_run",
    "measure": "benchmarks.management.cargo.measure",
}


class Command(Base):
    help = "Judge production answers against a golden set, and measure the judges."

    def add_arguments(self, parser: ArgumentParser) -> None:
        commands = parser.add_subparsers(dest="action", required=True)
        for name, module in SUBCOMMANDS.items():
            subcommand = import_module(module)
            own = commands.add_parser(name, help=subcommand.HELP, description=subcommand.HELP)
            super().add_arguments(own)
            subcommand.add_arguments(own)

    def needs_database(self, options: dict[str, Any]) -> bool:
        return getattr(import_module(SUBCOMMANDS[options["action"]]), "needs_database", lambda _: True)(options)

    def handle(self, *, action: str, **options: Any) -> None:
        import_module(SUBCOMMANDS[action]).run(self, **options)
