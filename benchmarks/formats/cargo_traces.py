"""Production traces: a table of id, question, answer and context. Each file is a run."""

from collections.abc import Iterator

from benchmarks import codec
from benchmarks.formats.format import Claim, Format
from benchmarks.formats.head import Head
from benchmarks.formats.identity import identity
from benchmarks.formats.names import path_of, run_name
from benchmarks.formats.reading import Attempt, Reading, Recognised, SourceFile
from benchmarks.formats.tables import has_columns
from benchmarks.trajectory import Step, Task, Trajectory

BENCHMARK = "traces"
_COLUMNS = ("id", "question", "answer")


def _role_of(head: Head) -> str | None:
    if keys := {key.strip().casefold() for key in head.object_keys | head.record_keys}:
        # With messages it is a chat log, and without a context it may be a benchmark's questions and right answers.
        fits = keys >= {*_COLUMNS, "context"} or keys == set(_COLUMNS)
        return "traces" if fits and "messages" not in keys else None
    return "traces" if has_columns(head.text, _COLUMNS) else None


def _readings(claims: list[Claim], found: Recognised) -> list[Reading]:
    return [
        Reading(BENCHMARK, [one.file], _attempts(one.file), run_name(path_of(one.file).stem, BENCHMARK))
        for one in claims
    ]


def _attempts(file: SourceFile) -> Iterator[Attempt]:
    from benchmarks.cargo.traces import read_traces  # which itself imports this package

    for trace in read_traces(file):
        steps = [Step("m0", "user", 1, trace.question), Step("m1", "assistant", 1, trace.answer)]
        record = Trajectory(BENCHMARK, trace.id, task=Task(trace.question), steps=steps, context=trace.context)
        said = [BENCHMARK, trace.id, trace.question, trace.answer, codec.encode(trace.context).decode()]
        yield Attempt(identity(said), record)


FORMAT = Format("traces", _role_of, _readings)
