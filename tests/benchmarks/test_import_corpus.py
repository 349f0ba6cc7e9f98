"""Published runs, whose figures were worked out without this project."""

import random
import re
from collections import Counter

import pytest
from django.core.files.storage import default_storage

from benchmarks.models import Run
from benchmarks.signals import labels_found
from harnesslab.errors import Refusal
from tests.benchmarks.support import added, imported, imported_run, records, stored
from tests.corpus import corpus
from tests.formats.samples import everything, save
from tests.formats.test_livemcpbench import JUDGES

pytestmark = pytest.mark.django_db
LIVE = "livemcpbench/sonnet-4"
VERDICT_WORDS = re.compile(r"reward_(info|basis)|judge_reason|task_success|db_match|action_match")

# For each file: passes, errors, trajectories and pass^k.
TAU_RUNS = {
    "retail-toolorchestra-114": [(96, 0, 114, [0.842])],
    "retail-gpt-4o-40-three-repeats": [(31, 0, 40, [0.775]), (29, 0, 40, [0.725]), (26, 0, 40, [0.65])],
    "retail-gpt-4.1-mini-1-v1.0": [(1, 0, 1, [1])],
    "airline-gpt-4.1-mini-5-v1.0": [(1, 0, 5, [0.2])],
    "telecom-gpt-4.1-mini-1-v1.0": [(1, 0, 1, [1])],
    "airline-qwen2.5-7b-50-errors": [(9, 0, 50, [0.18])],
    "airline-opus-4.6-50-null-reward": [(49, 1, 50, [1])],
    "telecom-gpt-4.1-solo-5x4": [(16, 0, 20, [0.8, 0.8, 0.8, 0.8])],
    "taubench-v1-airline-gpt-4o-50x4": [(84, 0, 200, [0.420, 0.273, 0.220, 0.200])],
}


def figures(run):
    score = run.official.score
    return score.passed, score.errors, run.size, [round(estimate.value, 3) for estimate in score.pass_k.values()]


def assert_blind(run):
    assert run.model
    for record in records(run):
        task = record.task
        shown = everything(record.steps, task.prompt, task.user_instructions, record.policy, record.tools)
        shown += everything(record.ending, record.lacks)
        assert run.model not in shown
        assert not VERDICT_WORDS.findall(shown)


def assert_is_the_live_run(run):
    assert Run.objects.get() == run
    assert (run.name, run.size, run.cases) == ("livemcpbench-claude-sonnet-4-20250514", 95, 95)
    passes = {evaluation.name: evaluation.score.passed for evaluation in run.evaluations.all()}
    assert passes == {judge: counts[0] for judge, counts in JUDGES.items()}
    assert (run.official.name, run.official_stands_in) == ("deepseek_deepseek-chat-v3-0324", False)
    assert Counter(run.entries.values_list("outcome", flat=True)) == {"pass": 75, "fail": 20}
    assert all(record.task.reference.criteria for record in records(run))
    assert run.files.count() == 9


@pytest.mark.parametrize("folder", TAU_RUNS)
def test_tau_runs(folder):
    runs = [Run.objects.get(pk=one.run.pk) for one in imported(corpus(f"tau2/{folder}"))]
    assert [figures(run) for run in runs] == TAU_RUNS[folder]
    for run in runs:
        assert run.entries.filter(outcome="pass").count() == run.official.score.passed
        assert_blind(run)


def test_all_the_tau_runs_at_once_stay_apart():
    imported(corpus("tau2"))
    assert sorted(map(figures, Run.objects.all())) == sorted(run for runs in TAU_RUNS.values() for run in runs)


@pytest.mark.parametrize(
    ("folder", "cause"), [("telecom-empty-run", "holds no simulations"), ("retail-verified-tasks", "no trajectories")]
)
def test_files_without_a_run(folder, cause):
    with pytest.raises(Refusal, match=rf"{folder}/.*\.json: .*{cause}"):
        imported(corpus(f"tau2/{folder}"))
    assert not any(stored().values())


def test_misnumbered_tasks_are_stored_with_the_customer_who_called():
    run = imported_run(corpus("tau2/retail-toolorchestra-114"))
    assert "numbered differently" in run.notices[0]
    confirmed = 0
    for record in records(run):
        lookups = [step for step in record.steps if step.name.startswith("find_user_id") and not step.failed]
        for step in lookups[:1]:
            surname = step.result.split("_")[1]
            assert surname in record.task.user_instructions.lower(), record.case
            confirmed += 1
    assert confirmed > 100


def test_livemcpbench_is_one_run_and_importing_it_again_changes_nothing():
    labels = []

    def receive(**sent):
        labels.extend(sent["labels"])

    labels_found.connect(receive)
    run = imported_run(corpus(LIVE))
    labels_found.disconnect(receive)
    assert_is_the_live_run(run)
    assert_blind(run)
    assert Counter(label.value for _, label in labels) == {"pass": 67, "fail": 28}
    assert {pk for pk, _ in labels} == set(run.entries.values_list("trajectory", flat=True))
    kept = set()
    for file in run.files.select_related("artifact"):
        with default_storage.open(file.artifact.storage_name) as original:
            kept.add(original.read())
    assert kept == {path.read_bytes() for path in corpus(LIVE).rglob("*.json")}

    before = stored()
    (again,) = imported(corpus(LIVE))
    assert (added(again), again.labels, again.improved) == ((False, 0, 0), 0, 0)
    assert stored() == before


@pytest.mark.parametrize("seed", range(3))
def test_livemcpbench_one_file_at_a_time(seed):
    paths = sorted(corpus(LIVE).rglob("*.json"))
    random.Random(seed).shuffle(paths)
    for number, path in enumerate(paths):
        (one,) = imported(path)
        assert added(one) == (number == 0, 0 if number else 95, 95 if path.parent.name in JUDGES else 0)
    assert_is_the_live_run(Run.objects.get())


def test_livemcpbench_from_its_repository_s_root(scratch):
    root = scratch / "LiveMCPBench"
    for path in corpus(LIVE).rglob("*.*"):
        if path.is_file():
            save(root / path.relative_to(corpus(LIVE)), path.read_bytes())
    save(root / "annotated_data/all_annotations.json", [{"task_id": "a", "Question": "Save it."}])
    save(root / "tools/LiveMCPTool/tools.json", [{"name": "files", "tools": {}}])
    save(root / "baseline/__init__.py", b"")
    save(root / "media/logo.png", b"\x89PNG\r\n\x1a\n\0\0")
    assert_is_the_live_run(imported_run(root))
