"""BFCL v4, through the `bfcl-eval` package."""

import hashlib
import json
import shutil
import subprocess
from functools import cached_property
from pathlib import Path

import msgspec

from benchmarks.runners.runner import Order, Runner, Setting, Suite, Version
from benchmarks.runners.workspace import Workspace
from harnesslab.errors import Refusal

_DRIVER = Path(__file__).with_name("bfcl_driver.py")
_PATIENCE = 60
# The first needs a search service's key; the others are not lists of independent cases.
_NOT_OFFERED = {"web_search", "memory", "format_sensitivity"}


class _Install(msgspec.Struct):
    missing: list[str] = []
    folder: str = ""
    version: str = ""
    patches: tuple[str, ...] = ()


class _Row(msgspec.Struct):
    id: str


class Bfcl(Runner):
    name = "bfcl"
    title = "BFCL"
    cases_per_unit = 10
    can_rescore = True
    settings = (
        Setting("mode", "Function calling", "native", ("native", "prompt"), help="As API tools, or in text."),
        Setting("temperature", "Temperature", 0.001, least=0, most=2),
    )

    @cached_property
    def _install(self) -> _Install:
        argv = [self.harness.python, "-I", str(_DRIVER), "describe"]
        try:
            answer = subprocess.run(argv, capture_output=True, timeout=_PATIENCE, check=True, stdin=subprocess.DEVNULL)
            return msgspec.json.decode(answer.stdout, type=_Install)
        except (OSError, subprocess.SubprocessError, msgspec.DecodeError) as error:
            raise Refusal(f"{self.harness.python} is not the Python of a working bfcl-eval install.") from error

    def lacks(self) -> list[str]:
        if self._install.missing:
            return [f"{self.harness.python} lacks {', '.join(self._install.missing)}; install bfcl-eval there."]
        return [] if self._questions else [f"bfcl-eval {self._install.version} has no v4 dataset."]

    def version(self) -> Version:
        return Version(f"bfcl-eval {self._install.version}", self._install.patches)

    @cached_property
    def _questions(self) -> dict[str, Path]:
        files = sorted(Path(self._install.folder, "data").glob("BFCL_v4_*.json"))
        return {name: file for file in files if (name := file.stem.removeprefix("BFCL_v4_")) not in _NOT_OFFERED}

    def suites(self) -> list[Suite]:
        return [_suite(name, file) for name, file in self._questions.items()]

    def generate(self, order: Order, workspace: Workspace) -> None:
        (workspace.folder / "test_case_ids_to_generate.json").write_text(json.dumps({order.suite: order.cases}))
        self._drive("run", order, workspace)

    def rescore(self, order: Order, stored: Path, workspace: Workspace) -> None:
        shutil.copytree(stored / "result", workspace.folder / "result")
        self._drive("score", order, workspace)

    def _drive(self, step: str, order: Order, workspace: Workspace) -> None:
        flags = [f"--{name}={value}" for name, value in {"category": order.suite, **order.settings}.items()]
        environment = workspace.models["agent"].environment | {"BFCL_PROJECT_ROOT": str(workspace.folder)}
        workspace.run([self.harness.python, "-I", "-u", _DRIVER, step, *flags], environment)
        for name in ("result", "score"):
            if (workspace.folder / name).is_dir():
                (workspace.folder / name).rename(workspace.output / name)


def _suite(name: str, file: Path) -> Suite:
    questions = file.read_bytes()
    manuals = sorted(file.parent.glob("multi_turn_func_doc/*.json")) if name.startswith("multi_turn") else []
    digest = hashlib.sha256(questions)
    for other in [*file.parent.glob(f"possible_answer/{file.name}"), *manuals]:
        digest.update(other.read_bytes())
    try:
        cases = tuple(row.id for row in msgspec.json.Decoder(_Row).decode_lines(questions))
    except msgspec.DecodeError as error:
        raise Refusal(f"{file} is damaged: {error}.") from error
    return Suite(name, cases, digest.hexdigest())
