"""Questions, answers and tool definitions, each file read when a case first needs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from benchmarks.formats.bfcl.categories import category_of, row_id
from benchmarks.formats.bfcl.files import BfclFile
from benchmarks.formats.bfcl.shapes import Answer, Question
from benchmarks.formats.json_lines import json_lines
from benchmarks.formats.reading import SourceFile
from benchmarks.trajectory import Tool

_SHAPES: dict[str, Any] = {"questions": Question, "answers": Answer, "tools": Tool}


@dataclass
class Row:
    question: Question
    answer: Any
    tools: list[Tool] | None
    other_release: bool


class Dataset:
    def __init__(self, files: Sequence[BfclFile], used: list[SourceFile]) -> None:
        """Of two files for one thing, the results' own release wins, then the first. Those read are added to `used`."""
        self._files = files
        self._used = used
        self._tables: dict[tuple[str, str, str], tuple[str, dict[str, Any]]] = {}

    def row(self, case: str, release: str) -> Row | None:
        key = row_id(case)
        category = category_of(key)
        found_release, questions = self._table("questions", category, release)
        if (question := questions.get(key)) is None:
            return None
        answer = self._table("answers", category, found_release)[1].get(key)
        other_release = bool(release and found_release and release != found_release)
        return Row(question, answer and answer.ground_truth, self._tools(question, case), other_release)

    def _tools(self, question: Question, case: str) -> list[Tool] | None:
        if not question.involved_classes:
            given = question.function
            return given if isinstance(given, list) else [given] if isinstance(given, Tool) else []
        tools: dict[str, Tool] = {}
        for service in question.involved_classes:
            defined = self._table("tools", category_of(case) if service == "MemoryAPI" else service, "")[1]
            if not defined:
                return None
            tools |= defined
        for index, names in question.missed_function.items():
            for name in tools.keys() & names if index.isdecimal() and len(index) < 5 else ():
                withheld = f"(Withheld from the agent until turn {int(index) + 1}.) {tools[name].description}"
                tools[name] = replace(tools[name], description=withheld)
        return list(tools.values())

    def _table(self, kind: str, subject: str, release: str) -> tuple[str, dict[str, Any]]:
        key = (kind, subject, release)
        if key not in self._tables:
            self._tables[key] = "", {}
            if candidates := [file for file in self._files if (file.kind, file.subject) == (kind, subject)]:
                file = max(candidates, key=lambda file: file.release == release)
                lines = json_lines(file.source, _SHAPES[kind])
                self._tables[key] = file.release, {x.name if kind == "tools" else row_id(x.id): x for x in lines}
                self._used.append(file.source)
        return self._tables[key]
