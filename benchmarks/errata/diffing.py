"""Two versions of a τ²-bench task file, as errata for the older."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path

import msgspec
from django.db.models import QuerySet
from msgspec.structs import replace

from benchmarks.actions.importing.staging import case_digest
from benchmarks.errata.shapes import LONGEST_REASON, Definition, Row, as_expected, same
from benchmarks.formats.json_stream import open_json, records
from benchmarks.formats.reading import BadFile, SourceFile
from benchmarks.formats.tau.layouts import Header, Layout
from benchmarks.formats.tau.shapes import EmbeddedTask
from benchmarks.formats.tau.simulations import BENCHMARK
from benchmarks.formats.tau.tasks import reference_of, user_instructions
from benchmarks.models import Entry, Run, Trajectory
from benchmarks.trajectory import Reference, Task
from harnesslab.errors import Refusal

_DEFAULT_BASIS = ["DB", "COMMUNICATE"]
"""What τ²-bench takes for a task that names none, and then writes into its results."""
_MOST_WORDS = 2_000

Old = dict[Definition, tuple[str, Task]]
"""Each with the id that its task has in a task file."""


@dataclass
class Difference:
    rows: list[Row] = field(default_factory=list)
    unchanged: int = 0
    not_compared: list[str] = field(default_factory=list)
    """Cases that the new file lacks, or whose old task is not known."""


def diff(old: str, new: Path, suite: str = "") -> Difference:
    """`old` is a file's path or a stored run's name."""
    before = _of_file(Path(old), suite) if Path(old).is_file() else _of_run(Run.objects.named(old))
    header = _header(new)
    if (domain := header.info.environment_info.domain_name) and any(one.suite != domain for one in before):
        raise Refusal(f"{new.name} is of another domain, {domain}.")
    after = {str(task.id): task for task in header.tasks}
    found = Difference()
    for definition, (task_id, task) in before.items():
        if task_id not in after or not (task.prompt or task.user_instructions):
            found.not_compared.append(definition.case)
        elif row := _erratum(definition, task, _task(after[task_id], solo=bool(task.prompt)), new.name):
            found.rows.append(row)
        else:
            found.unchanged += 1
    return found


def _erratum(definition: Definition, old: Task, new: Task, source: str) -> Row | None:
    if _told(old) != _told(new):
        reason = f"The user's instructions differ in {source}: {'; '.join(_edits(_told(old), _told(new)))}"
        return Row(*definition, "unreliable", reason[:LONGEST_REASON])
    if changed := _changed(old.reference, new.reference):
        reason = f"The expected {' and '.join(changed)} differ in {source}."
        try:
            return Row(*definition, "corrected", reason, old.reference, as_expected(new.reference))
        except msgspec.ValidationError as error:
            raise Refusal(f"{source}: task {definition.case} cannot be an erratum ({error}).") from error
    return None


def _told(task: Task) -> list[str]:
    return (task.prompt or task.user_instructions).split()


def _edits(old: list[str], new: list[str]) -> Iterator[str]:
    for tag, a, b, c, d in SequenceMatcher(None, old[:_MOST_WORDS], new[:_MOST_WORDS]).get_opcodes():
        gone, come = " ".join(old[a:b]), " ".join(new[c:d])
        if tag != "equal":
            yield {"insert": f"adds “{come}”", "delete": f"drops “{gone}”"}.get(tag, f"“{gone}” becomes “{come}”")


def _changed(old: Reference, new: Reference) -> list[str]:
    parts = {
        "calls": [(one.calls, one.extra.get("compare_args")) for one in (old, new)],
        "statements": [one.statements for one in (old, new)],
        "assertions": [(one.criteria, one.extra.get("env_assertions")) for one in (old, new)],
        "kinds of check": [sorted(one.extra.get("reward_basis", _DEFAULT_BASIS)) for one in (old, new)],
    }
    return [name for name, pair in parts.items() if not same(*pair)]  # type: ignore[misc]


def _task(task: EmbeddedTask, *, solo: bool) -> Task:
    if task.evaluation_criteria and not task.evaluation_criteria.reward_basis:
        task = replace(task, evaluation_criteria=replace(task.evaluation_criteria, reward_basis=_DEFAULT_BASIS))
    reference = reference_of(task, None)
    return Task(task.ticket or "", "", reference) if solo else Task("", user_instructions(task), reference)


def _header(path: Path) -> Header:
    file = SourceFile(path, path.name)
    with open_json(file) as stream:
        listed = stream.peek() == "["
    header = Header(tasks=list(records(file, EmbeddedTask))) if listed else Layout(file).header()
    if not any(task.user_scenario or task.ticket for task in header.tasks):
        raise BadFile(file, "holds no τ²-bench tasks.")
    seen: dict[str, EmbeddedTask] = {}
    for task in header.tasks:
        if seen.setdefault(str(task.id), task) != task:
            raise BadFile(file, f"holds two different tasks with the id {task.id}.")
    return header


def _of_run(run: Run) -> Old:
    if run.benchmark != BENCHMARK:
        raise Refusal(f"{run} is not a τ²-bench run.")
    return _stored(run.entries.all())


def _stored(entries: QuerySet[Entry]) -> Old:
    distinct = entries.distinct("suite", "case", "trajectory__case_digest").values("trajectory")
    found: Old = {}
    for one in Trajectory.objects.filter(pk__in=distinct).order_by("pk").iterator(25):
        record = one.record
        definition = Definition(BENCHMARK, record.suite, record.case, one.case_digest.hex())
        found[definition] = record.extra.get("embedded_task_id", record.case), record.task
    return found


def _of_file(path: Path, suite: str) -> Old:
    """The file's definitions, and stored ones that differ from them only in their notes or their number."""
    header = _header(path)
    if not (suite := suite or header.info.environment_info.domain_name or header.notes.get("domain", "")):
        raise Refusal(f"{path.name} does not name its domain; give it with --suite, such as --suite retail.")
    tasks = {str(task.id): task for task in header.tasks}
    found: Old = {}
    for task_id, embedded in tasks.items():
        task = _task(embedded, solo=header.info.user_info.implementation == "dummy_user")
        found[Definition(BENCHMARK, suite, task_id, case_digest(task).hex())] = task_id, task
    for definition, (task_id, task) in _stored(Entry.objects.filter(run__benchmark=BENCHMARK, suite=suite)).items():
        own = _task(tasks[task_id], solo=bool(task.prompt)) if task_id in tasks else None
        if own and _told(own) == _told(task) and not _changed(own.reference, task.reference):
            found[definition] = task_id, task
    return found
