from argparse import ArgumentParser
from typing import Any

from benchmarks.actions.examining import examine_now
from benchmarks.analysis.suspects import suspects
from benchmarks.models import Run
from harnesslab.commands import Command as Base
from harnesslab.commands import table
from harnesslab.errors import Refusal


class Command(Base):
    help = "List a run's cases, the likeliest evaluator error first. It uses no label."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("name", metavar="RUN")
        parser.add_argument("--evaluator", metavar="NAME", help="whose verdicts (default: the official evaluator's)")
        parser.add_argument("--top", type=int, metavar="N", help="how many (default: 20, or all with --json)")

    def handle(self, *, name: str, evaluator: str | None, top: int | None, **options: Any) -> None:
        run = Run.objects.named(name)
        examine_now(run)
        if not (evaluation := run.evaluation_named(evaluator) if evaluator else run.official):
            raise Refusal(f"No evaluator has scored {run.name}, so there is no verdict to suspect.")
        ranked = suspects(run, evaluation, top or (None if self.as_json else 20))
        data = {
            "evaluator": evaluation.name,
            "cases": list(dict.fromkeys(one.case for one in ranked)),
            "suspects": ranked,
        }
        rows = [(one.case, one.trial, one.verdict, "; ".join(one.reasons)) for one in ranked if not self.as_json]
        self.answer(data, table(["Case", "Trial", "Verdict", "Why"], rows))
