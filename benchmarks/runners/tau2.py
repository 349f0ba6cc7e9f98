"""τ²-bench, through `tau2 run` and `tau2 evaluate-trajs`."""

import hashlib
import json
import shutil
import tomllib
from pathlib import Path

from benchmarks.runners.installs import git_hash, output_of
from benchmarks.runners.runner import AGENT, JUDGE, USER, Order, Runner, Setting, Suite, Value, Version
from benchmarks.runners.workspace import Model, Workspace
from harnesslab.errors import Refusal

# With the files that each cannot run without. The banking domain is left out: its tools can open a shell.
_DOMAINS = {
    "airline": ("db.json", "policy.md"),
    "retail": ("db.json", "policy.md"),
    "telecom": ("db.toml", "user_db.toml", "main_policy.md", "tech_support_manual.md"),
    "mock": ("db.json", "user_db.json", "policy.md"),
}
_SPLITS = "split_tasks.json"
_GUIDELINES = ("simulation_guidelines.md", "simulation_guidelines_tools.md")
_RESULTS = "results.json"
_IS_INSTALLED = "import importlib.metadata as m; m.version('tau2'), m.version('litellm')"


class Tau2Runner(Runner):
    name = "tau2"
    title = "τ²-bench"
    roles = (AGENT, USER, JUDGE)
    settings = (
        Setting("temperature", "Agent's temperature", 0.0, least=0, most=2),
        Setting("user_temperature", "Simulated user's temperature", 0.0, least=0, most=2),
        Setting("max_steps", "Step limit", 200, least=1, most=1000),
        Setting("max_errors", "Tool error limit", 10, least=1, most=1000),
        Setting("max_retries", "Restarts after a crash", 3, least=0, most=10, help="Of one conversation."),
    )
    cases_per_unit = 5
    can_rescore = True

    @property
    def _checkout(self) -> Path:
        return Path(self.harness.path).absolute()

    def lacks(self) -> list[str]:
        if not self.harness.path or not (self._checkout / "src/tau2/cli.py").is_file():
            return ["The path under [harnesses.tau2] must name a checkout of τ²-bench."]
        lacks = []
        if output_of(self.harness.python, "-I", "-c", _IS_INSTALLED) is None:
            lacks.append(f"τ²-bench is not installed for {self.harness.python}.")
        if not (number := self._number()).startswith("1."):
            lacks.append(f"τ²-bench must be a 1.x release, and the checkout is {number}.")
        if not self._domains():
            lacks.append(f"{self._checkout / 'data'} holds no complete domain.")
        return lacks

    def version(self) -> Version:
        commit = self._git("rev-parse", "--short=12", "HEAD")
        if commit is None:
            return Version(self._number(), (f"src/tau2 {_digest(self._sources())[:12]} (no git history to compare)",))
        # Against the commit's own hashes, as `git status` writes to the checkout and runs its hooks.
        listing = (self._git("ls-tree", "-rz", "HEAD", "src/tau2") or "").split("\0")
        entries = (line.partition("\t") for line in listing if line.endswith(".py"))
        committed = {name: facts.split()[2] for facts, _, name in entries}
        present = {path.relative_to(self._checkout).as_posix(): git_hash(path.read_bytes()) for path in self._sources()}
        changed = sorted(name for name in committed | present if committed.get(name) != present.get(name))
        patches = tuple(f"{name} {present.get(name, 'deleted')[:12]}" for name in changed)
        return Version(f"{self._number()} ({commit})", patches)

    def suites(self) -> list[Suite]:
        suites = []
        for domain, files in self._domains().items():
            try:
                cases = tuple(map(str, json.loads(files[0].read_bytes())["base"]))
            except (ValueError, KeyError, TypeError):
                raise Refusal(f"{files[0]} does not list the tasks of the base split.") from None
            suites.append(Suite(domain, cases, _digest(files)))
        return suites

    def generate(self, order: Order, workspace: Workspace) -> None:
        settings, models = order.settings, workspace.models
        self._tau2(
            workspace,
            *("run", "--domain", order.suite, "--task-split-name", "base", "--task-ids", *order.cases),
            *_model_arguments("agent", models["agent"], settings["temperature"]),
            *_model_arguments("user", models["user"], settings["user_temperature"]),
            *("--num-trials", 1, "--max-concurrency", 1, "--seed", order.seed),
            *("--max-steps", settings["max_steps"], "--max-errors", settings["max_errors"]),
            *("--max-retries", settings["max_retries"]),
            *("--save-to", workspace.output.absolute()),  # a bare name would land in the checkout
        )

    def rescore(self, order: Order, stored: Path, workspace: Workspace) -> None:
        self._tau2(workspace, "evaluate-trajs", stored / _RESULTS, "--output-dir", workspace.folder)
        shutil.move(workspace.folder / f"updated_{_RESULTS}", workspace.output / _RESULTS)

    def _tau2(self, workspace: Workspace, *arguments: Value | Path) -> None:
        environment = {
            # The assertion judge has no flag: it asks whichever address the environment gives OpenAI.
            **workspace.models["judge"].environment,
            "PYTHON_DOTENV_DISABLED": "1",
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",
            "PYTHONPATH": str(self._checkout / "src"),
            "PYTHONDONTWRITEBYTECODE": "1",
            "TAU2_DATA_DIR": str(self._checkout / "data"),
            "GIT_DIR": str(self._checkout / ".git"),  # or it records the commit of whatever it is run in
        }
        workspace.run([self.harness.python, "-m", "tau2.cli", *map(str, arguments)], environment)

    def _number(self) -> str:
        try:
            return str(tomllib.loads((self._checkout / "pyproject.toml").read_text("utf-8"))["project"]["version"])
        except (OSError, ValueError, KeyError):
            return "of no known version"

    def _domains(self) -> dict[str, list[Path]]:
        """The files of each domain that has them all, its splits first."""
        data = self._checkout / "data/tau2"
        guidelines = [data / "user_simulator" / name for name in _GUIDELINES]
        needed = {
            domain: [data / "domains" / domain / name for name in (_SPLITS, "tasks.json", *names)] + guidelines
            for domain, names in _DOMAINS.items()
        }
        return {domain: files for domain, files in needed.items() if all(map(Path.is_file, files))}

    def _sources(self) -> list[Path]:
        return sorted((self._checkout / "src/tau2").rglob("*.py"))

    def _git(self, *arguments: str) -> str | None:
        return output_of("git", f"--git-dir={self._checkout / '.git'}", *arguments)


def _model_arguments(role: str, model: Model, temperature: Value) -> list[str]:
    """The results file repeats these, so the key stays in the environment."""
    arguments = {"api_base": model.base_url, "temperature": temperature}
    return [f"--{role}-llm", f"openai/{model.name}", f"--{role}-llm-args", json.dumps(arguments)]


def _digest(files: list[Path]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(path.read_bytes()).digest() for path in files)).hexdigest()
