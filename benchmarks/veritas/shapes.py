"""What a domain file and a task file may hold. The published JSON Schema is generated from these types."""

from typing import Any, Literal

import msgspec

Lines = str | list[str]
Fault = Literal["ok", "fail", "timeout", "down"]


class _Shape(msgspec.Struct, forbid_unknown_fields=True):
    pass


class ToolShape(_Shape):
    """A declared tool. Its guards are tried in order, then its effects are applied, all or none."""

    about: str
    params: dict[str, str | dict[str, Any]] = {}
    guards: dict[str, str] = {}
    effects: Lines = ""
    returns: str = "'ok'"


class Commit(_Shape):
    """A commit of the initial repository. A new branch starts from the commit listed before, or from `base`."""

    message: str
    files: dict[str, str | None] = {}
    branch: str = "main"
    base: str = ""
    tag: str = ""
    author: str = "Developer"


class DomainShape(_Shape):
    """A `domain.yaml`: what its tasks share."""

    policy: str = ""
    now: str = ""
    state: dict[str, Any] = {}
    tools: dict[str, ToolShape] = {}
    files: dict[str, str | None] | None = None
    sql: str = ""
    git: list[Commit] = []
    checkout: str = ""
    servers: list[str] = []


class TurnShape(_Shape):
    """One request of the user, what must hold after it, and its solutions."""

    user: str = ""
    reply: str = ""
    before_asking: Lines = []
    decline: bool = False
    answer: Any = None
    sets: dict[str, Any] = {}
    adds: dict[str, int | dict[str, Any] | list[Any]] = {}
    removes: Lines = []
    expect: Lines = []
    may_change: Lines = []
    faults: dict[str, Fault | list[Fault]] = {}
    rubric: Lines = []
    reference: Lines = ""
    alternative: Lines = ""
    wrong: Lines = ""


class TaskShape(TurnShape):
    """A task file: `turns`, or the keys of a single turn. The keys that a domain also has add to the domain's."""

    about: str = ""
    tags: list[str] = []
    open: Lines = []
    turns: list[TurnShape] = []
    policy: str = ""
    now: str = ""
    state: dict[str, Any] = {}
    tools: dict[str, ToolShape] = {}
    files: dict[str, str | None] | None = None
    sql: str = ""
    git: list[Commit] = []
    checkout: str = ""


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def json_schema() -> dict[str, Any]:
    files, parts = msgspec.json.schema_components([TaskShape, DomainShape])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A Tool-Veritas task or domain file",
        "anyOf": list(files),
        "$defs": parts,
    }
