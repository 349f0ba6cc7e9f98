"""Tool-Veritas, which runs in this process."""

import hashlib
from functools import partial
from pathlib import Path

from benchmarks.runners.runner import AGENT, JUDGE, Order, Runner, Setting, Suite, Version
from benchmarks.runners.veritas_agent import act, judge
from benchmarks.runners.workspace import Model, Workspace
from benchmarks.veritas.attempt import Attempt
from benchmarks.veritas.loading import SUITE, load_task, task_files
from benchmarks.veritas.mcp_provider import connect
from benchmarks.veritas.records import BUILT_IN, Limits, json_lines
from benchmarks.veritas.tools import ToolError
from harnesslab.config import config_path, load_config
from harnesslab.errors import Refusal
from harnesslab.llm.client import Client

_USUAL = Limits()


class Veritas(Runner):
    name = "veritas"
    title = "Tool-Veritas"
    needs_install = False
    roles = (AGENT, JUDGE)
    settings = (
        Setting("temperature", "Temperature", 0.0, least=0, most=2),
        Setting("steps", "Calls in a turn", _USUAL.steps, least=1, most=200),
        Setting("repairs", "Repair windows in a turn", _USUAL.repairs, least=0, most=5, help="After a tool error."),
        Setting("repair_steps", "Calls in a repair window", _USUAL.repair_steps, least=1, most=50),
    )

    def lacks(self) -> list[str]:
        if BUILT_IN in load_config().veritas.suites:
            return [f"The name {BUILT_IN} under [veritas.suites] is taken by the built-in suite."]
        return []

    def version(self) -> Version:
        return Version(f"engine {_digest(sorted(SUITE.parent.rglob('*.py')))[:12]}")

    def suites(self) -> list[Suite]:
        suites = []
        for name, folder in _folders().items():
            files = task_files(folder)
            domains = sorted(filter(Path.exists, {path.with_name("domain.yaml") for path in files.values()}))
            suites.append(Suite(name, tuple(files), _digest([*domains, *files.values()])))
        return suites

    def generate(self, order: Order, workspace: Workspace) -> None:
        settings, models = order.settings, workspace.models
        limits = Limits(
            steps=int(settings["steps"]),
            seconds=None,  # the launch has a time limit of its own, and a slow endpoint is not the agent's failure
            repairs=int(settings["repairs"]),
            repair_steps=int(settings["repair_steps"]),
        )
        with _client(models["agent"]) as agent, _client(models["judge"]) as second:
            rubric_judge = partial(judge, second, workspace.live)
            for number, case in enumerate(order.cases):
                task = load_task(case, _folders()[order.suite])
                try:
                    attempt = Attempt(task, limits, rubric_judge, connect(task), agent.model)
                except ToolError as error:
                    raise Refusal(f"The sandbox of {case} cannot be built: {error}.") from None
                with attempt:
                    act(attempt, agent, workspace, float(settings["temperature"]), order.seed)
                for record in attempt.records:
                    record.suite = order.suite
                (workspace.output / f"attempt-{number}.jsonl").write_bytes(json_lines(attempt.records))


def _folders() -> dict[str, Path]:
    own = {name: config_path().parent / folder for name, folder in load_config().veritas.suites.items()}
    return {BUILT_IN: SUITE} | own


def _client(model: Model) -> Client:
    return Client("", model.name, relay=(model.base_url, model.api_key))


def _digest(files: list[Path]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(path.read_bytes()).digest() for path in files)).hexdigest()
