"""A trace: a live question, the answer given, and the facts of the case."""

from typing import Any

from msgspec import Struct

from benchmarks.cargo.rows import checked_rows
from benchmarks.formats.json_lines import decode_whole
from benchmarks.formats.json_stream import MAX_NESTING
from benchmarks.formats.reading import BadFile, SourceFile
from benchmarks.formats.tables import Row
from benchmarks.trajectory import Trajectory

MOST_TRACES = 200_000


class Trace(Struct):
    id: str
    question: str
    answer: str
    context: dict[str, Any] = {}


def read_traces(file: SourceFile) -> list[Trace]:
    rows = checked_rows(file, ("id", "question", "answer"), ("context",), filled=("question",), most=MOST_TRACES)
    return [trace_in(file, row) for row in rows]


def trace_in(file: SourceFile, row: Row) -> Trace:
    try:
        context = decode_whole(row.cells["context"] or "{}")
    except RecursionError:
        raise BadFile(file, f"has a context nested more than {MAX_NESTING} levels deep in row {row.number}.") from None
    except ValueError:
        context = None
    if not isinstance(context, dict):
        raise BadFile(file, f"has a context that is not a JSON object in row {row.number}.")
    return Trace(row.cells["id"], row.cells["question"], row.cells["answer"], context)


def trace_of(record: Trajectory, id: str = "") -> Trace:
    """The first request, all that the agent said, and its tool results beside the record's own context."""
    asked = next((step.text for step in record.steps if step.kind == "user" and step.text), record.task.prompt)
    said = "\n\n".join(step.text for step in record.steps if step.kind == "assistant" and step.text)
    context = dict(record.context)
    for step in record.steps:
        if step.kind == "call" and step.by == "agent" and step.result is not None:
            context[f"{step.name} ({step.id})"] = _decoded(step.result)
    return Trace(id or record.case, asked, said, context)


def _decoded(result: str) -> Any:
    try:
        return decode_whole(result)
    except (ValueError, RecursionError):
        return result
