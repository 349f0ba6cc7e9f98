import json
import shutil
import sys

import pytest
from msgspec.structs import replace

from benchmarks.models import Trajectory
from benchmarks.runners import livemcpbench, mcp_atlas
from benchmarks.runners.installs import lacks_python
from benchmarks.runners.livemcpbench import LiveMCPBench
from benchmarks.runners.mcp_atlas import MCPAtlas
from harnesslab.config import Harness
from harnesslab.errors import Refusal
from tests.adjudication.support import output
from tests.benchmarks.conftest import own_storage  # noqa: F401
from tests.formats.samples import live_judged, live_record, save
from tests.llm_server import LLMServer
from tests.runners.mcp_support import atlas_checkout, carry_out, counts, imported, live_checkout, place

pytestmark = pytest.mark.django_db
ANSWERS = "task_id,raw_conversation_history,response\na1,,{}\nb2,,Rome\n"


@pytest.fixture
def echo():
    with LLMServer(lambda request: request.text) as server:
        yield server


def test_livemcpbench_runs_chosen_cases_and_keeps_one_that_its_judge_left_out(scratch, echo):
    runner = LiveMCPBench(live_checkout(scratch / "checkout"))
    assert runner.suites()[0].cases == ("good", "bad", "outage", "crash")
    first = carry_out(runner, scratch / "1", echo, "all", "good", "bad", "outage")
    assert [(one.body["model"], one.headers["authorization"]) for one in echo.requests] == [
        ("vendor/agent", "Bearer token")
    ] * 3
    assert counts(imported(first).evaluations.get()) == (1, 1, 1)
    again = carry_out(runner, scratch / "2", echo, "all", "good", "bad", "outage", stored=first)
    imported(again)
    assert (Trajectory.objects.count(), len(echo.requests)) == (3, 3)
    with pytest.raises(Refusal, match="without a trajectory for crash"):
        carry_out(runner, scratch / "3", echo, "all", "crash")


def test_livemcpbench_takes_reference_steps_only_from_a_task_worded_the_same(scratch, echo):
    runner = LiveMCPBench(live_checkout(scratch / "checkout"))
    save(scratch / "stored/j/run.json", [live_judged(task_id="good", question="Do good."), live_judged(task_id="bad")])
    left = carry_out(runner, scratch / "1", echo, "all", "good", stored=scratch / "stored")
    assert json.loads((left / "trajectories.json").read_text())[0]["Annotator Metadata"]["Steps"]
    with pytest.raises(Refusal, match="reference steps of bad"):
        carry_out(runner, scratch / "2", echo, "all", "bad", stored=scratch / "stored")


@pytest.mark.may_skip
@pytest.mark.skipif(not shutil.which("node"), reason="the agent service needs Node")
def test_mcp_atlas_starts_a_service_for_the_order_and_scores_its_answers(scratch, echo):
    runner = MCPAtlas(atlas_checkout(scratch / "checkout"))
    service = "services/agent-harness/dist/index.js"
    with pytest.raises(Refusal, match="agent service did not start"):
        carry_out(runner, scratch / "0", echo, "public", "a1")
    place(scratch / "checkout", {service: "atlas_service.js"})
    first = carry_out(runner, scratch / "1", echo, "public", "a1", "b2")
    assert [(one.path, one.text) for one in echo.requests] == [
        ("/v1/chat/completions", prompt) for prompt in ("Say Paris.", "Say 42.")
    ]
    assert counts(imported(first).evaluations.get()) == (1, 1, 0)
    imported(carry_out(runner, scratch / "2", echo, "public", "a1", "b2", stored=first))
    assert Trajectory.objects.count() == 2


def test_mcp_atlas_scores_a_stored_output_and_fails_where_the_scorer_writes_nothing(scratch, echo):
    runner, stored = MCPAtlas(atlas_checkout(scratch / "checkout")), scratch / "stored"
    stored.mkdir()
    (stored / "out.csv").write_text(ANSWERS.format("Paris"))
    left = carry_out(runner, scratch / "1", echo, "", "a1", "b2", stored=stored)
    assert counts(imported(left).evaluations.get()) == (1, 1, 0)
    with pytest.raises(Refusal, match="no row for c3"):
        carry_out(runner, scratch / "2", echo, "", "c3", stored=stored)
    (stored / "out.csv").write_text(ANSWERS.format("crash"))
    with pytest.raises(Refusal, match="scorer ended without results"):
        carry_out(runner, scratch / "3", echo, "", "a1", stored=stored)


def test_the_scorers_alone_are_enough_to_judge_again_but_not_to_launch(scratch, echo, monkeypatch):
    for module in (livemcpbench, mcp_atlas):
        monkeypatch.setattr(module, "lacks_python", lambda *_: [])
    live, atlas = LiveMCPBench(live_checkout(scratch / "live")), MCPAtlas(atlas_checkout(scratch / "atlas"))
    assert live.lacks_to_rescore() == atlas.lacks_to_rescore() == []
    assert "disposable_host" in live.lacks()[0] and ".env" in live.lacks()[-1]
    assert "npm run build" in atlas.lacks()[0] and "Docker and the internet" in atlas.lacks()[1]
    assert len(MCPAtlas(replace(atlas.harness, sandbox_url=echo.url)).lacks()) == 1
    assert "Nothing answers" in MCPAtlas(replace(atlas.harness, sandbox_url="sandbox")).lacks()[1]
    for runner in (LiveMCPBench, MCPAtlas):
        assert "must name a checkout" in runner(Harness(sys.executable, str(scratch))).lacks()[0]


def test_a_missing_module_and_a_changed_source_are_noticed(scratch):
    assert lacks_python(Harness(sys.executable), "json", "absent_module") == [
        f"{sys.executable} cannot import absent_module."
    ]
    runner = MCPAtlas(atlas_checkout(scratch))
    before = runner.version()
    (scratch / "run_eval.py").write_text("")
    assert runner.version() != before


@pytest.mark.django_db(transaction=True)
def test_an_imported_run_is_judged_again_with_only_the_scorer(scratch, echo, monkeypatch):
    monkeypatch.setattr(livemcpbench, "lacks_python", lambda *_: [])
    harness = live_checkout(scratch / "checkout")
    entry = f"[harnesses.livemcpbench]\npython = {harness.python!r}\npath = {harness.path!r}\n"
    (scratch / "config.toml").write_text(echo.toml() + entry)
    monkeypatch.setenv("HARNESSLAB_CONFIG", str(scratch / "config.toml"))
    cases = {"a": "good", "b": "bad", "outage": "good"}
    save(scratch / "run/old/x.json", [live_record(task_id=case, response=said) for case, said in cases.items()])
    run = imported(scratch / "run")
    output("launch", "--rescore", run.name, "--model", "scripted/scripted", "--judgings", "2")
    assert [(one.repeat, counts(one)) for one in run.evaluations.order_by("pk")] == [(1, (1, 1, 1)), (2, (1, 1, 1))]
