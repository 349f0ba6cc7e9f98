import tempfile
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from shutil import copyfileobj
from typing import Any

from benchmarks.actions.judging import start_judging
from benchmarks.actions.judging.batches import read_batch, write_batch
from benchmarks.evaluators.judges import JUDGES, Judge, judge_named
from benchmarks.formats.finding import named_file
from benchmarks.formats.text_lines import text_lines
from benchmarks.models import Evaluation, Run
from harnesslab.commands import Command as Base
from harnesslab.errors import Refusal
from harnesslab.jobs.actions import cancel
from harnesslab.jobs.models import Job
from harnesslab.jobs.shift import run_here
from harnesslab.text import counted
from harnesslab.uploading import scratch_folder

_SETTINGS = ("temperature", "max_reply_tokens", "max_characters", "threshold")
_LIMITS = ("repeats", "concurrency", "max_calls", "max_tokens")


class Command(Base):
    help = "Judge a run's trajectories with a built-in LLM judge, now or through OpenAI Batch files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("name", metavar="RUN")
        way = parser.add_mutually_exclusive_group(required=True)
        way.add_argument("--endpoint", help="its name in the configuration file")
        way.add_argument("--batch-out", type=Path, metavar="FILE", help="write the requests to a new file")
        way.add_argument("--batch-in", type=Path, nargs="+", metavar="FILE", help="read output and error files")
        parser.add_argument("--model", default="")
        parser.add_argument("--judge", choices=JUDGES, default="rubric")
        parser.add_argument("--prompt", type=Path, metavar="FILE", help="your own rubric")
        parser.add_argument("--repeats", type=int, default=1)
        parser.add_argument("--temperature", type=float)
        parser.add_argument("--threshold", type=float, help="the coverage that passes, for the claims judge")
        parser.add_argument("--max-reply-tokens", type=int, metavar="N")
        parser.add_argument("--max-characters", type=int, metavar="N", help="the longest transcript to send")
        parser.add_argument("--concurrency", type=int, metavar="N", help="default: the endpoint's limit")
        parser.add_argument("--max-calls", type=int, metavar="N", help="stop the job at this many calls")
        parser.add_argument("--max-tokens", type=int, metavar="N", help="stop the job at this many tokens")

    def handle(self, *, name: str, model: str, prompt: Path | None, **options: Any) -> None:
        run = Run.objects.named(name)
        if options["batch_in"]:
            read = read_batch(run, [named_file(path) for path in options["batch_in"]])
            return self.answer(asdict(read), str(read))
        rubric = "".join(text_lines(named_file(prompt), newline="")) if prompt else ""
        if prompt and not rubric.strip():
            raise Refusal(f"{prompt} is empty.")
        judge = judge_named(options["judge"], {"prompt": rubric} | {key: options[key] for key in _SETTINGS})
        if options["batch_out"]:
            return self._write(run, judge, model, options["repeats"], options["batch_out"])
        self._follow(start_judging(None, run, judge, options["endpoint"], model, **{k: options[k] for k in _LIMITS}))

    def _write(self, run: Run, judge: Judge, model: str, repeats: int, path: Path) -> None:
        try:
            with tempfile.TemporaryFile(dir=scratch_folder()) as whole:
                count = write_batch(run, judge, model, repeats, whole)
                whole.seek(0)
                with path.open("xb") as out:
                    copyfileobj(whole, out)
        except OSError as error:
            raise Refusal(f"{path} cannot be written ({error.strerror}).") from error
        self.answer({"requests": count}, f"Wrote {counted(count, 'request')} to {path}.")

    def _follow(self, job: Job) -> None:
        try:
            run_here(job)
        except KeyboardInterrupt:
            cancel(None, job)  # or a worker would go on spending
            raise
        if job.state != Job.State.DONE:
            raise Refusal(f"Job {job.pk} stopped: {job.message}")
        evaluations = [
            {"name": one.name, "passed": one.score.passed, "failed": one.score.scored - one.score.passed}
            | {"errors": one.score.errors, "abstained": one.score.abstained}
            for one in Evaluation.objects.filter(pk__in=job.params["evaluations"])
        ]
        data = {"job": job.pk, "calls": job.calls, "tokens": job.tokens, "evaluations": evaluations}
        self.answer(data, job.message, *job.result["notes"])
