"""The τ²-bench runner against a made-up checkout. The real harness is run in tests/harnesses."""

import json
import subprocess
from itertools import pairwise

import pytest

from benchmarks.runners.runner import Order
from benchmarks.runners.tau2 import Tau2Runner
from benchmarks.runners.workspace import Model, Workspace
from harnesslab.config import Harness
from harnesslab.errors import Refusal
from harnesslab.jobs.kinds import Live

RETAIL = "data/tau2/domains/retail"
FILES = {
    "pyproject.toml": '[project]\nversion = "1.0.1"',
    "src/tau2/cli.py": "",
    "src/tau2/config.py": "",
    "data/tau2/user_simulator/simulation_guidelines.md": "",
    "data/tau2/user_simulator/simulation_guidelines_tools.md": "",
    "data/tau2/domains/airline/split_tasks.json": '{"base": ["0"]}',
    f"{RETAIL}/split_tasks.json": '{"base": ["0", "1"], "test": ["1"]}',
    f"{RETAIL}/tasks.json": "[]",
    f"{RETAIL}/db.json": "{}",
    f"{RETAIL}/policy.md": "",
}


@pytest.fixture
def checkout(tmp_path):
    for name, text in FILES.items():
        (tmp_path / "tau2" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "tau2" / name).write_text(text)
    return tmp_path / "tau2"


@pytest.fixture
def runner(checkout):
    return Tau2Runner(Harness(str(checkout / "no-python"), str(checkout)))


def test_it_says_what_it_lacks(runner, checkout):
    assert "must name a checkout" in Tau2Runner(Harness("python")).lacks()[0]
    (checkout / "pyproject.toml").write_text('[project]\nversion = "0.2.0"')
    (checkout / RETAIL / "db.json").unlink()
    installed, release, data = runner.lacks()
    assert "is not installed" in installed and "is 0.2.0" in release and "no complete domain" in data


def test_only_complete_domains_are_offered_and_their_hash_follows_the_data(runner, checkout):
    [before] = runner.suites()
    assert (before.name, before.cases) == ("retail", ("0", "1"))
    (checkout / RETAIL / "policy.md").write_text("Be kind.")
    assert runner.suites()[0].dataset_hash != before.dataset_hash
    (checkout / RETAIL / "split_tasks.json").write_text("[]")
    with pytest.raises(Refusal, match="does not list the tasks"):
        runner.suites()


def test_local_changes_are_listed(runner, checkout):
    assert "no git history" in runner.version().patches[0]
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        subprocess.run([*git, *arguments], cwd=checkout, check=True, capture_output=True)
    assert runner.version().patches == ()
    (checkout / "src/tau2/cli.py").write_text("changed = 1")
    (checkout / "src/tau2/config.py").rename(checkout / "src/tau2/new.py")
    changed, *others = runner.version().patches
    assert changed.startswith("src/tau2/cli.py ")
    assert others == ["src/tau2/config.py deleted", "src/tau2/new.py e69de29bb2d1"]


def test_each_role_has_its_own_address_and_the_key_is_in_no_argument(runner, tmp_path, monkeypatch):
    models = {role: Model(role, f"http://127.0.0.1/{role}/v1", "the-token") for role in ("agent", "user", "judge")}
    workspace, calls = Workspace(tmp_path / "job", Live(), models), []
    monkeypatch.setattr(workspace, "run", lambda *call: calls.append(call))
    settings = {setting.name: setting.default for setting in runner.settings} | {"temperature": 0.5}
    runner.generate(Order("retail", ("1", "0"), settings, seed=7), workspace)
    [(argv, environment)] = calls
    after = dict(pairwise(argv))
    assert argv[argv.index("--task-ids") + 1 :][:3] == ["1", "0", "--agent-llm"]
    assert (after["--seed"], after["--num-trials"], after["--save-to"]) == ("7", "1", str(workspace.output))
    assert json.loads(after["--agent-llm-args"]) == {"api_base": models["agent"].base_url, "temperature": 0.5}
    assert json.loads(after["--user-llm-args"]) == {"api_base": models["user"].base_url, "temperature": 0}
    assert environment["OPENAI_BASE_URL"] == models["judge"].base_url
    assert "the-token" not in " ".join(argv)
