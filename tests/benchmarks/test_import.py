"""How files join into runs, and what a refused import leaves."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.core.files.storage import default_storage
from django.db import connection, transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.actions.importing import import_files, staging
from benchmarks.formats import find_files
from benchmarks.models import Artifact, Run, Trajectory, Verdict
from harnesslab.errors import Refusal
from tests.benchmarks.support import added, imported, imported_run, records, stored
from tests.formats.samples import live_judged, live_messages, live_record, save, tau_results, tau_simulation
from tests.formats.test_files import damaged, every_run, quick

pytestmark = pytest.mark.django_db


def passing(task_id, **changes):
    simulation = tau_simulation(task_id, int(task_id), **changes)
    simulation["reward_info"]["reward"] = 1.0
    return simulation


def test_a_grown_checkpoint_extends_its_run(tmp_path):
    early = tau_results(simulations=[tau_simulation("1", 1)])
    run = imported_run(save(tmp_path / "run.json", early))
    assert run.notices == ["The files hold 1 of the 2 simulations that were planned."]
    grown = tau_results(simulations=[passing("2"), tau_simulation("1", 1), passing("1", id="again", trial=1)])
    (one,) = imported(save(tmp_path / "run.json", grown))
    assert added(one) == (False, 2, 2)
    (late,) = imported(save(tmp_path / "old-copy.json", early))
    assert added(late) == (False, 0, 0)

    run = Run.objects.get()
    assert (run.size, run.cases, run.files.count(), run.notices) == (3, 2, 2, [])
    places = run.entries.order_by("position").values_list("position", "case", "trial", "outcome")
    assert list(places) == [(1, "1", 0, "fail"), (2, "2", 0, "pass"), (3, "1", 1, "pass")]
    assert run.official.score.cases == {(1, 2): 1, (1, 1): 1}


def test_another_judge_joins_the_run_and_the_benchmark_s_own_takes_over(tmp_path):
    run = imported_run(save(tmp_path / "run.json", [live_record()]))
    assert run.official is None
    (one,) = imported(save(tmp_path / "mine/run.json", [live_judged(reward=1)]))
    assert (added(one), run.entries.get().outcome) == ((False, 0, 1), "pass")
    run = imported_run(save(tmp_path / "deepseek-chat-v3-0324/run.json", [live_judged()]))
    assert (run.official.name, run.entries.get().outcome) == ("deepseek-chat-v3-0324", "fail")


def test_a_judge_that_changes_its_mind_is_a_repeat_and_overwrites_nothing(tmp_path):
    for reward in (0, 1, 0, 1):
        run = imported_run(save(tmp_path / "judge/run.json", [live_judged(reward=reward)]))
    assert [(one.name, one.score.passed) for one in run.evaluations.all()] == [("judge", 0), ("judge #2", 1)]
    assert (run.official.name, run.entries.get().outcome) == ("judge", "fail")


def test_another_attempt_at_a_case_makes_a_new_run_that_shares_the_rest(tmp_path):
    imported(save(tmp_path / "run.json", tau_results()))
    retried = tau_results(simulations=[tau_simulation("1", 1), passing("2", id="retry")])
    (one,) = imported(save(tmp_path / "run.json", retried))
    assert (one.run.name, added(one), Trajectory.objects.count()) == ("run-2", (True, 2, 2), 3)
    assert [run.official.score.passed for run in Run.objects.order_by("pk")] == [0, 1]
    (again,) = imported(tmp_path / "run.json")
    assert (again.run, added(again)) == (one.run, (False, 0, 0))


def test_a_task_that_a_later_file_disproves_is_no_longer_shown(tmp_path):
    early = tau_simulation("1", 2, termination_reason="max_steps", reward_info={"reward": 0.0})
    imported(save(tmp_path / "run.json", tau_results(simulations=[early])))
    run = imported_run(save(tmp_path / "run.json", tau_results(simulations=[early, tau_simulation("2", 1)])))
    assert records(run)[0].task.user_instructions == ""
    imported(save(tmp_path / "run.json", tau_results(simulations=[early])))
    assert records(run)[0].task.user_instructions == ""


def test_a_file_without_tasks_takes_none_away(tmp_path):
    imported(save(tmp_path / "run.json", tau_results()))
    run = imported_run(save(tmp_path / "bare.json", tau_results(tasks=[])))
    assert "90001" in records(run)[0].task.user_instructions


def test_batches_do_not_change_the_result(tmp_path, monkeypatch):
    monkeypatch.setattr(staging, "_BATCH_ROWS", 2)
    path = save(tmp_path / "judge/run.json", [live_judged(task_id=n, reward=n % 2) for n in range(7)])
    run = imported_run(path)
    assert [record.case for record in records(run)] == list("0123456")
    assert sorted(run.entries.filter(outcome="pass").values_list("case", flat=True)) == list("135")


def test_names(tmp_path):
    assert imported_run(save(tmp_path / "a.json", tau_results()), name="mine").name == "mine"
    assert imported_run(tmp_path / "a.json", name="mine").name == "mine"
    before = stored()
    for name, cause in ("mine", "already holds other trajectories"), ("a\nb", "one line"), ("x" * 201, "at most 200"):
        with pytest.raises(Refusal, match=cause):
            imported(save(tmp_path / "b.json", [live_record()]), name=name)
    assert stored() == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps([live_judged(task_id=n) for n in range(9)]).encode()[:-40], "is cut off in record 9"),
        (json.dumps(tau_results()).encode()[:-40], "is cut off in simulation 2"),
        (b"", "is empty"),
        (b'{"hello": 1}', "is not in a known format"),
        ([live_record(task_id="x" * 301)], "over 300 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_nothing_is_left(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(staging, "_BATCH_ROWS", 2)
    earlier = save(tmp_path / "earlier.json", [live_record(task_id="earlier")])
    imported(earlier)
    before = stored()
    with pytest.raises(Refusal, match=f"bad.json: .*{cause}"):
        imported(earlier, save(tmp_path / "good.json", [live_record()]), save(tmp_path / "bad.json", content))
    assert stored() == before


def test_a_file_that_changes_while_it_is_read_is_refused(tmp_path):
    (file,) = find_files([save(tmp_path / "run.json", [live_record()])])

    def grow_once(count):
        if count > 1:
            with file.path.open("ab") as stream:
                stream.write(b" ")

    with pytest.raises(Refusal, match=r"run\.json: it changed while"):
        import_files([replace(file, on_read=grow_once)])
    assert not any(stored().values())


def test_nul_nan_and_lone_surrogates(tmp_path):
    text = "a\0b\ud83d"
    record = live_judged(task_id=text, question=text, category=text, judge_reason=text, reward=float("nan"))
    record["messages"] = live_messages('{"server_name": "s", "tool_name": "t\\u0000", "params": {"x": NaN}}', text)
    path = save(tmp_path / "judge/run.json", [record])
    run = imported_run(path)
    entry = run.entries.get()
    assert (entry.case, entry.outcome, run.official.score.errors) == ("a\ufffdb\ufffd", "error", 1)
    call = entry.trajectory.record.steps[1]
    assert (call.result, call.arguments) == ("a\0b\ufffd", '{"x": NaN}')
    assert Verdict.objects.get().evidence.reason == "a\0b\ufffd"
    with default_storage.open(Artifact.objects.get().storage_name) as original:
        assert original.read() == path.read_bytes()


@every_run
@settings(quick, max_examples=40)
@given(data=st.data())
def test_a_damaged_run_is_stored_readably_or_refused(tmp_path, run, data):
    with transaction.atomic():
        try:
            kept = imported_run(save(tmp_path / "run.json", data.draw(damaged(run))))
        except Refusal as refusal:
            assert "run.json: " in str(refusal)
            assert not Trajectory.objects.exists()
        else:
            assert len(records(kept)) == kept.size > 0
            assert all(verdict.evidence for verdict in Verdict.objects.all())
        transaction.set_rollback(True)


@pytest.mark.django_db(transaction=True)
def test_two_imports_of_one_file_at_once_make_one_run(tmp_path):
    path = save(tmp_path / "judge/run.json", [live_judged(task_id=n) for n in range(300)])
    together = threading.Barrier(2)

    def import_it(_):
        try:
            connection.ensure_connection()
            together.wait(30)
            return added(*imported(path))
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(import_it, range(2))) == [(False, 0, 0), (True, 300, 300)]
    assert (Run.objects.get().size, len(stored()["files"])) == (300, 1)
