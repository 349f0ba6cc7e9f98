import time
from argparse import ArgumentParser
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks.cargo.judges import judge_named
from benchmarks.cargo.pipeline import judge_trace
from benchmarks.cargo.traces import trace_in
from benchmarks.formats.finding import named_file
from benchmarks.formats.reading import BadFile
from benchmarks.formats.tables import rows
from benchmarks.management.cargo.gating import add_gate_arguments, gate_from
from harnesslab.commands import Command, rate_text, table
from harnesslab.stats import wilson

HELP = "measure the gate and the checks in code, with no LLM"
_COLUMNS = ("id", "question", "answer", "context", "golden_id", "family", "truth")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bench", type=Path, metavar="BENCH", help="traces with golden_id, family, kind and truth")
    add_gate_arguments(parser)
    parser.add_argument("--uncovered", type=Path, metavar="FILE", help="questions that no golden item covers")


def needs_database(options: dict[str, Any]) -> bool:
    return bool(options["embeddings"])


def run(command: Command, *, bench: Path, uncovered: Path | None, **options: Any) -> None:
    file, judge = named_file(bench), judge_named()
    items = [(trace_in(file, row), row.cells) for row in rows(file, _COLUMNS, ("kind",))]
    seen: dict[str, list[bool]] = defaultdict(list)
    with ExitStack() as stack:
        gate = gate_from(options, stack)
        golden = {one.id: one for one in gate.golden}
        if not items or any(cells["golden_id"] not in golden for _, cells in items):
            raise BadFile(file, "needs items whose golden_id is in the golden set.")
        started = time.process_time()
        matches = gate.match([trace.question for trace, _ in items])
        for (trace, _), match in zip(items, matches, strict=True):
            judge_trace(judge, gate, trace, match)
        speed = len(items) / max(time.process_time() - started, 1e-6)
        if uncovered:
            questions = [row.cells["question"] for row in rows(named_file(uncovered), ("question",))]
            seen["abstained: uncovered questions"] += [not match.covered for match in gate.match(questions)]
    distinct = {trace.question: (cells, match) for (trace, cells), match in zip(items, matches, strict=True)}
    for cells, match in distinct.values():
        seen["abstained: covered questions"].append(not match.covered)
        seen["nearest item is right"].append(match.golden.id == cells["golden_id"])
    for trace, cells in items:
        failed = judge.decide(trace, golden[cells["golden_id"]]).verdict == "fail"
        names = [cells["family"], cells["kind"] and f"{cells['family']}, {cells['kind']}"]
        for name in filter(None, [*names, cells["truth"] == "pass" and "right answers"]):
            seen[f"failed: {name}"].append(failed)
    rates = {name: (sum(hits), len(hits), wilson(sum(hits), len(hits))) for name, hits in sorted(seen.items())}
    data = {name: {"count": k, "n": n, "rate": rate} for name, (k, n, rate) in rates.items()}
    command.answer(
        {"rates": data, "threshold": gate.threshold, "traces_per_cpu_second": speed, "unchecked": gate.unchecked},
        table(["", "Count", "Of", "Rate (95%)"], [(name, k, n, rate_text(r)) for name, (k, n, r) in rates.items()]),
        f"Failures are counted with the gate off. Its threshold is {gate.threshold:.2f}"
        f"{', on words alone' if gate.unchecked else ''}. With it on: {speed:,.0f} traces a CPU second.",
    )
