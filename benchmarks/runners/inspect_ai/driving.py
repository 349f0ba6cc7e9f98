"""Starts the driver, and keeps what it says an installation offers: only Inspect knows, and it is slow to start."""

import json
import tempfile
import time
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from benchmarks.runners.workspace import Workspace
from harnesslab.errors import Refusal
from harnesslab.jobs.kinds import Live

_DRIVER = Path(__file__).with_name("driver.py")
_LOADING_SECONDS = 120
_KEPT_SECONDS = 600


class Task(Struct):
    spec: str
    name: str
    cases: tuple[str, ...]
    hash: str


class Installation(Struct):
    version: str
    patches: tuple[str, ...]
    tasks: list[Task]


def drive(python: str, workspace: Workspace, command: str, **arguments: Any) -> None:
    environment = {"PYTHON_DOTENV_DISABLED": "1"}
    for role, model in workspace.models.items():
        environment |= {f"{role.upper()}_BASE_URL": model.base_url, f"{role.upper()}_API_KEY": model.api_key}
    if judge := workspace.models.get("judge"):
        environment |= judge.environment  # for a scorer that names an OpenAI model of its own
    workspace.run([python, "-IBu", _DRIVER, command, json.dumps(arguments, default=str)], environment)


def installation(python: str, specs: tuple[str, ...]) -> Installation:
    """Asked again when a file beside a task changes, and after ten minutes."""
    folders = {Path(spec).parent for spec in specs if Path(spec).is_absolute()}
    files = [file for each in sorted(folders) for file in each.glob("*") if file.is_file()]
    stamp = (time.time() // _KEPT_SECONDS, *((file, file.stat().st_mtime_ns) for file in files))
    return _describe(python, specs, stamp)


@lru_cache(maxsize=4)
def _describe(python: str, specs: tuple[str, ...], stamp: object) -> Installation:
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder), Live(), seconds=_LOADING_SECONDS)
        answer = workspace.output / "installation.json"
        try:
            drive(python, workspace, "describe", specs=specs, output=answer)
        except Refusal as refusal:
            raise Refusal(f"Inspect could not load its tasks. {refusal}") from None
        return msgspec.json.decode(answer.read_bytes(), type=Installation)
