"""The real LiveMCPBench judge and MCP-Atlas programs, against a scripted endpoint."""

import json
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from benchmarks.models import Trajectory
from benchmarks.runners import runner_named
from tests.benchmarks.conftest import own_storage  # noqa: F401
from tests.llm_server import LLMServer, Reply
from tests.runners.mcp_support import ATLAS_TASKS, carry_out, counts, imported, live_checkout, write_atlas_tasks

pytestmark = pytest.mark.django_db


def live_script(request):
    if request.body["model"] == "vendor/agent":
        return request.text
    if "outage" in request.text:
        return Reply(status=400)
    return f"Thoughts: Read it.\nStatus: {'success' if 'Do good' in request.text else 'failure'}"


def test_livemcpbench_judges_a_stand_in_agent_and_judges_it_again(scratch):
    real, root = runner_named("livemcpbench", rescoring=True), scratch / "checkout"
    assert len(real.suites()[0].cases) == 95
    live_checkout(root)
    for folder in ("evaluator", "utils"):
        shutil.rmtree(root / folder, ignore_errors=True)
        (root / folder).symlink_to(Path(real.harness.path, folder))
    mixed = type(real)(replace(real.harness, path=str(root)))
    with LLMServer(live_script) as server:
        first = carry_out(mixed, scratch / "1", server, "all", "good", "bad", "outage")
        assert counts(imported(first).evaluations.get()) == (1, 1, 1)
        assert "2. Save 2.5 MB" in server.requests[-1].text
        server.script = lambda request: "Thoughts: Fine.\nStatus: success"
        again = carry_out(real, scratch / "2", server, "all", "good", "bad", "outage", stored=first)
    assert sorted(map(counts, imported(again).evaluations.all())) == [(1, 1, 1), (3, 0, 0)]
    assert Trajectory.objects.count() == 3


def atlas_judge(outcome):
    return {"claim_text": "echo", "coverage_outcome": outcome, "justification": "Scripted.", "confidence_level": 1}


def atlas_script(request):
    """The model, the judge and the MCP servers' sandbox in one."""
    if request.path == "/list-tools":
        tool = {"name": "search", "description": "Searches.", "inputSchema": {"type": "object", "properties": {}}}
        return Reply(raw=json.dumps([tool]).encode())
    if request.path == "/call-tool":
        return Reply(raw=b'[{"type": "text", "text": "Found it."}]')
    if "response_format" in request.body:
        return atlas_judge("fulfilled" if "In Paris" in request.text else "not_fulfilled")
    if "nothing" in request.text:
        return ""
    if request.messages and request.messages[-1]["role"] != "tool":
        return Reply(tool_calls=[("search", {})])
    return "42" if "42" in request.text else "In Paris."


@pytest.mark.parametrize("case", ATLAS_TASKS)
def test_mcp_atlas_runs_and_scores_one_case_whatever_its_answer_looks_like(scratch, case):
    real, root = runner_named("mcp-atlas", rescoring=True), scratch / "checkout"
    root.mkdir()
    write_atlas_tasks(root)
    for name in ("run_eval.py", "services"):
        (root / name).symlink_to(Path(real.harness.path, name))
    with LLMServer(atlas_script) as server:
        runner = type(real)(replace(real.harness, path=str(root), sandbox_url=server.url.removesuffix("/v1")))
        assert runner.lacks() == []
        first = carry_out(runner, scratch / "1", server, "public", case)
        official = imported(first).evaluations.get()
        assert (official.name, counts(official)) == ("vendor/judge", (1, 0, 0) if case == "a1" else (0, 1, 0))
        assert sum("response_format" in one.body for one in server.requests) == (case != "c3")
        assert case == "c3" or "Found it." in next(first.glob("scored_*")).read_text()
        server.script = lambda request: atlas_judge("partially_fulfilled")
        again = carry_out(real, scratch / "2", server, "", case, stored=first)
    assert counts(imported(again).evaluations.latest("pk")) == (0, 1, 0)
    assert Trajectory.objects.count() == 1
