"""MCP-Atlas, through its own agent service, batch runner and claim scorer."""

import hashlib
import json
import re
import shutil
import socket
import sys
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.runners.installs import checkout_version, lacks_python
from benchmarks.runners.mcp_atlas import sheets
from benchmarks.runners.runner import AGENT, JUDGE, Order, Runner, Setting, Suite, Version
from benchmarks.runners.workspace import Model, Workspace
from harnesslab.errors import Refusal

_SCORER = "services/scoring/score_claims.py"
_SERVICE = "services/agent-harness/dist/index.js"
_WITH_SERVICE = Path(__file__).with_name("with_service.py")


class MCPAtlas(Runner):
    name = "mcp-atlas"
    title = "MCP-Atlas"
    roles = (AGENT, JUDGE)
    settings = (
        Setting("max_turns", "Turn limit", 256, least=1, most=1000),
        Setting("max_tool_calls", "Call limit", 100, least=1, most=1000),
    )
    can_rescore = True
    scorer_executes_output = False

    @property
    def _root(self) -> Path:
        return Path(self.harness.path).absolute()

    def lacks_to_rescore(self) -> list[str]:
        if not (self.harness.path and (self._root / _SCORER).is_file()):
            return [f"`path` must name a checkout of scaleapi/mcp-atlas that has {_SCORER}."]
        modules = "pandas", "aiohttp", "tenacity", "tqdm", "matplotlib", "nest_asyncio", "dotenv"
        return lacks_python(self.harness, *modules)

    def lacks(self) -> list[str]:
        if lacking := self.lacks_to_rescore():
            return lacking
        if not self._task_files():
            lacking.append("Its tasks must be saved as a CSV file in the checkout's tasks folder.")
        if not (shutil.which("node") and (self._root / _SERVICE).is_file()):
            lacking.append("Its agent needs Node, and `npm install && npm run build` in services/agent-harness.")
        if not self.harness.sandbox_url:
            lacking.append(
                "Its MCP servers need Docker and the internet: start them with `make run-docker` and set `sandbox_url`."
            )
        elif not _listens(self.harness.sandbox_url):
            lacking.append("Nothing answers at `sandbox_url`; start the MCP servers with `make run-docker`.")
        return lacking

    def version(self) -> Version:
        return checkout_version(
            self._root, "run_eval.py", "services/scoring/*.py", "services/agent-harness/src/**/*.ts"
        )

    def suites(self) -> list[Suite]:
        return [_suite(path, path.stat().st_mtime_ns) for path in self._task_files().values()]

    def generate(self, order: Order, workspace: Workspace) -> None:
        agent = workspace.models["agent"]
        tasks, answers = workspace.folder / "tasks.csv", workspace.folder / "answers.csv"
        sheets.write(tasks, sheets.chosen([self._task_files()[order.suite]], order.cases, "tasks"))
        command: list[str | Path] = [self.harness.python, self._root / "run_eval.py", f"--model={agent.name}"]
        command += ["--input", tasks, "--output", answers, "--concurrency", "1"]
        command += [f"--{one.name.replace('_', '-')}={order.settings[one.name]}" for one in self.settings]
        # The check would call all 36 servers before every case, at a fixed address.
        command += ["--skip-health-check"]
        env = _environment(agent, "LLM") | {"MCP_SANDBOX_URL": self.harness.sandbox_url.rstrip("/")}
        workspace.run([sys.executable, "-I", _WITH_SERVICE, self._root / _SERVICE, *command], env)
        if not answers.exists():
            raise Refusal("The harness ended without results; see the log.")
        self._score(order, [tasks, answers], agent.name, workspace)

    def rescore(self, order: Order, stored: Path, workspace: Workspace) -> None:
        files = sorted(filter(Path.is_file, stored.rglob("*")))
        model = next((path.stem.removeprefix("scored_") for path in files if path.name.startswith("scored_")), "agent")
        self._score(order, [*files, *self._task_files().values()], model, workspace)

    def _score(self, order: Order, files: list[Path], model: str, workspace: Workspace) -> None:
        judge, label = workspace.models["judge"], re.sub(r"[^\w.-]", "_", model)
        claims, answers, scores = (workspace.folder / name for name in ("claims.csv", "to-score.csv", "scores"))
        sheets.write_for_scorer(files, order.cases, claims, answers)
        command: list[str | Path] = [self.harness.python, self._root / _SCORER, "--groundtruth-file", claims]
        command += ["--model-file", answers, f"--model-name={label}", "--output-dir", scores]
        workspace.run([*command, f"--evaluator-model={judge.name}"], _environment(judge, "EVAL_LLM"))
        scored = scores / f"scored_{label}.csv"
        if not scored.exists():  # it exits with 0 after any error
            raise Refusal("The scorer ended without results; see the log.")
        sheets.chosen([scored], order.cases, "scored")
        sheets.copy_without_padding(scored, workspace.output / scored.name)
        # Its own totals count the padding. The importer needs only the judge's name from them.
        names = {"model_name": label, "evaluator_model": judge.name, "mean_coverage": None}
        (workspace.output / f"coverage_stats_{label}_all.json").write_text(json.dumps(names))

    def _task_files(self) -> dict[str, Path]:
        return {path.stem: path for path in sorted(self._root.glob("tasks/*.csv"))}


@lru_cache(maxsize=16)
def _suite(path: Path, changed_at: int) -> Suite:
    """Kept until the file changes, since it holds every reference trajectory."""
    with path.open("rb") as source:
        return Suite(path.stem, sheets.cases_in(path), hashlib.file_digest(source, "sha256").hexdigest())


def _environment(model: Model, prefix: str) -> dict[str, str]:
    return {f"{prefix}_BASE_URL": model.base_url.removesuffix("/v1"), f"{prefix}_API_KEY": model.api_key}


def _listens(url: str) -> bool:
    try:
        parts = urlsplit(url)
        port = parts.port or {"http": 80, "https": 443}[parts.scheme]
        if parts.hostname:
            socket.create_connection((parts.hostname, port), timeout=1).close()
        return bool(parts.hostname)
    except (OSError, ValueError, KeyError):
        return False
