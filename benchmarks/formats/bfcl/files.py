"""Which of BFCL's files a file is, and where it sits."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from benchmarks.formats.bfcl.categories import KNOWN_ID, category_of, row_id
from benchmarks.formats.bfcl.tools import DOC_FILES
from benchmarks.formats.format import Claim
from benchmarks.formats.head import Head, read_head
from benchmarks.formats.names import path_of
from benchmarks.formats.reading import SourceFile

GROUPS = ("non_live", "live", "multi_turn", "agentic", "format_sensitivity")
SUBGROUPS = ("web_search", "memory", "kv", "vector", "rec_sum")
_ID = re.compile(r'"id"\s*+:\s*+"([^"\\]{1,1000})')
_FILE_NAME = re.compile(r"(?:BFCL_(v\d+)_)?(\w+?)(?:_result|_score)?\.json", re.IGNORECASE)
_TOP_FOLDER = re.compile(r"(?<![a-z])(?:results?|scores?|evals?)(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class BfclFile:
    source: SourceFile
    kind: str
    """One of result, score, questions, answers and tools."""
    subject: str
    """Its category, or the service whose tools it defines."""

    @classmethod
    def claimed(cls, claim: Claim) -> "BfclFile":
        kind, _, subject = claim.role.partition(":")
        name = path_of(claim.file).name
        if kind == "tools":
            subject = DOC_FILES.get(name.lower(), "")
        elif not subject and (named := _FILE_NAME.fullmatch(name)):  # a score without failures holds no id
            subject = named[2].lower()
        return cls(claim.file, kind, subject)

    @cached_property
    def release(self) -> str:
        named = _FILE_NAME.fullmatch(path_of(self.source).name)
        return ((named and named[1]) or "").lower()

    @cached_property
    def place(self) -> PurePath:
        """The whole path where the file still is where the user had it, since names keep only their last parts."""
        return (
            self.source.path if self.source.path.as_posix().endswith(f"/{self.source.name}") else path_of(self.source)
        )


def role_of(head: Head) -> str | None:
    keys = head.object_keys
    if not keys or "messages" in keys:
        return None
    if {"name", "description", "parameters"} <= keys and "This tool belongs to" in head.text[:1000]:
        return "tools"
    case = found[1] if (found := _ID.search(head.text)) else ""
    if {"accuracy", "correct_count", "total_count"} <= keys:
        return f"score:{category_of(case)}"
    if "id" not in keys:
        return None
    if "result" in keys and (KNOWN_ID.match(case) or {"input_token_count", "latency"} <= keys):
        return f"result:{category_of(case)}"
    if KNOWN_ID.match(case) and keys & {"question", "ground_truth"}:
        return f"{'questions' if 'question' in keys else 'answers'}:{category_of(row_id(case))}"
    return None


def among(files: Iterable[SourceFile]) -> list[BfclFile]:
    return [BfclFile.claimed(Claim(file, role)) for file in files if (role := role_of(read_head(file)))]


def run_folder(path: PurePath) -> PurePath:
    """The folder above the category groups: the model's, unless the user left that level out."""
    folder = path.parent
    while folder.name in SUBGROUPS:
        folder = folder.parent
    return folder.parent if folder.name in GROUPS else folder


def is_top_folder(folder: PurePath) -> bool:
    return bool(_TOP_FOLDER.search(folder.name))


def model_of(path: PurePath) -> str:
    folder = run_folder(path)
    return "" if is_top_folder(folder) and not is_top_folder(folder.parent) else folder.name


def other_model(one: PurePath, other: PurePath) -> bool:
    return len({model_of(one), model_of(other)} - {""}) > 1


def closeness(one: PurePath, other: PurePath) -> tuple[bool, bool, int, bool]:
    """Sorts a result file's likeliest score file last, and the reverse."""
    shared = next((n for n, (a, b) in enumerate(zip(one.parts, other.parts, strict=False)) if a != b), 0)
    mirrored = _TOP_FOLDER.sub("", str(run_folder(one))) == _TOP_FOLDER.sub("", str(run_folder(other)))
    same_name = _TOP_FOLDER.sub("", one.name) == _TOP_FOLDER.sub("", other.name)
    return same_name, not other_model(one, other), shared, mirrored
