from argparse import ArgumentParser
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.cargo.asking import ReplyTo
from benchmarks.cargo.batch_files import Replies, write_requests
from benchmarks.cargo.gate import Gate, risk_coverage
from benchmarks.cargo.judgement import UNCHECKED, Judgement
from benchmarks.cargo.judges import JUDGES, Judge, judge_named
from benchmarks.cargo.pipeline import judge_trace
from benchmarks.cargo.split_cache import fill_split
from benchmarks.cargo.splitting import split_request
from benchmarks.cargo.traces import read_traces
from benchmarks.formats.finding import named_file
from benchmarks.formats.text_lines import text_lines
from benchmarks.management.cargo.gating import add_gate_arguments, client_for, gate_from
from harnesslab.commands import Command
from harnesslab.errors import Refusal
from harnesslab.jobs.kinds import Live
from harnesslab.local.home import Home
from harnesslab.text import counted

HELP = "give each trace pass, fail or abstain"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("traces", type=Path, metavar="TRACES", help="id, question, answer and context")
    add_gate_arguments(parser)
    parser.add_argument("--model", default="", metavar="ENDPOINT/MODEL", help="with Batch files, the model alone")
    parser.add_argument("--judge", choices=JUDGES, help="default: ours, or custom with --prompt")
    parser.add_argument("--prompt", type=Path, metavar="FILE", help="your own rubric")
    parser.add_argument("--temperature", type=float)
    parser.add_argument("--rule-split", action="store_true", help="split references by rule, not by the model")
    parser.add_argument("--batch-out", type=Path, metavar="FILE", help="write the next requests to a new file")
    parser.add_argument("--batch-in", type=Path, nargs="+", default=[], metavar="FILE", help="read a batch's output")


def needs_database(options: dict[str, Any]) -> bool:
    """An endpoint's limit on requests at once is kept there."""
    return bool(options["embeddings"] or (options["model"] and not options["batch_in"] and not options["batch_out"]))


def run(command: Command, *, model: str, batch_in: list[Path], batch_out: Path | None, **options: Any) -> None:
    judge, traces = _judge(options), read_traces(named_file(options["traces"]))
    if not model and (batch_in or batch_out or judge.needs_model):
        raise Refusal("Name the model with --model.")
    with ExitStack() as stack:
        reply_to: ReplyTo | None = None
        each: Any = map
        if batch_in or batch_out:
            reply_to = Replies([named_file(path) for path in batch_in])
        elif model:
            client, live = stack.enter_context(client_for(model)), Live()
            each = stack.enter_context(ThreadPoolExecutor(client.endpoint.concurrency)).map
            stack.callback(live.stop.set)
            model, reply_to = client.model, partial(client.complete, live=live)
        gate = gate_from(options, stack)
        pairs = list(zip(traces, gate.match([trace.question for trace in traces]), strict=True))
        if reply_to and judge.uses_split and not options["rule_split"]:
            items = list({match.golden.id: match.golden for _, match in pairs if match.covered}.values())
            folder = Home.from_environment().path / "cargo-splits"
            faults = list(each(lambda one: fill_split(one, model, reply_to, folder), items))
            if waiting := [one for one, fault in zip(items, faults, strict=True) if fault]:
                if batch_out:
                    return _write(command, [split_request(one, model) for one in waiting], batch_out, "splits")
                command.note(
                    f"{counted(len(waiting), 'reference')} had to be split by rule: {next(filter(None, faults))}"
                )
        if batch_out:
            requests = [r for trace, m in pairs if m.covered for r in judge.requests(trace, m.golden, model)]
            return _write(command, requests, batch_out, "verdicts")
        verdicts = list(each(lambda pair: judge_trace(judge, gate, pair[0], pair[1], model, reply_to), pairs))
    if isinstance(reply_to, Replies) and not reply_to.used:
        raise Refusal("These files answer no request; give the files and options that the batch was written with.")
    _report(command, gate, verdicts)


def _judge(options: dict[str, Any]) -> Judge:
    prompt = "".join(text_lines(named_file(options["prompt"]), newline="")) if options["prompt"] else ""
    name = options["judge"] or ("custom" if options["prompt"] else "ours")
    if options["prompt"] and name != "custom":
        raise Refusal("Only the custom judge takes --prompt.")
    return judge_named(name, {"prompt": prompt, "temperature": options["temperature"]})


def _write(command: Command, requests: list[dict[str, Any]], path: Path, stage: str) -> None:
    count = write_requests(requests, path)
    then = "--batch-in and a new --batch-out" if stage == "splits" else "--batch-in"
    sentence = f"Wrote {counted(count, 'request')} for {stage} to {path}. Run this again with {then}."
    command.answer({"requests": count, "stage": stage}, sentence)


def _report(command: Command, gate: Gate, verdicts: list[Judgement]) -> None:
    counts = Counter(one.verdict for one in verdicts)
    curve = [point._asdict() for point in risk_coverage(gate.examples)]
    unchecked = {name for one in verdicts if one.verdict in ("pass", "fail") for name in one.unchecked}
    command.answer(
        {"verdicts": verdicts, "counts": counts, "gate": {"threshold": gate.threshold, "risk_coverage": curve}},
        "\n".join(f"{one.id}  {one.verdict}  {one.reason}" for one in verdicts),
        f"{counted(len(verdicts), 'trace')}: " + ", ".join(f"{n:,} {name}" for name, n in counts.most_common()) + ".",
        *(UNCHECKED[name] for name in sorted(unchecked | set(gate.unchecked))),
    )
