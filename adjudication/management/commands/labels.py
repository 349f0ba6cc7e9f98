from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from adjudication.actions.label_tables import DEFAULT_AUDIT, import_label_table
from benchmarks.formats.finding import named_file
from benchmarks.models import Run
from harnesslab.commands import Command as Base


class Command(Base):
    help = "Import labels from CSV, TSV, xlsx or JSON Lines: case, annotator, label, and optional trial, suite, note."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("action", choices=["import"])
        parser.add_argument("run", metavar="RUN")
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--model", action="store_true", help="a model gave these labels, not people")
        parser.add_argument("--audit", default="", metavar="NAME", help=f"the audit they join ({DEFAULT_AUDIT})")

    def handle(self, *, run: str, file: Path, model: bool, audit: str, **options: Any) -> None:
        done = import_label_table(None, Run.objects.named(run), named_file(file), by_model=model, audit_name=audit)
        self.answer({"labels": done.labels, "added": done.added, "audit": done.audit.pk}, str(done))
