"""Task definitions, from a run's own columns and from the task files imported with it."""

import re
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from benchmarks.formats.json_stream import DECODER, too_deep
from benchmarks.formats.mcp_atlas.sheets import Row, rows_of
from benchmarks.formats.messages import Call, as_text
from benchmarks.formats.reading import SourceFile
from benchmarks.readable.python_text import decode_python
from benchmarks.trajectory import ExpectedCall, Tool

_CLAIM_SEPARATORS = ("\n•", "\n-", "\n*", "\n1.", "\n2.", ";", "||", "\n")  # the scorer uses the first that occurs
_BULLET = re.compile(r"^(?:[-*•]\s+|•|\d+[.)]\s+)")
_SHORTEST_CLAIM = 4


class Definition(Struct):
    prompt: str = ""
    claims: list[str] = []
    tools: list[Tool] = []
    calls: list[ExpectedCall] = []
    required_tools: list[str] = []
    answer: str = ""
    split: str = ""

    def agrees_with(self, other: "Definition") -> bool:
        pairs = (self.prompt.split(), other.prompt.split()), (self.claims, other.claims)
        return all(mine == theirs for mine, theirs in pairs if mine and theirs)

    def filled_from(self, other: "Definition") -> "Definition":
        return Definition(*(mine or theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))


class _ReferenceMessage(Struct):
    tool_calls: list[Call] | None = None


def definition_in(row: Row, reference_column: str = "TRAJECTORY") -> Definition:
    cells = row.cells
    messages = row.json(reference_column, list[_ReferenceMessage]) if cells[reference_column].strip() else []
    return Definition(
        cells["PROMPT"].strip(),
        _claims(cells["GTFA_CLAIMS"].strip()),
        _tools(row, "ENABLED_TOOLS"),
        [_expected(call) for message in messages for call in message.tool_calls or ()],
        [tool.name for tool in _tools(row, "REQUIRED_TOOLS")],
        cells["GTFA"].strip(),
        cells["SPLIT"].strip(),
    )


def _list_in(text: str) -> list[Any] | None:
    """A list written as JSON or as a Python literal."""
    if not (text.startswith("[") and text.endswith("]")):
        return None
    try:
        try:
            value = DECODER.decode(text)
        except ValueError:
            value, _ = decode_python(text)
        else:
            value = None if too_deep(value) else value
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, list) else None


def _claims(text: str) -> list[str]:
    """Split where the scorer splits, since its verdicts are matched to claims by position."""
    parts = _list_in(text)
    if parts is None:
        parts = text.split(next((mark for mark in _CLAIM_SEPARATORS if mark in text), "\n"))
    claims = (_BULLET.sub("", as_text(part).strip()) for part in parts)
    return [str(claim) for claim in claims if len(claim) >= _SHORTEST_CLAIM]


def _tools(row: Row, column: str) -> list[Tool]:
    text = row.cells[column].strip()
    items = _list_in(text)
    if items is None and text.startswith("["):
        raise row.fault(column, "is a list that is cut off or damaged")
    listed = text.split(",") if items is None else items
    names = (item.get("name") if isinstance(item, dict) else item for item in listed)
    return [Tool(name) for given in names if (name := as_text(given).strip())]


def _expected(call: Call) -> ExpectedCall:
    try:
        arguments = DECODER.decode(call.arguments or "{}") if isinstance(call.arguments, str) else call.arguments
    except (ValueError, RecursionError):
        arguments = None
    readable = isinstance(arguments, dict) and not too_deep(arguments)
    return ExpectedCall(call.name, arguments if readable else {"(as written)": as_text(call.arguments)})


class TaskFiles:
    """Read once for all the runs of an import. The reference's tool results, most of a file, are not held."""

    def __init__(self, files: list[SourceFile]) -> None:
        self.files = files

    @cached_property
    def _by_case(self) -> dict[str, list[tuple[SourceFile, Definition]]]:
        found: dict[str, list[tuple[SourceFile, Definition]]] = {}
        for file in self.files:
            for row in rows_of(file):
                column = "TRAJECTORY" if row.cells["TRAJECTORY"] else "trajectory"
                found.setdefault(row.case, []).append((file, definition_in(row, column)))
        return found

    def complete(self, case: str, own: Definition) -> tuple[Definition, list[SourceFile]]:
        """The definition and the files that added to it. Two that word a task differently add nothing."""
        fitting = [pair for pair in self._by_case.get(case, ()) if own.agrees_with(pair[1])]
        whole = own
        for _, definition in fitting:
            if not whole.agrees_with(definition):
                return own, []
            whole = whole.filled_from(definition)
        return whole, [file for file, _ in fitting]
