from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from adjudication.actions.model_labels import labelled_by, start_model_labelling
from adjudication.models import Audit
from benchmarks.cargo.bench.items import SHIPPED_GOLDEN, read_bench
from benchmarks.cargo.bench.trials import grouped
from benchmarks.cargo.golden import read_golden
from benchmarks.cargo_bench.asking import run_to_end
from benchmarks.formats.finding import named_file
from benchmarks.models import Run
from harnesslab.commands import Command as Base
from harnesslab.errors import Refusal


class Command(Base):
    help = "Label a run, an audit or an imported bench with two model annotators and a reconciliation pass."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument("run", nargs="?", metavar="RUN")
        source.add_argument("--audit", type=int, metavar="ID")
        parser.add_argument("--endpoint", required=True, help="its name in the configuration file")
        parser.add_argument("--model", required=True, help="the first annotator, which also reconciles")
        parser.add_argument("--second-model", default="", help="default: the same model")
        parser.add_argument("--max-calls", type=int, metavar="N", help="stop the job at this many calls")
        parser.add_argument("--bench", type=Path, metavar="FILE", help="the bench that RUN was imported from")
        parser.add_argument("--golden", type=Path, default=SHIPPED_GOLDEN, metavar="FILE", help="that bench's")

    def handle(self, *, run: str | None, audit: int, bench: Path | None, golden: Path, **options: Any) -> None:
        source = Run.objects.named(run) if run else Audit.objects.filter(pk=audit).first()
        if not source:
            raise Refusal(f"There is no audit {audit}.")
        groups = grouped(read_golden(named_file(golden)), read_bench(named_file(bench))) if bench else []
        references = {item.id: group.golden.reference for group in groups for item in group.items}
        settings = {name: options[name] for name in ("endpoint", "model", "second_model", "max_calls")}
        job = run_to_end(start_model_labelling(None, source, references=references, **settings))
        data, said = {"job": job.pk, "calls": job.calls, "tokens": job.tokens} | job.result["data"], [job.message]
        if bench:
            truths = {item.id: item.truth for group in groups for item in group.items}
            labels = {unit.payload["case"]: one.reconciled for unit, one in labelled_by(job).items()}
            data["against_truth"] = [case for case, one in labels.items() if one and one.label != truths[case]]
            said.append(f"Labelled against the bench's truth: {', '.join(data['against_truth']) or 'none'}.")
        self.answer(data, *said)
