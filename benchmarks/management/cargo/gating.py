"""The gate's options, for the subcommands that have one."""

from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks.cargo.embedding import Embed, local_embedder
from benchmarks.cargo.gate import Gate, threshold_for
from benchmarks.cargo.golden import read_golden
from benchmarks.formats.finding import named_file
from benchmarks.formats.tables import rows
from harnesslab.errors import Refusal
from harnesslab.jobs.kinds import Live
from harnesslab.llm.client import Client
from harnesslab.llm.messages import NoAnswer


def add_gate_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--golden", type=Path, required=True, metavar="FILE", help="id, question and reference")
    parser.add_argument("--embeddings", metavar="ENDPOINT/MODEL", help="default: a small model on this machine")
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--threshold", type=float, help="abstain below this confidence; 0 turns the gate off")
    way.add_argument("--calibrate", type=Path, metavar="FILE", help="question and golden_id, empty if uncovered")


def client_for(named: str) -> Client:
    endpoint, _, model = named.partition("/")
    if not model:
        raise Refusal(f"Name the model as ENDPOINT/MODEL, not {named!r}.")
    return Client(endpoint, model)


def gate_from(options: dict[str, Any], stack: ExitStack) -> Gate:
    golden = read_golden(named_file(options["golden"]))
    embed = _remote(stack.enter_context(client_for(options["embeddings"]))) if options["embeddings"] else None
    gate = Gate(golden, embed or local_embedder(), options["threshold"])
    if options["calibrate"]:
        table = rows(named_file(options["calibrate"]), ("question", "golden_id"))
        labels = [(row.cells["question"], row.cells["golden_id"].strip()) for row in table]
        if unknown := {id for _, id in labels} - {"", *(one.id for one in golden)}:
            raise Refusal(f"{options['calibrate']} names {min(unknown)!r}, which is not in the golden set.")
        if len({bool(id) for _, id in labels}) < 2:
            raise Refusal(f"{options['calibrate']} needs both covered and uncovered questions.")
        gate.examples = gate.labelled(labels)
        gate.threshold = threshold_for(gate.examples)
    return gate


def _remote(client: Client) -> Embed:
    def embed(texts: Any) -> list[list[float]]:
        try:
            return [one for at in range(0, len(texts), 256) for one in client.embed(texts[at : at + 256], Live())]
        except NoAnswer as fault:
            raise Refusal(f"No embeddings could be had: {fault}") from fault

    return embed
