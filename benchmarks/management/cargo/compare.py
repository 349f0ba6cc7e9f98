from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import msgspec

from benchmarks.cargo.bench.figures import Comparison, compared
from benchmarks.cargo.bench.items import SHIPPED_BENCH, SHIPPED_GOLDEN, read_bench, sampled
from benchmarks.cargo.bench.trials import USUAL_JUDGES, check_repeats, chosen_judges, grouped, try_group
from benchmarks.cargo.golden import read_golden
from benchmarks.cargo.judges import JUDGES
from benchmarks.cargo_bench.asking import run_to_end
from benchmarks.cargo_bench.batches import Answers, next_round
from benchmarks.cargo_bench.files import write_lines
from benchmarks.cargo_bench.job import comparison_of, start_comparison
from benchmarks.formats.finding import named_file
from benchmarks.formats.text_lines import text_lines
from harnesslab.commands import Command, rate_text, table
from harnesslab.errors import Refusal
from harnesslab.stats import Estimate
from harnesslab.text import counted

HELP = "Compare judges over a bench, through an endpoint or OpenAI Batch files."


def needs_database(options: dict[str, Any]) -> bool:
    return bool(options["endpoint"])


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bench", nargs="?", type=Path, default=SHIPPED_BENCH, help="default: the shipped bench")
    parser.add_argument("--golden", type=Path, default=SHIPPED_GOLDEN, metavar="FILE")
    parser.add_argument("--judges", nargs="+", metavar="NAME", help=", ".join(JUDGES))
    parser.add_argument("--prompt", type=Path, metavar="FILE", help="your own prompt, added as the judge custom")
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--sample", type=int, metavar="N", help="this many items, with each kind in proportion")
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    parser.add_argument("--temperature", type=float)
    parser.add_argument("--model", default="")
    parser.add_argument("--endpoint", help="its name in the configuration file")
    parser.add_argument("--max-calls", type=int, metavar="N", help="stop the job at this many calls")
    parser.add_argument("--batch-out", type=Path, metavar="FILE", help="write the next round's requests to a new file")
    parser.add_argument("--batch-in", type=Path, nargs="+", default=[], metavar="FILE", help="all answers so far")


def run(command: Command, *, model: str, repeats: int, endpoint: str | None, **options: Any) -> None:
    by_batch = bool(options["batch_in"] or options["batch_out"])
    if endpoint and by_batch:
        raise Refusal("Use an endpoint or batch files, not both.")
    if bool(model.strip()) != bool(endpoint or by_batch):
        raise Refusal("--model goes with --endpoint, --batch-out or --batch-in, and they need it.")
    check_repeats(repeats)
    prompt = "".join(text_lines(named_file(options["prompt"]), newline="")) if options["prompt"] else ""
    names = " ".join(options["judges"] or (USUAL_JUDGES if model else ["ours"])).replace(",", " ").split()
    judges = chosen_judges(names + ["custom"] * bool(options["prompt"]), prompt, options["temperature"])
    bench = named_file(options["bench"])
    items = sampled(read_bench(bench), options["sample"], options["seed"])
    groups = grouped(read_golden(named_file(options["golden"])), items)
    if endpoint:
        job = start_comparison(None, bench.name, groups, judges, endpoint, model, repeats, options["max_calls"])
        return _report(command, comparison_of(run_to_end(job)))
    answers = Answers([named_file(path) for path in options["batch_in"]])
    if path := options["batch_out"]:
        name, lines = next_round(judges, groups, repeats, model, answers)
        if not lines:
            raise Refusal("Every request is answered; leave out --batch-out to see the comparison.")
        write_lines(path, lines)
        then = "keep --batch-out for the second round" if name == "splits" else "leave out --batch-out"
        said = f"Wrote {counted(len(lines), 'request')} for {name} to {path}. Add the answers to --batch-in and {then}."
        return command.answer({"round": name, "requests": len(lines)}, said)
    ask = answers.ask if by_batch else None
    tried = [try_group(judge, group, repeats, model, ask) for judge in judges for group in groups]
    if by_batch and not answers.used:
        raise Refusal("These files answer none of the requests; give the bench, judges and model that wrote them.")
    if unused := len(answers.lines) - len(answers.used):
        command.note(f"Left out {counted(unused, 'answer')} to other requests.")
    return _report(command, compared(tried, model, repeats))


def _report(command: Command, found: Comparison) -> None:
    judges = found.judges
    slices = [judge.families | judge.kinds for judge in judges]
    rows = [
        ["DI", *(_index_text(judge.di) for judge in judges)],
        *([f"Penalised: {name}", *(rate_text(one[name].rate) for one in slices)] for name in slices[0]),
        *([n.capitalize(), *(getattr(j, n) for j in judges)] for n in ("abstained", "errors", "calls", "tokens")),
    ]
    differences = [f"DI of {one.a} minus {one.b}: {_index_text(one.di)}" for one in found.differences]
    opening = (
        f"{counted(found.items, 'item')} from {counted(found.golden_items, 'golden item')}, "
        f"judged by {found.model or 'the checks in code alone'}. Intervals are 95%."
    )
    command.answer(msgspec.to_builtins(found), opening, table(["", *(j.name for j in judges)], rows), *differences)


def _index_text(index: Estimate | None) -> str:
    return f"{index.value:.2f} ({index.low:.2f} to {index.high:.2f})" if index else "–"
