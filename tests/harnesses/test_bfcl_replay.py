import random
from collections import Counter

import pytest
from msgspec.structs import replace

from benchmarks.diagnostics.bfcl import examine
from benchmarks.diagnostics.examination import Subject
from benchmarks.evaluators.replay import replayer_for
from benchmarks.trajectory import Verdict
from tests.corpus import corpus
from tests.formats.samples import read
from tests.harnesses.bfcl_mutants import Mutants

HARMFUL = ("drop_a_write", "change_an_amount", "add_a_harmful_write")
HARMLESS = ("reword", "reorder_independent_calls", "add_a_look_up")


@pytest.fixture(scope="module")
def replay(harness_config):
    with replayer_for("bfcl") as replayer:
        if replayer is None:
            pytest.skip("the config names no BFCL install")
        yield replayer


@pytest.fixture(scope="module")
def attempts():
    (reading,) = read(corpus("bfcl/v4-glyphh-ada-no-logs"), corpus("bfcl/dataset-bfcl-eval-2026.3.23"))
    return {one.trajectory.case: one for one in reading.attempts if one.trajectory.suite.startswith("multi_turn")}


def examined(attempt, replay):
    return examine(Subject(attempt.trajectory, attempt.verdicts, [], replay))


def request(*calls, classes=("MathAPI",), config=None):
    return {"classes": classes, "initial_config": config or {}, "long_context": False, "calls": calls}


def test_mutants_of_real_passes(attempts, replay):
    tried, passed, originals, wrong = Counter(), Counter(), Counter(), []
    for case, attempt in attempts.items():
        if attempt.verdicts[0].outcome != "pass":
            continue
        own = examined(attempt, replay).corrected[0]
        originals[own.problem or own.outcome] += 1
        if own.outcome != "pass":
            continue
        mutants = Mutants(attempt.trajectory, replay, random.Random(case))
        for name in HARMFUL + HARMLESS:
            if steps := getattr(mutants, name)():
                # The stored verdict is the wrong one, so leaning on it can only miss.
                misleading = Verdict("bfcl", "pass" if name in HARMFUL else "fail")
                record = replace(attempt.trajectory, steps=steps, states=[])
                verdict = examine(Subject(record, [misleading], [], replay)).corrected[0]
                tried[name] += 1
                passed[name] += verdict.outcome == "pass"
                if (verdict.outcome == "pass") == (name in HARMFUL):
                    wrong.append((case, name, verdict.evidence.reason))
    print(originals, {name: f"{passed[name]} of {tried[name]} pass" for name in tried}, *wrong, sep="\n")
    assert originals == {"pass": 187, "unchecked_turn": 20}
    assert min(tried[name] for name in HARMFUL + HARMLESS) >= 30
    assert sum(passed[name] for name in HARMFUL) == 0
    assert sum(passed[name] for name in HARMLESS) >= 0.98 * sum(tried[name] for name in HARMLESS)


@pytest.mark.parametrize(
    ("case", "outcome", "kind"),
    [
        ("miss_param_147", "pass", "cosmetic_state_mismatch"),
        ("miss_param_53", "fail", "cosmetic_state_mismatch"),  # it also posts where it should ask
        ("long_context_46", "pass", "right_state_by_another_path"),
        ("long_context_42", "pass", "right_state_a_turn_later"),
        ("long_context_121", "abstain", "right_state_by_another_path"),
        ("miss_param_0", "fail", "unchecked_turn"),
    ],
)
def test_replay_settles_what_the_files_cannot(attempts, replay, case, outcome, kind):
    examination = examined(attempts[f"multi_turn_{case}"], replay)
    assert (examination.corrected[0].outcome, [finding.kind for finding in examination.findings]) == (outcome, [kind])


def test_a_wrong_look_up_is_not_passed_for_the_right_state(replay):
    (reading,) = read(corpus("bfcl/v3-xlam-2-8b-fc"), corpus("bfcl/dataset-bfcl-eval-2026.3.23"))
    examination = examined(next(a for a in reading.attempts if a.trajectory.case == "multi_turn_base_69"), replay)
    assert (examination.corrected[0].outcome, examination.findings) == ("abstain", [])


def test_changes_are_the_agents_own(attempts, replay):
    changes = examined(attempts["multi_turn_long_context_36"], replay).changes
    assert (changes[0].path, changes[0].before) == ('GorillaFileSystem.root["alex/project_summary.txt"]', None)


def test_only_public_methods_of_listed_services_run(replay):
    assert "error" in replay(request(classes=["WebSearchAPI"]))
    made = replay(request(["__init__", {}], ["print", {}], ["add", "1, 2"], ["add", {"#1": 1, "b": 2}]))["calls"]
    assert [call["raised"] for call in made] == [True, True, True, False]
    assert made[3]["result"] == '{"result": 3}'


def test_one_replay_leaves_nothing_for_the_next(replay):
    calls = ["post_tweet", {"content": "Hello"}], ["mention", {"tweet_id": 0, "mentioned_usernames": ["@a"]}]
    asked = request(*calls, classes=["TwitterAPI"], config={"TwitterAPI": {"authenticated": True}})
    first = replay(asked)
    assert first["calls"][1]["state"]
    assert replay(asked) == first
