"""Lists, runs and scores tasks with Inspect. It runs in the harness's Python and imports nothing of ours.

Inspect's command line cannot list samples, splits `--sample-id` at commas and reads it as patterns, and loads the
scorers that a log names. Here samples are chosen by their exact ids, and only the operator's task supplies code.
"""

import base64
import hashlib
import importlib.metadata
import json
import sys
from pathlib import Path
from typing import Any

import inspect_ai
from inspect_ai._eval.loader import load_tasks
from inspect_ai.log import read_eval_log, write_eval_log
from inspect_ai.model import GenerateConfig, get_model

RETRIES = 2  # of one request; left to itself, Inspect tries for ever


def numbered_tasks(spec: str) -> list[Any]:
    tasks = load_tasks([spec])
    if not tasks:
        sys.exit(f"{spec} holds no task.")
    for task in tasks:
        for number, sample in enumerate(task.dataset, 1):
            sample.id = number if sample.id is None else sample.id  # as Inspect numbers them
    return tasks


def task_named(spec: str, name: str) -> Any:
    return {task.name: task for task in numbered_tasks(spec)}[name]


def dataset_hash(task: Any) -> str:
    digest = hashlib.sha256()
    for sample in sorted(task.dataset, key=lambda sample: str(sample.id)):
        # Messages get random ids each time they are loaded.
        fields = sample.model_dump(exclude={"input": {"__all__": {"id"}}}, exclude_none=True)
        digest.update(json.dumps(fields, sort_keys=True, default=str).encode())
    return digest.hexdigest()


def patches() -> list[str]:
    """The source files that differ from what the installer recorded."""
    changed = []
    for file in importlib.metadata.files("inspect_ai") or ():
        if file.suffix == ".py" and file.hash:
            digest = hashlib.new(file.hash.mode, file.read_binary())
            if base64.urlsafe_b64encode(digest.digest()).decode().rstrip("=") != file.hash.value:
                changed.append(f"{file} {digest.hexdigest()[:12]}")
    return changed


def describe(specs: list[str], output: str) -> None:
    tasks = [
        {"spec": spec, "name": task.name, "cases": [str(each.id) for each in task.dataset], "hash": dataset_hash(task)}
        for spec in specs
        for task in numbered_tasks(spec)
    ]
    Path(output).write_text(json.dumps({"version": inspect_ai.__version__, "patches": patches(), "tasks": tasks}))


def model_options(models: dict[str, str]) -> dict[str, Any]:
    config = GenerateConfig(max_retries=RETRIES)
    agent, judge = (get_model(models[role], config=config) for role in ("agent", "judge"))
    return {"model": agent, "model_roles": {"grader": judge}, "display": "plain"}


def run(spec: str, name: str, models: dict[str, str], cases: list[str], options: dict[str, Any], output: str) -> None:
    task = task_named(spec, name)
    task.dataset = task.dataset.filter(lambda sample: str(sample.id) in cases)
    options |= {"epochs": inspect_ai.Epochs(1, []), "max_samples": 1, "fail_on_error": False}
    [log] = inspect_ai.eval(task, log_dir=output, log_format="eval", **model_options(models), **options)
    if log.status != "success":
        sys.exit(log.error.message if log.error else f"Inspect ended with the status {log.status}.")


def score(spec: str, name: str, models: dict[str, str], source: str, output: str) -> None:
    log = read_eval_log(source)
    broken = [sample for sample in log.samples if sample.error]
    log.samples = [sample for sample in log.samples if not sample.error]  # or an outage would be scored as wrong
    if log.samples:
        log = inspect_ai.score(log, task_named(spec, name).scorer, action="overwrite", **model_options(models))
    log.samples += broken
    write_eval_log(log, output)


if __name__ == "__main__":
    commands: dict[str, Any] = {"describe": describe, "run": run, "score": score}
    commands[sys.argv[1]](**json.loads(sys.argv[2]))
