"""Runners launch a benchmark's own harness and its official evaluator."""

from django.utils.module_loading import import_string

from benchmarks.runners.runner import Runner
from harnesslab.config import Harness, config_path, load_config
from harnesslab.errors import Refusal

RUNNERS: list[str] = [
    # One dotted path a line, in the order of the launch page.
    "benchmarks.runners.veritas.Veritas",
    "benchmarks.runners.bfcl.Bfcl",
    "benchmarks.runners.tau2.Tau2Runner",
    "benchmarks.runners.inspect_ai.InspectRunner",
    "benchmarks.runners.livemcpbench.LiveMCPBench",
    "benchmarks.runners.mcp_atlas.MCPAtlas",
]


def runner_classes() -> dict[str, type[Runner]]:
    return {runner.name: runner for runner in map(import_string, RUNNERS)}


def runner_named(name: str, *, rescoring: bool = False) -> Runner:
    """A runner that is ready to launch; otherwise a refusal that says what it lacks."""
    classes = runner_classes()
    if name not in classes:
        raise Refusal(f"There is no benchmark named {name!r}; there are {', '.join(classes)}.")
    harness = load_config().harnesses.get(name)
    if harness is None and classes[name].needs_install:
        raise Refusal(f"{config_path()} has no [harnesses.{name}] section.")
    runner = classes[name](harness or Harness(python=""))
    if lacks := runner.lacks_to_rescore() if rescoring else runner.lacks():
        raise Refusal(" ".join(lacks))
    return runner
