"""Run names, made from what the user called the files."""

import re
from pathlib import PurePosixPath

from benchmarks.formats.reading import SourceFile

_LONGEST = 60
_DATE = re.compile(r"-20\d\d-\d\d-\d\d")


def path_of(file: SourceFile) -> PurePosixPath:
    return PurePosixPath(file.name)


def run_name(text: str, fallback: str) -> str:
    name = re.sub(r"[^A-Za-z0-9._-]+", "-", text).strip("._-") or fallback
    if len(name) > _LONGEST:
        name = _DATE.sub("", name)
    if len(name) > _LONGEST:  # repeats of a run usually differ at the end
        name = f"{name[: _LONGEST - 21]}-{name[-20:]}"
    return name
