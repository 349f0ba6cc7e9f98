from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from benchmarks.actions.outside_verdicts import KINDS, import_verdict_table
from benchmarks.formats.finding import named_file
from benchmarks.formats.reading import EvaluatorKind
from benchmarks.models import Run
from harnesslab.commands import Command as Base


class Command(Base):
    help = "Import verdicts from CSV, TSV, xlsx or JSON Lines: case, verdict, and optional trial, suite, score, reason."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("action", choices=["import"])
        parser.add_argument("run", metavar="RUN")
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--evaluator", default="", metavar="NAME", help="who gave them (the file's name)")
        parser.add_argument("--kind", choices=KINDS, default="mixed", help="of a new evaluator (mixed)")

    def handle(self, *, run: str, file: Path, evaluator: str, kind: EvaluatorKind, **options: Any) -> None:
        done = import_verdict_table(Run.objects.named(run), named_file(file), evaluator, kind)
        self.answer({"verdicts": done.verdicts, "added": done.added, "evaluator": done.evaluation.name}, str(done))
