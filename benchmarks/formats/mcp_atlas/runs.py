"""MCP-Atlas: which files make a run. Each output or scored file is read alone, and the importer joins them."""

import re
from collections.abc import Iterator

from benchmarks.formats.format import Claim, Format
from benchmarks.formats.head import Head
from benchmarks.formats.identity import numbered
from benchmarks.formats.mcp_atlas import settings
from benchmarks.formats.mcp_atlas.outputs import BENCHMARK, attempt_of
from benchmarks.formats.mcp_atlas.sheets import header_of, kind_of, rows_of
from benchmarks.formats.mcp_atlas.tasks import TaskFiles, definition_in
from benchmarks.formats.mcp_atlas.verdicts import verdict_of
from benchmarks.formats.names import path_of, run_name
from benchmarks.formats.reading import Attempt, BadFile, Evaluator, Reading, Recognised, SourceFile

EVALUATOR = "claim-coverage"
_ONLY_TASKS = (
    "holds MCP-Atlas tasks but no trajectories (its TRAJECTORY is the reference solution); "
    "import it together with a run's output or scored CSV."
)
_ONLY_SETTINGS = "holds the settings or totals of an MCP-Atlas run; import it together with the output or scored CSV."
_LABELLED = re.compile(r"(?:scored|merged)_(.+)")


def _role_of(head: Head) -> str | None:
    return settings.role_of(head) or (None if head.object_keys or head.record_keys else kind_of(header_of(head)))


def _readings(claims: list[Claim], found: Recognised) -> list[Reading]:
    runs = [claim for role in ("scored", "output") for claim in claims if claim.role == role]
    if not runs:
        for claim in claims:
            found.skip(claim.file, _ONLY_TASKS if claim.role == "tasks" else _ONLY_SETTINGS)
    tasks = TaskFiles([claim.file for claim in claims if claim.role == "tasks"])
    folders: dict[tuple[str, ...], list[Claim]] = {}
    for claim in claims:
        folders.setdefault(path_of(claim.file).parent.parts, []).append(claim)
    return [_reading(run, folders[path_of(run.file).parent.parts], tasks) for run in runs]


def _label(file: SourceFile) -> str:
    """The scorer names its files after the model."""
    named = _LABELLED.fullmatch(path_of(file).stem)
    return named[1] if named else ""


def _reading(run: Claim, beside: list[Claim], tasks: TaskFiles) -> Reading:
    reading = Reading(BENCHMARK, [run.file], model=_label(run.file))
    if run.role == "scored":
        reading.evaluators = [
            Evaluator(_judge(reading, beside) or EVALUATOR, "llm", official=True, placeholder=EVALUATOR)
        ]
    # Each run overwrites the folder's settings, so they describe an output only where it is alone.
    elif [run] == [claim for claim in beside if claim.role == "output" and not _label(claim.file)]:
        for config in (claim.file for claim in beside if claim.role == "config"):
            reading.model, reading.provenance = settings.config_in(config)
            reading.files.append(config)
    name = reading.model.rpartition("/")[2] or path_of(run.file).stem
    reading.name = run_name(f"{BENCHMARK}-{name}", BENCHMARK)
    reading.attempts = numbered(_attempts(run.file, reading, tasks), reading)
    return reading


def _judge(reading: Reading, beside: list[Claim]) -> str | None:
    for file in (claim.file for claim in beside if claim.role == "stats"):
        stats = settings.stats_in(file)
        if stats.model_name == reading.model:
            reading.files.append(file)
            return stats.evaluator_model
    return None


def _attempts(file: SourceFile, reading: Reading, tasks: TaskFiles) -> Iterator[Attempt]:
    count = unmatched = outages = 0
    for row in rows_of(file):
        own = definition_in(row)
        definition, sources = tasks.complete(row.case, own)
        reading.files += [source for source in sources if source not in reading.files]
        attempt = attempt_of(row, definition)
        attempt.verdicts = [verdict_of(row, own.claims, evaluator.name) for evaluator in reading.evaluators]
        count += 1
        unmatched += not definition.prompt
        outages += any("judge_outages" in verdict.evidence.extra for verdict in attempt.verdicts)
        yield attempt
    if not count and file.named:
        raise BadFile(file, "is an MCP-Atlas file that holds no rows.")
    if unmatched and tasks.files:
        reading.notices.append(f"Tasks that the task files lack, or word in two ways: {unmatched} of {count}.")
    if outages:
        reading.notices.append(f"The judge failed on claims of {outages} of {count} tasks; the scorer gave those 0.")


FORMAT = Format("MCP-Atlas", _role_of, _readings)
