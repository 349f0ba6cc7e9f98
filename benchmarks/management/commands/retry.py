from argparse import ArgumentParser
from typing import Any

from benchmarks.actions.examining import examine_now
from benchmarks.actions.retrying import CHOICES, settings_of, start_retry
from benchmarks.management.launching import LaunchingCommand
from benchmarks.models import Run


class Command(LaunchingCommand):
    help = "Generate some of a run's cases again, and merge them with the rest into a new run."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", metavar="RUN")
        parser.add_argument("--which", choices=CHOICES, help="default: errors, or picked with --cases")
        super().add_arguments(parser)

    def handle(self, *, run: str, which: str | None, **options: Any) -> None:
        source = Run.objects.named(run)
        examine_now(source)
        which = which or ("picked" if options["cases"] else "errors")
        self.see_through(
            start_retry(None, source, which, self.spec_from(settings_of(source), options)), options["queue"]
        )
