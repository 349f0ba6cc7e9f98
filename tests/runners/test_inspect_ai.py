"""The Inspect runner, without Inspect. The real harness is run in tests/harnesses."""

import json

import pytest

from benchmarks.runners.inspect_ai import InspectRunner
from benchmarks.runners.inspect_ai.driving import Installation, Task
from benchmarks.runners.runner import Order
from benchmarks.runners.workspace import Model, Workspace
from harnesslab.config import Harness
from harnesslab.errors import Refusal
from harnesslab.jobs.kinds import Live


@pytest.fixture
def runner(tmp_path, monkeypatch):
    def installation(python, specs):
        return Installation("0.3", (), [Task(spec, spec.rpartition("@")[2], ("1",), "hash") for spec in specs])

    monkeypatch.setattr("benchmarks.runners.inspect_ai.installation", installation)
    (tmp_path / "tasks.py").touch()
    return InspectRunner(Harness("python", str(tmp_path), ["tasks.py@stock", "package/other"]))


def test_it_says_what_it_lacks(tmp_path):
    def lacks(*tasks):
        return InspectRunner(Harness(str(tmp_path / "no-python"), str(tmp_path), list(tasks))).lacks()

    assert lacks() == ["[harnesses.inspect] lists no tasks."]
    assert lacks("gone.py@stock") == [f"The task file {tmp_path}/gone.py does not exist."]
    assert "no-python could not be started" in lacks("package/task")[0]


def test_two_tasks_cannot_share_a_name(runner):
    assert runner.lacks() == []
    runner.harness.tasks.append("tasks.py@stock")
    assert runner.lacks() == ["[harnesses.inspect] lists 2 tasks named stock."]


def test_an_edited_task_is_a_changed_harness(runner, tmp_path):
    before = runner.version()
    (tmp_path / "tasks.py").write_text("changed = 1")
    assert runner.version() != before


def test_only_a_listed_task_runs_and_the_key_is_in_no_argument(runner, tmp_path, monkeypatch):
    models = {role: Model("m", f"http://127.0.0.1/{role}/v1", "the-token") for role in ("agent", "judge")}
    workspace, calls = Workspace(tmp_path / "job", Live(), models), []
    monkeypatch.setattr(workspace, "run", lambda *call: calls.append(call))
    settings = {"temperature": 0.5, "max_tokens": 0, "message_limit": 9}
    with pytest.raises(Refusal, match="lists no task named"):
        runner.generate(Order(str(tmp_path / "tasks.py"), ("1",), settings), workspace)
    runner.generate(Order("stock", ("a, b",), settings, seed=7), workspace)
    [(argv, environment)] = calls
    sent = json.loads(argv[-1])
    assert (sent["spec"], sent["cases"]) == (f"{tmp_path}/tasks.py@stock", ["a, b"])
    assert sent["options"] == {"temperature": 0.5, "message_limit": 9, "seed": 7}
    assert environment["AGENT_BASE_URL"] == models["agent"].base_url
    assert environment["JUDGE_BASE_URL"] == environment["OPENAI_BASE_URL"] == models["judge"].base_url
    assert "the-token" not in argv[-1]
