from argparse import ArgumentParser
from typing import Any

from benchmarks.actions.runs import correct_run
from benchmarks.models import Run
from harnesslab.commands import Command as Base


class Command(Base):
    help = "Correct a run's name, model or official evaluator."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("run", metavar="RUN")
        parser.add_argument("--name", help="its new name")
        parser.add_argument("--model", help="the agent's model")
        parser.add_argument("--official", metavar="EVALUATOR", help="the evaluator whose score is the run's")

    def handle(self, *, run: str, name: str | None, model: str | None, official: str | None, **options: Any) -> None:
        chosen = Run.objects.named(run)
        evaluation = None if official is None else chosen.evaluation_named(official)
        changes = correct_run(None, chosen, name=name, model=model, official=evaluation)
        self.answer(
            {"name": chosen.name, "model": chosen.model, "official": chosen.official and chosen.official.name},
            f"Changed {'; '.join(changes)}." if changes else "Nothing changed.",
        )
