"""τ²-bench: which files make a run, and what is known about the run as a whole."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.formats.format import ONLY_TASKS, Claim, Format
from benchmarks.formats.head import Head
from benchmarks.formats.identity import numbered
from benchmarks.formats.messages import json_text
from benchmarks.formats.names import path_of, run_name
from benchmarks.formats.reading import Attempt, Evaluator, Reading, Recognised, SourceFile
from benchmarks.formats.secrets import safe_settings
from benchmarks.formats.tau.layouts import Header, Layout
from benchmarks.formats.tau.simulations import BENCHMARK, attempt_of
from benchmarks.formats.tau.tasks import TaskFinder
from benchmarks.formats.tau.verdicts import EVALUATOR

_PARTS_FOLDER = "simulations"
_MARKS = ('"agent_info"', '"environment_info"', '"user_scenario"', '"termination_reason"', '"reward_info"')


def _role_of(head: Head) -> str | None:
    keys = head.object_keys
    if "simulations" in keys or "simulation_index" in keys or {"timestamp", "info"} <= keys or "tasks" in keys:
        return "results" if any(mark in head.text for mark in _MARKS) else None
    if "info" in keys and '"agent_info"' in head.text:
        return "results"
    if "task_id" in keys and keys & {"termination_reason", "reward_info", "start_time"}:
        return "simulation"
    return "tasks" if "user_scenario" in head.record_keys else None


def _companions(path: Path) -> list[Path]:
    folder = path.with_name(_PARTS_FOLDER)
    return [folder] if path.name == "results.json" and folder.is_dir() else []


def _readings(claims: list[Claim], found: Recognised) -> list[Reading]:
    layouts = [Layout(claim.file) for claim in claims if claim.role == "results"]
    folders: dict[tuple[str, ...], list[SourceFile]] = {}
    for claim in claims:
        if claim.role == "tasks":
            found.skip(claim.file, ONLY_TASKS)
        elif claim.role == "simulation":
            folders.setdefault(path_of(claim.file).parent.parts, []).append(claim.file)
    empty = [layout for layout in layouts if layout.is_empty()]
    for folder, parts in folders.items():
        owners = [layout for layout in empty if layout.results and _is_beside(layout.results, folder)]
        if len(owners) > 1:
            owners = [layout for layout in owners if layout.results and path_of(layout.results).stem == "results"]
        if len(owners) == 1:
            owners[0].parts += parts
        else:
            layouts.append(Layout(None, parts))
    for layout in empty:
        if layout.results and not layout.parts:
            found.skip(layout.results, "is a τ²-bench results file that holds no simulations.")
            layouts.remove(layout)
    return [_reading(layout) for layout in layouts]


def _is_beside(results: SourceFile, folder: tuple[str, ...]) -> bool:
    """Names are the ends of paths and may start at different depths, so they are compared from the end."""
    expected = (*path_of(results).parent.parts, _PARTS_FOLDER)
    return bool(folder) and all(a == b for a, b in zip(reversed(expected), reversed(folder), strict=False))


def _reading(layout: Layout) -> Reading:
    files = [layout.results, *layout.parts] if layout.results else layout.parts
    path = path_of(files[0])
    names = [*path.parent.parts, path.stem] if layout.results else path.parent.parts
    telling = next((name for name in reversed(names) if name not in ("results", _PARTS_FOLDER)), "")
    reading = Reading(BENCHMARK, files, name=run_name(telling, BENCHMARK))
    reading.evaluators = [Evaluator(EVALUATOR, "deterministic", official=True)]
    reading.attempts = numbered(_attempts(layout, reading), reading)
    return reading


def _attempts(layout: Layout, reading: Reading) -> Iterator[Attempt]:
    header = layout.header()
    reading.model = header.info.agent_info.llm or header.notes.get("model", "")
    reading.provenance = _provenance(header)
    finder = TaskFinder(header.tasks, lambda: layout.simulations(progress=False))
    count = 0
    for simulation in layout.simulations(progress=True):
        attempt = attempt_of(simulation, header, finder)
        if any(check.counted and check.kind == "nl_assertion" for check in attempt.verdicts[0].evidence.checks):
            reading.evaluators = [Evaluator(EVALUATOR, "mixed", official=True)]
        count += 1
        yield attempt
    reading.notices += _notices(header, finder, count)


def _provenance(header: Header) -> dict[str, str]:
    info = header.info
    facts = {
        "Domain": info.environment_info.domain_name or header.notes.get("domain"),
        "Started": header.notes.get("timestamp"),
        "Harness commit": info.git_commit,
        "Agent": info.agent_info.implementation or header.notes.get("agent"),
        "Agent settings": safe_settings(info.agent_info.llm_args or {}),
        "Simulated user": info.user_info.implementation,
        "Simulated user's model": info.user_info.llm,
        "Simulated user's settings": safe_settings(info.user_info.llm_args or {}),
        "Trials": info.num_trials,
        "Step limit": info.max_steps,
        "Error limit": info.max_errors,
        "Seed": info.seed,
    }
    return {
        label: value if isinstance(value, str) else json_text(value)
        for label, value in facts.items()
        if value not in (None, "", {})
    }


def _notices(header: Header, finder: TaskFinder, count: int) -> Iterator[str]:
    if not header.tasks:
        yield "The files hold no tasks: the references come from each simulation's own checks."
    if finder.renumbered:
        yield (
            f"The file's tasks are numbered differently from its simulations: {finder.renumbered} of {count} are shown "
            "with the task that their checks and conversation match. Its model and settings may be another run's too."
        )
    if finder.unmatched:
        yield f"{finder.unmatched} of {count} simulations could not be matched to a task and are shown without one."
    planned = max(header.indexed, len(header.tasks) * (header.info.num_trials or 1))
    if count < planned:
        yield f"The files hold {count} of the {planned} simulations that were planned."


FORMAT = Format("τ²-bench", _role_of, _readings, _companions)
