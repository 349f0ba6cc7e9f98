"""LiveMCPBench, through its authors' baseline agent and judge."""

import hashlib
import json
import os
import re
import shutil
from pathlib import Path
from typing import Any

from benchmarks.formats.head import read_head
from benchmarks.formats.json_stream import records
from benchmarks.formats.reading import SourceFile
from benchmarks.runners.installs import checkout_version, lacks_python
from benchmarks.runners.runner import AGENT, JUDGE, Order, Runner, Setting, Suite, Version
from benchmarks.runners.workspace import Model, Workspace
from harnesslab.errors import Refusal

_TASKS = "annotated_data/all_annotations.json"
_JUDGE_FILES = ("evaluator/llm_as_judge_baseline.py", "tools/LiveMCPTool/tools.json", _TASKS)
_LINKED = ("baseline", "evaluator", "tools", "utils", ".env")
_TRAJECTORIES = "trajectories.json"
_GUIDE = "Annotator Metadata"
_NO_VERDICT = {"judge": "", "judge_reason": "The official judge gave no verdict; see the log.", "reward": None}
_LOOPBACK = dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1,localhost")  # its .env may name a proxy

Record = dict[str, Any]


class LiveMCPBench(Runner):
    name = "livemcpbench"
    title = "LiveMCPBench"
    roles = (AGENT, JUDGE)
    settings = (Setting("auto_key_points", "The judge writes its own key points", False),)
    can_rescore = True
    scorer_executes_output = False

    @property
    def _root(self) -> Path:
        return Path(self.harness.path).absolute()

    def lacks_to_rescore(self) -> list[str]:
        if not (self.harness.path and all((self._root / name).is_file() for name in _JUDGE_FILES)):
            return ["`path` must name a checkout of icip-cas/LiveMCPBench."]
        return lacks_python(self.harness, "openai", "backoff", "dotenv", "tqdm", "colorlog")

    def lacks(self) -> list[str]:
        if lacking := self.lacks_to_rescore():
            return lacking
        lacking = lacks_python(self.harness, "mcp")
        if not self.harness.disposable_host:
            lacking.append(
                "Its agent can write files and run commands on the worker's host: run the worker in the benchmark's "
                "Docker image, with internet access, and set `disposable_host = true`."
            )
        if absent := [name for name in ("npx", "uvx") if not shutil.which(name, path=self._search_path)]:
            lacking.append(f"Its MCP servers need {' and '.join(absent)} on the PATH.")
        if not (self._root / ".env").is_file():
            lacking.append("Its tool retriever needs the EMBEDDING_ settings in the checkout's .env file.")
        return lacking

    def version(self) -> Version:
        return checkout_version(
            self._root, "baseline/**/*.py", "evaluator/*.py", "utils/*.py", "tools/LiveMCPTool/*.json"
        )

    def suites(self) -> list[Suite]:
        return [Suite("all", tuple(self._tasks()), hashlib.sha256((self._root / _TASKS).read_bytes()).hexdigest())]

    def generate(self, order: Order, workspace: Workspace) -> None:
        tasks = self._tasks()
        chosen, written = workspace.folder / "tasks.json", workspace.output / _TRAJECTORIES
        chosen.write_text(json.dumps([tasks[case] for case in order.cases]))
        self._link(workspace)
        # The servers that npx and uvx fetch are cached in the account's home folder.
        env = _environment(workspace.models["agent"]) | {"PATH": self._search_path, "HOME": str(Path.home())}
        command = [self.harness.python, "-m", "baseline.run_conversation"]
        workspace.run([*command, "--input_path", str(chosen), "--output_path", str(written)], env)
        made = _records_in(written) if written.exists() else {}
        if missing := [case for case in order.cases if case not in made]:
            raise Refusal(f"The harness ended without a trajectory for {missing[0]}; see the log.")
        self._judge(order, made, workspace)

    def rescore(self, order: Order, stored: Path, workspace: Workspace) -> None:
        found: dict[str, Record] = {}
        for path in sorted(filter(Path.is_file, stored.rglob("*"))):
            if {"task_id", "messages"} <= (keys := read_head(_source(path)).record_keys) or _GUIDE in keys:
                for case, record in _records_in(path).items():
                    if case in order.cases and "messages" in record and _GUIDE not in found.get(case, {}):
                        found[case] = record
        if missing := [case for case in order.cases if case not in found]:
            raise Refusal(f"The stored files hold no trajectory for {missing[0]}.")
        whole = {case: self._with_task(found[case]) for case in order.cases}
        (workspace.output / _TRAJECTORIES).write_text(json.dumps(list(whole.values())))
        self._link(workspace)
        self._judge(order, whole, workspace)

    def _with_task(self, record: Record) -> Record:
        """A judge's file lacks the reference steps, which the checkout supplies for a task worded the same."""
        if _GUIDE in record:
            return {key: value for key, value in record.items() if key != "task_success"}
        task = self._tasks().get(str(record["task_id"]))
        if not task or task["Question"] != record.get("question", record.get("Question")):
            raise Refusal(f"Neither the run nor the checkout holds the reference steps of {record['task_id']}.")
        return task | {"response": record.get("response"), "messages": record["messages"]}

    def _judge(self, order: Order, trajectories: dict[str, Record], workspace: Workspace) -> None:
        judge = workspace.models["judge"]
        command: list[str | Path] = [self.harness.python, "-m", "evaluator.llm_as_judge_baseline"]
        command += ["--trajectory_path", workspace.output / _TRAJECTORIES, "--output_dir", workspace.output]
        name = re.sub(r"^[.-]+", "", judge.name)  # it becomes an argument and a folder
        command += ["--model_name", name, *(["--auto_key_points"] if order.settings["auto_key_points"] else [])]
        workspace.run(command, _environment(judge))
        written = workspace.output / name.replace("/", "_") / _TRAJECTORIES
        if not written.exists():
            raise Refusal("The judge ended without results; see the log.")
        judged = _records_in(written)
        # It leaves out a case on which its endpoint failed, and that would shrink the score's denominator unseen.
        if omitted := [_unjudged(record) for case, record in trajectories.items() if case not in judged]:
            written.write_text(json.dumps([*judged.values(), *omitted]))

    def _link(self, workspace: Workspace) -> None:
        """It reads and logs relative to its working folder, so each order gets one that looks like the checkout."""
        for name in _LINKED:
            if (self._root / name).exists():
                (workspace.folder / name).symlink_to((self._root / name).resolve())

    def _tasks(self) -> dict[str, Record]:
        return _records_in(self._root / _TASKS)

    @property
    def _search_path(self) -> str:
        """The agent starts its retriever as plain `python`."""
        return os.pathsep.join([str(Path(self.harness.python).parent), os.environ.get("PATH", os.defpath)])


def _environment(model: Model) -> dict[str, str]:
    return {"BASE_URL": model.base_url, "OPENAI_API_KEY": model.api_key, "MODEL": model.name} | _LOOPBACK


def _source(path: Path) -> SourceFile:
    return SourceFile(path, path.name)


def _records_in(path: Path) -> dict[str, Record]:
    return {str(record.get("task_id")): record for record in records(_source(path), Record)}


def _unjudged(record: Record) -> Record:
    kept = {key: record.get(key) for key in ("category", "response", "messages")}
    return {"task_id": record["task_id"], "question": record["Question"]} | _NO_VERDICT | kept
