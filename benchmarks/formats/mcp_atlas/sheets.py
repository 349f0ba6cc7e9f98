"""The harness's CSV files: which kind each is, and its rows with their JSON cells."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

from benchmarks.formats.head import Head, read_head
from benchmarks.formats.json_lines import decode_whole, shaped
from benchmarks.formats.json_stream import MAX_NESTING
from benchmarks.formats.reading import BadFile, SourceFile
from benchmarks.formats.tables import rows

HISTORY = "raw_conversation_history"
TASK_COLUMNS = ("PROMPT", "ENABLED_TOOLS", "TRAJECTORY", "GTFA_CLAIMS", "GTFA", "SPLIT", "REQUIRED_TOOLS")
_RUN_COLUMNS = (HISTORY, "trajectory", "errors", "trajectory_time", "num_retry")
_SCORE_COLUMNS = ("coverage_score", "coverage_details_json")
_ANSWERS = ("script_model_response", "response")
_HEADER_WITHIN = 8192
_SEPARATOR = re.compile(r"[,;\t|]")

T = TypeVar("T")


def header_of(head: Head) -> list[str]:
    """The names in the first line that has a task's id among them. The harness's names hold no separator."""
    for line in head.text[:_HEADER_WITHIN].splitlines():
        names = [name for cell in _SEPARATOR.split(line) if (name := cell.strip().strip('"').strip())]
        if len(names) > 1 and {"task", "task_id"} & {name.lower() for name in names}:
            return names
    return []


def kind_of(header: list[str]) -> str | None:
    names = {name.lower() for name in header}
    answered = any(name.endswith("response") for name in names)
    if names & {HISTORY, "agent_trajectory", "script_model_response"} or (answered and "gtfa_claims" in names):
        return "scored" if "coverage_score" in names else "output"
    return "tasks" if "prompt" in names and names & {"gtfa_claims", "enabled_tools"} else None


@dataclass
class Row:
    file: SourceFile
    number: int
    case: str
    cells: dict[str, str]
    answer: str
    summary_column: str
    """The column that sums up the agent's calls, in a file without their whole history."""

    def json(self, column: str, shape: type[T]) -> T:
        try:
            value = decode_whole(self.cells[column])
        except RecursionError as error:
            raise self.fault(column, f"is nested more than {MAX_NESTING} levels deep") from error
        except ValueError as error:
            cause = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else "a number too long"
            raise self.fault(column, f"is JSON that is cut off or damaged ({cause})") from error
        return shaped(self.file, value, shape, f"{column} of row {self.number}")

    def fault(self, column: str, cause: str) -> BadFile:
        return BadFile(self.file, f"{column} in row {self.number} {cause}.")


def rows_of(file: SourceFile) -> Iterator[Row]:
    header = header_of(read_head(file))
    lowered = [name.lower() for name in header]
    key = "TASK" if "task" in lowered else "task_id"
    answers = [name for name in lowered if name.endswith("_response") and name not in _ANSWERS] + list(_ANSWERS)
    summaries = [name for name in lowered if name.endswith("_trajectory")] + ["trajectory"]
    summary = "" if HISTORY in lowered else summaries[0]
    known = [*TASK_COLUMNS, *_RUN_COLUMNS, *_SCORE_COLUMNS, *answers, summaries[0]]
    last = next((name for name in [key, *known] if name.lower() == lowered[-1]), header[-1])
    row = None
    for number, cells in rows(file, [key], list(dict.fromkeys([*known, last]))):
        answer = next((cells[name] for name in answers if cells[name]), "")
        row = Row(file, number, cells[key].strip(), cells, answer, summary)
        if not row.case:
            raise row.fault(key, "is empty")
        if sum(map(bool, cells.values())) == 1:
            raise BadFile(file, f"has nothing but {row.case[:40]!r} in row {number}.")
        yield row
    if row and not (row.cells[last] or row.cells.get(header[-1])) and not _ends_a_line(file):
        raise BadFile(file, f"is cut off in row {row.number}, which has neither its last cell nor a line end.")


def _ends_a_line(file: SourceFile) -> bool:
    with file.path.open("rb") as source:
        source.seek(-4, os.SEEK_END)
        return source.read().rstrip(b"\0").endswith((b"\n", b"\r"))
