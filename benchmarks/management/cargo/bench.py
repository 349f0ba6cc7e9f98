from argparse import ArgumentParser
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.cargo.bench.generating import Draft, drafts_of, finished
from benchmarks.cargo.bench.items import Item
from benchmarks.cargo.golden import read_golden
from benchmarks.cargo_bench.files import check_new, write_lines
from benchmarks.formats.finding import named_file
from harnesslab.commands import Command, table
from harnesslab.errors import Refusal
from harnesslab.jobs.kinds import Live
from harnesslab.llm.client import Client
from harnesslab.text import counted

HELP = "Generate a bench from a golden set, with each item's truth known by construction."


def needs_database(options: dict[str, Any]) -> bool:
    return bool(options["endpoint"])


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--golden", type=Path, required=True, metavar="FILE")
    parser.add_argument("--out", type=Path, default=Path("bench.jsonl"), metavar="FILE", help="a new file")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--endpoint", help="reword and validate the answers here, in two calls each")
    parser.add_argument("--model", default="")


def run(command: Command, *, golden: Path, out: Path, seed: int, endpoint: str, model: str, **_: Any) -> None:
    if bool(endpoint) != bool(model):
        raise Refusal("Give both --endpoint and --model, or neither.")
    check_new(out)
    drafts = [draft for one in read_golden(named_file(golden)) for draft in drafts_of(one, seed)]
    results = _reworded(drafts, endpoint, model) if endpoint else [finished(draft) for draft in drafts]
    items = sorted((one for one in results if isinstance(one, Item)), key=lambda item: item.id)
    dropped = dict(Counter(one for one in results if isinstance(one, str)))
    reasons = ", ".join(f"{count} {reason.replace('_', ' ')}" for reason, count in dropped.items()) or "none"
    if not items:
        raise Refusal(f"No item was valid ({reasons}).")
    write_lines(out, items)
    kinds = dict(sorted(Counter(f"{item.family}/{item.kind}".rstrip("/") for item in items).items()))
    wording = f"reworded by {model}" if endpoint else "in the references' own words"
    command.answer(
        {"items": len(items), "kinds": kinds, "dropped": dropped, "reworded": bool(endpoint)},
        f"Wrote {counted(len(items), 'item')} to {out}, {wording}. Dropped: {reasons}.",
        table(["Kind", "Items"], kinds.items()),
    )


def _reworded(drafts: list[Draft], endpoint: str, model: str) -> list[Item | str]:
    live = Live()
    with Client(endpoint, model) as client, ThreadPoolExecutor(client.endpoint.concurrency) as pool:
        try:
            return list(pool.map(lambda one: finished(one, model, lambda asked: client.complete(asked, live)), drafts))
        finally:
            live.stop.set()
