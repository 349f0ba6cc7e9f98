import copy
import json
from collections import Counter
from functools import lru_cache
from pathlib import Path

import pytest

from benchmarks.diagnostics.examination import Subject
from benchmarks.diagnostics.tau import examine
from benchmarks.diagnostics.tau.replaying import request_for
from benchmarks.evaluators.replay import replayer_for
from benchmarks.trajectory import Evidence, Verdict
from harnesslab.config import load_config
from tests.corpus import corpus
from tests.formats.samples import read
from tests.harnesses.tau_mutants import HARMFUL, HARMLESS, calls


@pytest.fixture(scope="module")
def replay(harness_config):
    with replayer_for("tau2") as replayer:
        if replayer is None:
            pytest.skip("the config file names no τ²-bench install")
        remembered = lru_cache(8)(lambda text: replayer(json.loads(text)))
        yield lambda request: remembered(json.dumps(request))


@pytest.fixture(scope="module")
def retail():
    return read(corpus("tau2/retail-toolorchestra-114"))[0].attempts


def test_only_declared_reads_and_writes_run(replay):
    asked = [("calculate", {"expression": "1+1"}), ("update_db", {}), ("_get_order", {"order_id": "#W1092119"})]
    asked += [("get_order_details", None), ("get_order_details", {"order_id": "#W1092119"})]
    request = {"domain": "retail", "calls": [{"name": n, "arguments": a} for n, a in asked], "expected": []}
    assert ["result" in outcome for outcome in replay(request)["calls"]] == [False, False, False, False, True]
    assert "Only these domains" in replay(request | {"domain": "banking_knowledge"})["error"]
    set_up = {"initialization_actions": [{"env_type": "assistant", "func_name": "update_db", "arguments": {}}]}
    assert "same starting state" in replay(request | {"case": "0", "initial_state": set_up})["error"]


def test_telecom_starts_from_the_installs_own_set_up(replay):
    tasks = Path(load_config().harnesses["tau2"].path) / "data/tau2/domains/telecom/tasks_small.json"
    task = json.loads(tasks.read_bytes())[0]
    wanted = [action | {"by": action["requestor"]} for action in task["evaluation_criteria"]["actions"]]
    request = {"domain": "telecom", "case": task["id"], "initial_state": task["initial_state"], "expected": wanted}
    assert replay(request | {"calls": wanted})["end"] == [{}, {}]
    assert replay(request | {"calls": []})["end"] != [{}, {}]


def test_a_failure_shows_the_real_difference(replay, retail):
    attempt = next(a for a in retail if a.verdicts[0].problem == "db")
    examination = examine(Subject(attempt.trajectory, attempt.verdicts, [], replay))
    database = next(panel for panel in examination.panels if panel.title == "Database")
    assert any(row.label.startswith(("orders.", "users.")) and row.met is False for row in database.rows)
    assert {change.step for change in examination.changes} <= {s.id for s in calls(attempt.trajectory) if s.writes}


def test_mutants(replay, retail):
    tally = Counter()
    for attempt in retail:
        if attempt.verdicts[0].outcome != "pass":
            continue
        original = examine(Subject(attempt.trajectory, attempt.verdicts, [], replay))
        tally["original", original.corrected[0].outcome] += 1
        if original.corrected[0].outcome == "fail":
            continue
        changed = {change.step for change in original.changes}
        basis = attempt.verdicts[0].evidence.extra["reward_basis"]
        blank = [Verdict("tau2", "fail", evidence=Evidence(extra={"reward_basis": basis}))]
        for mutate in HARMFUL + HARMLESS:
            mutant = copy.deepcopy(attempt.trajectory)
            if not mutate(mutant, changed):
                continue
            for step, outcome in zip(calls(mutant), replay(request_for(mutant))["calls"], strict=True):
                step.result, step.failed = outcome.get("result", step.result), outcome.get("failed", step.failed)
            outcome = examine(Subject(mutant, blank, [], replay)).corrected[0].outcome
            tally[mutate.__name__, outcome] += 1
            if mutate in HARMFUL:
                stale = examine(Subject(mutant, attempt.verdicts, [], replay)).corrected[0].outcome
                assert "pass" not in (outcome, stale), (mutate.__name__, mutant.case)
            elif outcome != "pass":
                print("missed:", mutate.__name__, mutant.case)
    print(sorted(tally.items()))
    assert all(tally[mutate.__name__, "fail"] >= 10 for mutate in HARMFUL)
    harmless = Counter()
    for (name, outcome), count in tally.items():
        harmless[outcome] += count * any(name == mutate.__name__ for mutate in HARMLESS)
    assert harmless.total() > 200
    assert harmless["pass"] >= 0.98 * harmless.total()
