"""How Inspect logs and MCP-Atlas files join into runs, and the figures of published ones."""

import re
from itertools import permutations
from pathlib import Path

import pytest

from benchmarks.models import Run
from harnesslab.errors import Refusal
from tests.benchmarks.support import added, imported, imported_run, records
from tests.corpus import corpus
from tests.formats.atlas_samples import output, score, scored, table, task
from tests.formats.inspect_samples import log, sample, zstd_packed
from tests.formats.samples import everything, read, save

pytestmark = pytest.mark.django_db


def figures(run):
    return (run.official.score.passed, run.size) if run.official else (None, run.size)


def test_a_converted_log_is_the_same_run_and_a_repeat_is_another(tmp_path):
    run = imported_run(save(tmp_path / "a.json", log()))
    assert added(*imported(save(tmp_path / "a.eval", zstd_packed(log())))) == (False, 0, 0)
    assert imported_run(save(tmp_path / "b.json", log(task_id="T2"))) != run


def test_a_log_scored_later_gains_its_verdicts(tmp_path):
    run = imported_run(save(tmp_path / "a.json", log(sample(scores={}), scorers=[{"name": "match"}])))
    assert run.official is None
    again = imported_run(save(tmp_path / "b.json", log()))
    assert (again, again.official.name, again.evaluations.count()) == (run, "match", 2)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("inspect-ai/log_streaming.eval", [(3, 4)]),
        ("inspect-ai/*popularity*", [(None, 10), (8, 10)]),
        ("inspect-ai/log_read_sample.*", [(1, 1), (1, 1)]),
        ("derived-zstd/*", [(1, 1)]),
        ("dns-troubleshooter/*", [(0, 9), (3, 9), (3, 9), (5, 9)]),
    ],
)
def test_published_logs(pattern, expected):
    runs = [imported_run(path) for path in sorted(corpus("inspect").glob(pattern))]
    assert [figures(run) for run in runs] == expected
    assert len(set(runs)) == len(runs)
    for run in runs:
        shown = everything(*((r.steps, r.task.prompt, r.tools, r.lacks, r.ending) for r in records(run)))
        assert run.model.rpartition("/")[2] not in shown
        assert "attachment://" not in shown


def test_published_calls_scorers_and_a_log_without_samples():
    (record,) = records(imported_run(corpus("inspect/derived-zstd")))
    assert sum(step.kind == "call" and step.result is not None for step in record.steps) == 4
    run = imported_run(max(corpus("inspect/dns-troubleshooter").iterdir()))
    assert (run.official.name, run.evaluations.count()) == ("diagnosis_match", 5)
    with pytest.raises(Refusal, match=r"holds no samples \(status 'cancelled'"):
        imported(*corpus("inspect/inspect-ai").glob("*no-samples.json"))


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_atlas_files_join_in_any_order(tmp_path, order):
    out = save(tmp_path / "out.csv", table(output("t2", response="N/A"), output("t1")))
    marks = save(tmp_path / "scored_x.csv", table(scored("t1"), scored("t2", response="", **score(0, 0))))
    imports = [[out], [marks], [out, save(tmp_path / "tasks.csv", table(task("t1"), task("t2")))]]
    for position in order:
        imported(*imports[position])
    run = Run.objects.get()
    assert (figures(run), run.model, run.evaluations.count()) == ((1, 2), "x", 1)
    assert [(len(record.tools), record.task.prompt) for record in records(run)] == [(2, "Where is it?")] * 2


@pytest.mark.parametrize(
    ("name", "counts"), [("public_split_sample_10", (10, 32, 50)), ("mcp_weather_tasks", (4, 20, 22))]
)
def test_published_task_files(tmp_path, name, counts):
    tasks = corpus(f"mcp-atlas/{name}.csv")
    with pytest.raises(Refusal, match="tasks but no trajectories"):
        imported(tasks)
    cases = re.findall(r"^[0-9a-f]{24}(?=,)", tasks.read_text(encoding="utf-8"), re.MULTILINE)
    run = imported_run(tasks, save(tmp_path / "out.csv", table(*map(output, cases))))
    references = [record.task.reference for record in records(run)]
    assert (run.size, sum(len(r.criteria) for r in references), sum(len(r.calls) for r in references)) == counts


@pytest.mark.parametrize("title", ["Inspect", "MCP-Atlas"])
def test_the_manual_s_example_passes(tmp_path, title):
    manual = (Path(__file__).parents[2] / "docs/formats.md").read_text(encoding="utf-8")
    example = re.search(rf"## {title}\n.*?```(?:json|csv)\n(.*?)```", manual, re.DOTALL)[1]
    (reading,) = read(save(tmp_path / "example", example.encode()))
    assert (reading.format, reading.attempts[0].verdicts[0].outcome) == (title.lower(), "pass")


@pytest.mark.parametrize("order", [(0, 1, 0, 1), (1, 0, 1)])
def test_atlas_verdicts_with_and_without_the_judge_s_name_are_one_evaluation(tmp_path, order):
    marks = save(tmp_path / "scored_x.csv", table(scored("t1")))
    stats = save(tmp_path / "stats.json", {"model_name": "x", "evaluator_model": "judge-y", "mean_coverage": 0.75})
    for position in order:
        imported(*[[marks], [marks, stats]][position])
    run = Run.objects.get()
    assert ([one.name for one in run.evaluations.all()], figures(run)) == (["judge-y"], (1, 1))
    imported(save(tmp_path / "again" / "scored_x.csv", table(scored("t1", **score(0, 0)))))
    assert [one.name for one in run.evaluations.all()] == ["judge-y", "claim-coverage"]
