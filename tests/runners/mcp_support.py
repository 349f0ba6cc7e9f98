"""Checkouts whose programs are stand-ins with the real command lines, and one order carried out without a job."""

import csv
import json
import shutil
import sys
from pathlib import Path

from benchmarks.actions.importing import import_files
from benchmarks.formats.reading import SourceFile
from benchmarks.runners.runner import Order
from benchmarks.runners.workspace import Model, Workspace
from harnesslab.config import Harness
from harnesslab.jobs.kinds import Live
from tests.formats.samples import live_record, save

STAND_INS = Path(__file__).with_name("stand_ins")
ATLAS_TASKS = {"a1": "Say Paris.", "b2": "Say 42.", "c3": "Say nothing."}


def place(root, files):
    for name, stand_in in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(STAND_INS / stand_in, root / name)


def live_checkout(root):
    tasks = [live_record(task_id=case, Question=f"Do {case}.") for case in ("good", "bad", "outage", "crash")]
    save(root / "annotated_data/all_annotations.json", [without(task, "messages", "response") for task in tasks])
    save(root / "tools/LiveMCPTool/tools.json", [])
    place(
        root, {"baseline/run_conversation.py": "live_agent.py", "evaluator/llm_as_judge_baseline.py": "live_judge.py"}
    )
    return Harness(sys.executable, str(root))


def atlas_checkout(root):
    place(root, {"run_eval.py": "atlas_run.py", "services/scoring/score_claims.py": "atlas_scorer.py"})
    write_atlas_tasks(root)
    return Harness(sys.executable, str(root))


def write_atlas_tasks(root):
    (root / "tasks").mkdir()
    with (root / "tasks/public.csv").open("w", newline="") as target:
        rows = [[case, prompt, '["search"]', json.dumps(["It is Paris"])] for case, prompt in ATLAS_TASKS.items()]
        csv.writer(target).writerows([["TASK", "PROMPT", "ENABLED_TOOLS", "GTFA_CLAIMS"], *rows])


def without(record, *keys):
    return {key: value for key, value in record.items() if key not in keys}


def carry_out(runner, folder, server, suite, *cases, stored=None, **settings):
    models = {role: Model(f"vendor/{role}", server.url, "token") for role in ("agent", "judge")}
    workspace = Workspace(folder, Live(), models, seconds=90)
    order = Order(suite, cases, {one.name: one.default for one in runner.settings} | settings)
    if stored:
        runner.rescore(order, stored, workspace)
    else:
        runner.generate(order, workspace)
    return workspace.output


def imported(folder):
    """The run that the ordinary importer makes or extends."""
    paths = sorted(filter(Path.is_file, folder.rglob("*")))
    (one,) = import_files([SourceFile(path, path.relative_to(folder).as_posix()) for path in paths]).runs
    return one.run


def counts(evaluation):
    evaluation.refresh_from_db()
    return evaluation.score.passed, evaluation.score.failed, evaluation.score.errors
