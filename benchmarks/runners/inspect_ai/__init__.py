"""Inspect, on the tasks that the operator lists."""

import hashlib
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.runners.inspect_ai.driving import Installation, drive, installation
from benchmarks.runners.runner import AGENT, JUDGE, Order, Runner, Setting, Suite, Version
from benchmarks.runners.workspace import Workspace
from harnesslab.errors import Refusal


class InspectRunner(Runner):
    name = "inspect"
    title = "Inspect"
    roles = (AGENT, JUDGE)
    settings = (
        Setting("temperature", "Agent's temperature", 0.0, least=0, most=2),
        Setting("max_tokens", "Tokens in one reply", 0, least=0, most=1_000_000, help="0 keeps the task's own limit."),
        Setting("message_limit", "Message limit", 0, least=0, most=10_000, help="0 keeps the task's own limit."),
    )
    cases_per_unit = 10
    can_rescore = True

    def lacks(self) -> list[str]:
        if not self.harness.tasks:
            return ["[harnesses.inspect] lists no tasks."]
        if missing := [file for file in self._task_files() if not file.is_file()]:
            return [f"The task file {file} does not exist." for file in missing]
        try:
            names = Counter(task.name for task in self._installation().tasks)
        except Refusal as refusal:
            return [str(refusal)]
        return [f"[harnesses.inspect] lists {count} tasks named {name}." for name, count in names.items() if count > 1]

    def version(self) -> Version:
        """A task's file counts as a local change: it holds the solver and the scorer."""
        found = self._installation()
        own = (f"{file.name} {hashlib.sha256(file.read_bytes()).hexdigest()[:12]}" for file in self._task_files())
        return Version(found.version, (*found.patches, *own))

    def suites(self) -> list[Suite]:
        return [Suite(task.name, task.cases, task.hash) for task in self._installation().tasks]

    def generate(self, order: Order, workspace: Workspace) -> None:
        limits = {name: order.settings[name] for name in ("max_tokens", "message_limit") if order.settings[name]}
        options = limits | {"temperature": order.settings["temperature"], "seed": order.seed}
        self._drive("run", order, workspace, cases=order.cases, options=options, output=workspace.output)

    def rescore(self, order: Order, stored: Path, workspace: Workspace) -> None:
        for log in stored.glob("*.eval"):
            self._drive("score", order, workspace, source=log, output=workspace.output / log.name)

    def _drive(self, command: str, order: Order, workspace: Workspace, **arguments: Any) -> None:
        specs = {task.name: task.spec for task in self._installation().tasks}
        if order.suite not in specs:
            raise Refusal(f"[harnesses.inspect] lists no task named {order.suite!r}.")
        # The middle of each name says which environment variables hold its address and key.
        models = {role: f"openai-api/{role}/{model.name}" for role, model in workspace.models.items()}
        task = {"spec": specs[order.suite], "name": order.suite}
        drive(self.harness.python, workspace, command, **task, models=models, **arguments)

    def _installation(self) -> Installation:
        return installation(self.harness.python, self._specs())

    def _specs(self) -> tuple[str, ...]:
        """A file is found from `path`; anything else is the name of a task in an installed package."""
        folder = Path(self.harness.path).absolute()
        return tuple(str(folder / spec) if _file_of(spec) else spec for spec in self.harness.tasks)

    def _task_files(self) -> list[Path]:
        return sorted({file for file in map(_file_of, self._specs()) if file})


def _file_of(spec: str) -> Path | None:
    file = spec if spec.endswith(".py") else spec.rpartition("@")[0]
    return Path(file) if file.endswith(".py") else None
