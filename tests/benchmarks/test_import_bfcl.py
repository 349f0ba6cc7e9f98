import shutil
import venv
from collections import Counter

import pytest

from harnesslab.errors import Refusal
from tests.benchmarks.support import added, imported, imported_run, records, stored
from tests.corpus import corpus
from tests.formats.test_bfcl import DATASET, RESULT, SCORE, sample, write

pytestmark = pytest.mark.django_db

PASSES = {
    "v3-xlam-2-8b-fc": {"multi_turn_base": (153, 200)},
    "v4-glyphh-ada-no-logs": {
        "multi_turn_long_context": (112, 200),
        "multi_turn_miss_param": (95, 200),
        "web_search_base": (77, 100),
    },
    "v4-claude-sonnet-4.5-fc": {"simple_python": (392, 400)},
    "v4-qwen3-4b-prompting": {
        "simple_python": (374, 400),
        "multiple": (182, 200),
        "parallel": (176, 200),
        "parallel_multiple": (180, 200),
        "simple_java": (65, 100),
        "simple_javascript": (38, 50),
        "irrelevance": (204, 240),
        "live_simple": (202, 258),
        "live_parallel": (13, 16),
        "live_relevance": (14, 16),
        "memory_rec_sum": (60, 155),
    },
}


@pytest.mark.parametrize("with_dataset", [False, True])
@pytest.mark.parametrize("folder", PASSES)
def test_real_runs_have_their_published_passes(folder, with_dataset):
    run = imported_run(corpus(f"bfcl/{folder}"), *[corpus(DATASET)] * with_dataset)
    counts = Counter(run.entries.values_list("suite", "outcome"))
    assert {s: (counts[s, "pass"], counts[s, "pass"] + counts[s, "fail"]) for s, _ in counts} == PASSES[folder]
    assert any("data folder" in notice for notice in run.notices) != with_dataset


@pytest.mark.parametrize("half", ["result", "score"])
def test_a_named_file_finds_its_partner_in_renamed_folders(half):
    run = imported_run(next(corpus("bfcl/v4-claude-sonnet-4.5-fc").rglob(f"*_{half}.json")))
    assert (run.model, run.entries.filter(outcome="pass").count()) == ("claude-sonnet-4-5-20250929-FC", 392)


@pytest.mark.parametrize("later", [["score", "data"], ["data", "score"], ["."]])
def test_files_that_arrive_later_complete_the_run(tmp_path, later):
    first = write(tmp_path / "first", {RESULT: sample(logged=False)[RESULT]})
    run = imported_run(first)
    assert len(run.notices) == 2
    step_ids = [step.id for step in records(run)[0].steps]
    shutil.rmtree(first)
    rest = write(tmp_path / "rest", sample(logged=False))
    for path in later:
        assert imported_run(rest / path) == run
    run.refresh_from_db()
    assert (run.notices, run.files.count(), run.evaluations.count()) == ([], 5, 1)
    assert list(run.entries.order_by("case").values_list("outcome", flat=True)) == ["pass", "fail"]
    assert [step.id for step in records(run)[0].steps] == ["t1q0", *step_ids]
    assert [record.task.reference.calls[0].arguments["dir_name"] for record in records(run)] == ["a", "b"]
    before = stored()
    for path in "result", "score", "data":
        assert [added(one) for one in imported(rest / path)] == [(False, 0, 0)]
    assert stored() == before


@pytest.mark.parametrize(("path", "cause"), [("data", "no imported run needs it"), ("score", "matches none")])
def test_files_without_results_are_refused(tmp_path, path, cause):
    with pytest.raises(Refusal, match=cause):
        imported(write(tmp_path, sample()) / path)


def test_a_later_score_of_other_results_changes_nothing(tmp_path):
    files = sample()
    files[SCORE][1]["model_result_raw"] = [["No."]]
    imported(write(tmp_path, files) / "result")
    before = stored()
    with pytest.raises(Refusal, match="matches none"):
        imported(tmp_path / "score")
    assert stored() == before


def test_the_dataset_comes_from_a_configured_install(tmp_path, monkeypatch):
    write(tmp_path, sample())
    venv.create(tmp_path / "env", symlinks=True)
    (tmp_path / "config.toml").write_text(f'[harnesses.bfcl]\npython = "{tmp_path}/env/bin/python"\n')
    monkeypatch.setenv("HARNESSLAB_CONFIG", str(tmp_path / "config.toml"))
    assert records(imported_run(tmp_path / RESULT))[0].tools == []
    package = next(tmp_path.glob("env/lib/*/site-packages")) / "bfcl_eval"
    shutil.copytree(tmp_path / "data", package / "data")
    (package / "__init__.py").touch()
    run = imported_run(tmp_path / RESULT)
    assert ([record.lacks for record in records(run)], run.files.count(), run.notices) == ([[], []], 5, [])
