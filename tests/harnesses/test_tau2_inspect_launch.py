"""The real τ²-bench and Inspect, launched from the dashboard against scripted models."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from harnesslab.config import load_config
from tests.browser.conftest import chromium  # noqa: F401
from tests.browser.test_upload import signed_in
from tests.harnesses import scripts
from tests.llm_server import LLMServer

KEY = "sk-scripted-3f9a1c77d2"
JOB_MS = 240_000
ORIGINALS = """
import json
from django.core.files.storage import default_storage
from benchmarks.models import Run
run = Run.objects.named({!r})
print(json.dumps([run.pk, {{f.name: default_storage.path(f.artifact.storage_name) for f in run.files.all()}}]))
"""
# Each reads a run's originals with the harness's own code, and prints its figures.
TAU_FIGURES = """
import pandas
pandas.options.future.infer_string = False  # as in the pandas 2 that it pins; under 3 it counts outages as failures
from tau2.data_model.simulation import Results
from tau2.metrics.agent_metrics import compute_metrics
parts = [Results.model_validate_json(open(path).read()) for path in sys.argv[1:]]
whole = parts[0]
whole.info.num_trials, whole.simulations = len(parts), [one for part in parts for one in part.simulations]
metrics = compute_metrics(whole)
print(json.dumps({"pass_k": metrics.pass_hat_ks, "errors": metrics.infra_error_count}))
"""
INSPECT_FIGURES = """
from inspect_ai.log import read_eval_log
results = read_eval_log(sys.argv[1], format="eval").results
accuracy = {score.name: score.metrics["accuracy"].value for score in results.scores}
print(json.dumps({"accuracy": accuracy, "errors": results.total_samples - results.completed_samples}))
"""


class Lab:
    """Each role has a model of its own name, and `scripts` says how it answers."""

    def __init__(self, site, browser, server, name, **entry):
        self.site, self.server, self.name, self.scripts = site, server, name, {}
        self.harness = load_config().harnesses.get(name) or pytest.skip(f"the config has no [harnesses.{name}]")
        server.script = lambda request: self.scripts[request.body["model"]](request)
        entry = {"python": self.harness.python, "path": self.harness.path} | entry
        config = server.toml(models=["agent", "user", "judge"], key_env="SCRIPTED_KEY") + f"[harnesses.{name}]\n"
        site.home.path.mkdir(parents=True, exist_ok=True)
        (site.home.path / "config.toml").write_text(config + "".join(f"{k} = {json.dumps(entry[k])}\n" for k in entry))
        site.env["SCRIPTED_KEY"] = KEY
        self.page = signed_in(browser, site)
        self.page.set_default_timeout(90_000)

    def launch(self, suite, **fields):
        self.page.goto("/jobs/")
        self.page.get_by_role("link", name=re.compile("^Launch")).first.click()
        self.page.click(f"a[href='?benchmark={self.name}']")
        self.page.select_option("[name=suite]", suite)
        for role in self.scripts:
            self.page.select_option(f"[name=model_{role}]", f"scripted/{role}")
        self.submit("Launch", concurrency=1, **fields)

    def open_retry(self, run):
        self.page.goto(f"/runs/{self.originals(run)[0]}/retry/")

    def repeat(self, run, **fields):
        self.open_retry(run)
        self.page.get_by_role("link", name="Run again", exact=True).last.click()
        expect(self.page.locator("main")).to_contain_text("the harness has not changed since")
        self.submit("Launch", repeats=2, concurrency=2, **fields)

    def submit(self, button, **fields):
        for name, value in fields.items():
            self.page.fill(f"[name={name}]", str(value))
        self.server.requests.clear()
        self.page.get_by_role("button", name=button, exact=True).click()
        self.page.wait_for_url(re.compile(r"/jobs/\d+"))
        self.page.wait_for_selector("#live [role=status]", timeout=JOB_MS)
        assert self.page.locator("#live .notice.success").count(), self.page.inner_text("#live")

    def asked(self, role):
        return sum(request.body["model"] == role for request in self.server.requests)

    def originals(self, run):
        return json.loads(self.site.python(ORIGINALS.format(run)))

    def own_figures(self, run, program, suffix):
        files = self.originals(run)[1]
        assert not any(KEY.encode() in Path(path).read_bytes() for path in files.values())
        paths = [path for name, path in files.items() if name.endswith(suffix)]
        argv = [self.harness.python, "-B", "-c", f"import json, sys{program}", *paths]
        env = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "HOME": str(self.site.home.path)}
        return json.loads(subprocess.check_output(argv, env=env, text=True).splitlines()[-1])

    def evaluators(self, run):
        return self.site.json("report", run)["evaluators"]

    def official(self, run):
        return next(one for one in self.evaluators(run) if one["official"])


def counts(evaluator):
    return evaluator["passed"], evaluator["failed"], evaluator["errors"]


@pytest.fixture
def server():
    with LLMServer() as running:
        yield running


@pytest.fixture
def tau(site, chromium, server):  # noqa: F811
    lab = Lab(site, chromium, server, "tau2")
    lab.scripts = {"agent": scripts.tau_agent, "user": scripts.tau_user, "judge": scripts.tau_judge(True)}
    return lab


def test_tau2_mock_with_two_trials(tau):
    tau.launch("mock", cases="create_task_1 update_task_1", trials=2, name="mock")
    official, own = tau.official("mock"), tau.own_figures("mock", TAU_FIGURES, ".json")
    assert counts(official) == (2, 2, 0)
    assert official["pass_k"] == pytest.approx(own["pass_k"])
    assert len({request.body["seed"] for request in tau.server.requests if "seed" in request.body}) == 2


def test_tau2_retail_is_launched_retried_repeated_and_scored_again(tau):
    """Doing nothing is right in 24, which has an assertion, and in 57. It is wrong in 73."""
    tau.scripts["judge"] = lambda request: scripts.OUTAGE
    tau.launch("retail", cases="24 57 73", setting_max_retries=0, name="first")
    official, own = tau.official("first"), tau.own_figures("first", TAU_FIGURES, ".json")
    assert counts(official) == (1, 1, 1)
    assert (official["pass_k"], official["errors"]) == (pytest.approx(own["pass_k"]), own["errors"])

    tau.scripts["judge"] = scripts.tau_judge(True)
    tau.open_retry("first")
    tau.submit("Retry", name="merged")
    assert [tau.asked(role) for role in ("agent", "user", "judge")] == [2, 2, 1]
    assert {request.headers["authorization"] for request in tau.server.requests} == {f"Bearer {KEY}"}
    assert (counts(tau.official("merged")), counts(tau.official("first"))) == ((2, 1, 0), (1, 1, 1))

    tau.repeat("first", name="again")
    variance = tau.site.json("variance", "again-r1", "again-r2")
    assert (variance["mean"], variance["sd"]) == (pytest.approx(2 / 3), 0)

    tau.scripts["judge"] = scripts.tau_judge(False)
    tau.open_retry("again-r1")
    tau.submit("Score again", times=1)
    assert (tau.asked("agent"), tau.asked("judge")) == (0, 1)
    assert (1, 2, 0) in map(counts, tau.evaluators("again-r1"))
    assert counts(tau.official("again-r1")) == (2, 1, 0)


def test_inspect_is_launched_retried_repeated_and_scored_again(site, chromium, server):  # noqa: F811
    """One sample's id is a pattern that fits another's, one has a comma and one has no id."""
    lab = Lab(site, chromium, server, "inspect", path=str(Path(__file__).parent), tasks=["stock_task.py"])
    lab.scripts["agent"] = lambda request: scripts.OUTAGE if "bolts" in request.text else scripts.stock_agent(request)
    lab.scripts["judge"] = scripts.stock_judge
    lab.launch("stock", name="first")
    own, ours = (
        lab.own_figures("first", INSPECT_FIGURES, ".eval"),
        {one["name"]: one for one in lab.evaluators("first")},
    )
    assert counts(ours["model_graded_fact"]) == (2, 1, own["errors"]) == (2, 1, 1)
    assert {name: ours[name]["pass_k"]["1"] for name in own["accuracy"]} == pytest.approx(own["accuracy"])

    lab.scripts["agent"] = scripts.stock_agent
    lab.open_retry("first")
    lab.submit("Retry", name="merged")
    assert (lab.asked("agent"), lab.asked("judge")) == (2, 1)
    assert counts(lab.official("merged")) == (3, 1, 0)

    lab.repeat("first", name="again")
    assert site.json("variance", "again-r1", "again-r2")["mean"] == 0.75

    lab.scripts["judge"] = lambda request: "GRADE: I"
    lab.open_retry("first")
    lab.submit("Score again", times=1)
    assert (lab.asked("agent"), lab.asked("judge")) == (0, 3)
    assert (0, 3, 1) in map(counts, lab.evaluators("first"))
    assert counts(lab.official("first")) == (2, 1, 1)
