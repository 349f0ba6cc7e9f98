import json
from collections import Counter, defaultdict
from math import comb

import pytest

from benchmarks.formats.reading import BadFile
from tests.corpus import corpus
from tests.formats.samples import (
    attempts_of,
    calls,
    everything,
    original_record,
    read,
    save,
    tau_results,
    tau_simulation,
    tau_task,
)


@pytest.mark.parametrize(
    ("folder", "passes_errors_total"),
    [
        ("retail-toolorchestra-114", [(96, 0, 114)]),
        ("retail-gpt-4o-40-three-repeats", [(31, 0, 40), (29, 0, 40), (26, 0, 40)]),
        ("retail-gpt-4.1-mini-1-v1.0", [(1, 0, 1)]),
        ("airline-gpt-4.1-mini-5-v1.0", [(1, 0, 5)]),
        ("telecom-gpt-4.1-mini-1-v1.0", [(1, 0, 1)]),
        ("airline-qwen2.5-7b-50-errors", [(9, 0, 50)]),
        ("airline-opus-4.6-50-null-reward", [(49, 1, 50)]),
        ("telecom-gpt-4.1-solo-5x4", [(16, 0, 20)]),
        ("taubench-v1-airline-gpt-4o-50x4", [(84, 0, 200)]),
    ],
)
def test_published_runs(folder, passes_errors_total):
    readings = read(corpus(f"tau2/{folder}"))
    counts = [Counter(attempt.verdicts[0].outcome for attempt in reading.attempts) for reading in readings]
    assert [(count["pass"], count["error"], count.total()) for count in counts] == passes_errors_total
    assert len({reading.name for reading in readings}) == len(readings)
    for reading in readings:
        for attempt in reading.attempts:
            shown, (verdict,) = attempt.trajectory, attempt.verdicts
            assert shown.suite in folder.split("-")
            assert all(step.result is not None for step in calls(attempt))
            assert reading.model not in everything(shown.steps, shown.lacks, shown.task, shown.policy)
            counted = [check.met for check in verdict.evidence.checks if check.counted]
            assert (verdict.outcome == "pass") == (bool(counted) and all(counted))


def test_the_original_s_published_pass_k():
    (reading,) = read(corpus("tau2/taubench-v1-airline-gpt-4o-50x4"))
    passes = defaultdict(int)
    for attempt in reading.attempts:
        passes[attempt.trajectory.case] += attempt.verdicts[0].outcome == "pass"
    pass_k = [round(sum(comb(count, k) / comb(4, k) for count in passes.values()) / 50, 3) for k in (1, 2, 3, 4)]
    assert pass_k == [0.420, 0.273, 0.220, 0.200]


def test_the_published_file_whose_tasks_are_misnumbered():
    (reading,) = read(corpus("tau2/retail-toolorchestra-114"))
    by_case = {attempt.trajectory.case: attempt.trajectory for attempt in reading.attempts}
    assert len({t.extra.get("embedded_task_id", case) for case, t in by_case.items()}) == 114
    for case, customer in {"0": "Raj Santos", "14": "Sofia Hernandez", "52": "ivan_hernandez"}.items():
        assert customer in by_case[case].task.user_instructions
    for attempt in reading.attempts:
        checked = [(action["name"], action["arguments"]) for action in attempt.verdicts[0].evidence.extra["actions"]]
        assert [(call.name, call.arguments) for call in attempt.trajectory.task.reference.calls] == checked
    assert sum(step.failed for attempt in reading.attempts for step in calls(attempt)) == 14
    assert "numbered differently" in reading.notices[0]


def test_published_telecom_runs_say_who_called():
    (together,), (solo,) = (read(corpus(f"tau2/telecom-gpt-4.1-{name}")) for name in ("mini-1-v1.0", "solo-5x4"))
    assert Counter(step.by for step in calls(together.attempts[0])) == {"user": 5, "agent": 4}
    assert {step.by for attempt in solo.attempts for step in calls(attempt)} == {"agent"}
    assert all(a.trajectory.task.prompt and not a.trajectory.task.user_instructions for a in solo.attempts)


def test_the_published_empty_run_is_refused():
    with pytest.raises(BadFile, match="holds no simulations"):
        read(*corpus("tau2/telecom-empty-run").iterdir())


def test_a_simulation_and_its_evidence(tmp_path):
    attempt = attempts_of(tmp_path / "run.json", tau_results())[0]
    trajectory, (verdict,), (call,) = attempt.trajectory, attempt.verdicts, calls(attempt)
    assert (call.failed, call.writes, call.turn) == (True, True, 1)
    assert (verdict.outcome, verdict.problem) == ("fail", "db")
    checks = [(check.kind, check.met, check.counted) for check in verdict.evidence.checks]
    assert checks == [("db", False, True), ("action", False, False), ("communicate", True, False)]
    assert verdict.evidence.extra["actions"][0]["tool_type"] == "write"
    assert trajectory.task.user_instructions == "Reason for the call: Cancel.\n\nKnown information: Your zip is 90001."
    assert trajectory.task.reference.extra["description"] == {"purpose": "The agent should cancel."}


def test_every_layout_gives_the_same_attempts(tmp_path):
    results = tau_results()
    expected = attempts_of(tmp_path / "single.json", results)
    assert attempts_of(tmp_path / "reversed.json", dict(reversed(results.items()))) == expected
    for run in ("one", "two"):
        folder = tmp_path / "a/b/c/d/e" / run
        save(folder / "results.json", {key: value for key, value in results.items() if key != "simulations"})
        for simulation in results["simulations"]:
            save(folder / f"simulations/{simulation['id']}.json", simulation)
    assert [(r.name, r.attempts) for r in read(folder.parent)] == [("one", expected), ("two", expected)]
    assert [(len(r.files), r.attempts) for r in read(folder / "results.json")] == [(3, expected)]
    (alone,) = read(folder / "simulations")
    assert [attempt.identity for attempt in alone.attempts] == [attempt.identity for attempt in expected]


def test_voice_ticks_become_whole_messages(tmp_path):
    def said(text, utterance):
        return {"content": text, "utterance_ids": [utterance]}

    ticks = [
        {"agent_chunk": said("How can", "a"), "user_chunk": {"content": None}},
        {"user_chunk": said("No sig", "u")},
        {"agent_chunk": said(" I help?", "a"), "user_chunk": said("nal.", "u")},
        {"user_tool_calls": [{"id": "1", "name": "toggle_data", "arguments": {}}]},
        {"user_tool_results": [{"role": "tool", "id": "1", "content": "On"}]},
        {"agent_chunk": said("Good.", "b")},
    ]
    voice = tau_results(simulations=[tau_simulation("1", 1, messages=None, ticks=ticks)])
    steps = attempts_of(tmp_path / "run.json", voice)[0].trajectory.steps
    assert [step.text or (step.name, step.by, step.result) for step in steps] == [
        "How can I help?",
        "No signal.",
        ("toggle_data", "user", "On"),
        "Good.",
    ]


def test_a_misnumbered_task_is_shown_only_when_the_conversation_confirms_it(tmp_path):
    unchecked = tau_simulation("3", 1, termination_reason="max_steps", reward_info={"reward": 0.0})
    stranger = tau_simulation("2", 1, messages=[{"role": "user", "content": "My zip is 12345."}])
    tasks = [tau_task(str(number), number) for number in (1, 2, 3)]
    results = tau_results(tasks=tasks, simulations=[unchecked, tau_simulation("1", 2), stranger])
    unchecked, moved, stranger = (attempt.trajectory for attempt in attempts_of(tmp_path / "run.json", results))
    assert "90002" in moved.task.user_instructions
    for unmatched in (unchecked, stranger):
        assert unmatched.task.user_instructions == ""
        assert "could be matched" in unmatched.lacks[0]
    assert stranger.task.reference.calls[0].arguments == {"order_id": "#W1"}


def test_an_early_ending_keeps_its_task_in_a_sound_file(tmp_path):
    early = tau_simulation("1", 1, termination_reason="max_steps", reward_info={"reward": 0.0})
    attempt, _ = attempts_of(tmp_path / "run.json", tau_results(simulations=[early, tau_simulation("2", 2)]))
    assert "90001" in attempt.trajectory.task.user_instructions
    assert (attempt.trajectory.ending, attempt.verdicts[0].problem) == ("max_steps", "max_steps")


def test_identical_trials_stay_apart_and_rescoring_keeps_identity(tmp_path):
    trials = [tau_simulation("1", 1), tau_simulation("1", 1, id="again", trial=1)]
    first, second = attempts_of(tmp_path / "run.json", tau_results(simulations=trials))
    trials[0]["reward_info"] = {"reward": 1.0}
    rescored, _ = attempts_of(tmp_path / "rescored.json", tau_results(simulations=trials))
    assert rescored.identity == first.identity != second.identity


def test_keys_tracebacks_and_authors_reach_no_field(tmp_path):
    info = {"error": "Bad key hunter2hunter2 for org-a1b2c3d4e5 in /home/ada/x.py", "error_traceback": "Traceback"}
    crash = tau_simulation("1", 1, termination_reason="infrastructure_error", reward_info=None, messages=[], info=info)
    (reading,) = read(save(tmp_path / "run.json", tau_results(simulations=[crash])))
    (attempt,) = reading.attempts
    kept = everything(attempt.trajectory, attempt.verdicts, reading.provenance, reading.notices)
    assert [s for s in ("hunter2", "opensesame", "org-a1", "/home", "Traceback", "author@") if s in kept] == []
    assert json.loads(reading.provenance["Agent settings"]) == {"temperature": 0.5}
    assert attempt.verdicts[0].outcome == "error"
    assert attempt.verdicts[0].evidence.reason.startswith("Bad key")


def test_the_original_format(tmp_path):
    crash = original_record(task_id=4, traj=[], info={"error": "Timed out", "traceback": "Traceback"})
    crashed, attempt = attempts_of(tmp_path / "run.json", [crash, original_record()])
    trajectory = attempt.trajectory
    assert (trajectory.benchmark, trajectory.suite, trajectory.case, trajectory.trial) == (
        "tau-bench",
        "airline",
        "3",
        1,
    )
    assert [(step.id, step.failed) for step in trajectory.steps] == [("m1", False), ("m2c0", True)]
    assert [check.met for check in attempt.verdicts[0].evidence.checks] == [False, True]
    assert (crashed.trajectory.suite, crashed.trajectory.ending) == ("airline", "error")
    assert crashed.verdicts[0].outcome == "fail"  # as the harness counted it
    assert "Traceback" not in everything(crashed.trajectory, crashed.verdicts)
