"""Reads a suite: a folder of domains, each a folder with a `domain.yaml` and one file for each task."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import asdict, replace

from benchmarks.veritas import vetting
from benchmarks.veritas.shapes import DomainShape, TaskShape, TurnShape, listed
from benchmarks.veritas.source import Source
from benchmarks.veritas.state import overlaid
from benchmarks.veritas.task import Task
from benchmarks.veritas.tools import Tool
from harnesslab.errors import Refusal

SUITE = Path(__file__).parent / "suite"
_DEFAULT_NOW = "2026-03-02T09:00"
_FOR_ALL_TURNS = ("may_change", "faults", "rubric")


def load_suite(suite: Path = SUITE, only: list[str] | None = None) -> list[Task]:
    """`only` names domains or tasks. The first mistake is refused, with its file and line."""
    tasks = []
    for found in read_suite(suite, only):
        if isinstance(found, Refusal):
            raise found
        tasks.append(found)
    return tasks


def load_task(name: str, suite: Path = SUITE) -> Task:
    if "/" not in name:
        raise Refusal(f"A task is named DOMAIN/NAME, which {name!r} is not; `harnesslab veritas list` shows them.")
    return load_suite(suite, [name])[0]


def read_suite(suite: Path = SUITE, only: list[str] | None = None) -> Iterator[Task | Refusal]:
    """Each task, or the mistake that keeps it or its whole domain from loading."""
    for folder, paths in _chosen(suite, only or []).items():
        try:
            source = Source(folder / "domain.yaml")
            domain = source.read(DomainShape)
            tools = vetting.declared_tools(source, domain, domain)
        except Refusal as mistake:
            yield mistake
            continue
        for path in paths:
            try:
                yield _task(Source(path), domain, tools)
            except Refusal as mistake:
                yield mistake


def task_files(suite: Path) -> dict[str, Path]:
    """By id, without reading them."""
    return {_id(path): path for paths in _chosen(suite, []).values() for path in paths}


def _chosen(suite: Path, only: list[str]) -> dict[Path, list[Path]]:
    suite = suite.resolve()
    files = [*suite.glob("*.y*ml")] if (suite / "domain.yaml").exists() else [*suite.glob("*/*.y*ml")]
    names = {path: {path.parent.name, _id(path)} for path in sorted(files) if path.stem != "domain"}
    if not names:
        raise Refusal(f"{suite} holds no tasks; a suite has a folder for each domain, with a domain.yaml in it.")
    if unknown := set(only).difference(*names.values()):
        raise Refusal(f"The suite has no domain or task {min(unknown)!r}; `harnesslab veritas list` shows them.")
    chosen: dict[Path, list[Path]] = {}
    for path, known_as in names.items():
        if not only or known_as.intersection(only):
            chosen.setdefault(path.parent, []).append(path)
    return chosen


def _id(path: Path) -> str:
    return f"{path.parent.name}/{path.stem}"


def _task(source: Source, domain: DomainShape, shared_tools: dict[str, Tool]) -> Task:
    shape = source.read(TaskShape)
    world = replace(
        domain,
        policy=f"{domain.policy.strip()}\n{shape.policy.strip()}".strip(),
        now=shape.now or domain.now or _DEFAULT_NOW,
        state=overlaid(domain.state, shape.state),
        tools=domain.tools | shape.tools,
        files=domain.files if shape.files is None else (domain.files or {}) | shape.files,
        sql=";\n".join(filter(None, (domain.sql, shape.sql))),
        git=domain.git + shape.git,
        checkout=shape.checkout or domain.checkout,
    )
    tools = shared_tools | vetting.declared_tools(source, shape, world)
    digest = hashlib.sha256(msgspec.json.encode([domain, shape])).hexdigest()
    turns = _turns(source, shape)
    task = Task(
        _id(source.path), source.path, digest, shape.about, shape.tags, world, [*tools.values()], turns,
        listed(shape.open),
    )  # fmt: skip
    vetting.vet_task(source, task, several=bool(shape.turns))
    return task


def _turns(source: Source, shape: TaskShape) -> list[TurnShape]:
    own = {name: getattr(shape, name) for name in TurnShape.__struct_fields__}
    if not shape.turns:
        return [TurnShape(**own)]
    for name, default in asdict(TurnShape()).items():
        if own[name] != default and name not in _FOR_ALL_TURNS:
            raise source.mistake((name,), f"`{name}` belongs inside one of the turns")
    turns = [replace(turn, may_change=listed(turn.may_change) + listed(shape.may_change)) for turn in shape.turns]
    turns[0].faults = shape.faults | turns[0].faults
    turns[-1].rubric = listed(turns[-1].rubric) + listed(shape.rubric)
    return turns
