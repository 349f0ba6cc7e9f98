"""Inspect: each log is a run."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from benchmarks.formats.format import Claim, Format
from benchmarks.formats.head import Head
from benchmarks.formats.identity import numbered
from benchmarks.formats.inspect_ai import openbench
from benchmarks.formats.inspect_ai.containers import JsonLog, ZippedLog, is_zipped_log
from benchmarks.formats.inspect_ai.samples import BENCHMARK, attempt_of
from benchmarks.formats.inspect_ai.scores import NOT_A_VERDICT, Scorers, is_scored
from benchmarks.formats.inspect_ai.shapes import Header
from benchmarks.formats.messages import as_text
from benchmarks.formats.names import run_name
from benchmarks.formats.reading import Attempt, Reading, Recognised
from benchmarks.formats.secrets import safe_error, safe_settings, secrets_in

_LOOK_AHEAD = 20
"""Samples held while looking for one whose scores show what the unscored ones lack."""


def _role_of(head: Head) -> str | None:
    if is_zipped_log(head.data):
        return "zip"
    is_log = "eval" in head.object_keys and all(f'"{key}"' in head.text for key in ("task", "created"))
    return "json" if is_log else None


def _readings(claims: list[Claim], found: Recognised) -> list[Reading]:
    readings = []
    for claim in claims:
        log = ZippedLog(claim.file) if claim.role == "zip" else JsonLog(claim.file)
        if log.is_empty:
            found.skip(claim.file, f"is an Inspect log that holds no samples (status {log.header.status[:20]!r}).")
            continue
        spec = log.header.eval
        name = "-".join([spec.task.rpartition("/")[2], spec.model.rpartition("/")[2], spec.task_id[:6]])
        reading = Reading(BENCHMARK, [claim.file], name=run_name(name, BENCHMARK), model=spec.model)
        reading.provenance = _provenance(log.header)
        reading.attempts = numbered(_attempts(log, reading), reading)
        readings.append(reading)
    return readings


def _attempts(log: ZippedLog | JsonLog, reading: Reading) -> Iterator[Attempt]:
    header, spec = log.header, log.header.eval
    settings = [spec.model_args, spec.task_args, spec.model_generate_config, spec.model_roles, header.plan]
    secrets = sorted(set(secrets_in(settings)), key=lambda secret: (-len(secret), secret))
    samples, held, scored = log.samples(), [], None
    for sample in islice(samples, _LOOK_AHEAD):
        held.append(sample)
        if is_scored(sample):
            scored = sample
            break
    scorers = Scorers(header, scored, secrets)
    problems: Counter[str] = Counter()
    count = 0
    for sample in chain(held, samples):
        attempt = attempt_of(sample, spec, secrets)
        attempt.verdicts = scorers.verdicts(sample)
        if openbench.is_livemcpbench(spec):
            openbench.adapt(attempt, secrets)
        problems.update(verdict.problem for verdict in attempt.verdicts)
        count += 1
        yield attempt
    reading.evaluators = scorers.evaluators()
    reading.notices += _notices(header, count, problems, secrets)


def _provenance(header: Header) -> dict[str, str]:
    spec = header.eval
    plan_config = (header.plan or {}).get("config")
    generation = (plan_config if isinstance(plan_config, dict) else {}) | (spec.model_generate_config or {})
    roles = {name: role.get("model") for name, role in (spec.model_roles or {}).items() if isinstance(role, dict)}
    if openbench.is_livemcpbench(spec) and (grader := (spec.task_args or {}).get("grader_model")):
        roles["grader"] = grader
    facts = {
        "Task": spec.task,
        "Task version": spec.task_version,
        "Task arguments": safe_settings(spec.task_args or {}),
        "Task commit": (spec.revision or {}).get("commit"),
        "Dataset": spec.dataset.name,
        "Solver": spec.solver,
        "Started": spec.created,
        "Inspect version": (spec.packages or {}).get("inspect_ai"),
        "Agent settings": safe_settings(generation | (spec.model_args or {})),
        "Other models": {name: model for name, model in roles.items() if isinstance(model, str)},
        "Epochs": (spec.config or {}).get("epochs"),
        "Limits": {name: value for name, value in safe_settings(spec.config or {}).items() if name.endswith("limit")},
    }
    return {label: as_text(value) for label, value in facts.items() if value not in (None, "", {})}


def _notices(header: Header, count: int, problems: Counter[str], secrets: list[str]) -> Iterator[str]:
    if header.status != "success":
        cause = f": {safe_error(header.error.message, secrets)}" if header.error else "."
        yield f"The run did not finish (status {header.status[:20]!r}){cause}"
    epochs = (header.eval.config or {}).get("epochs")
    planned = len(header.eval.dataset.sample_ids or ()) * (epochs if isinstance(epochs, int) else 1)
    if count < planned:
        yield f"The log holds {count} of the {planned} samples that were planned."
    if not problems:
        yield "The log holds no scores. Run `inspect score` on it and import the result to add them."
    if problems[NOT_A_VERDICT]:
        yield f"Scores that are neither a grade nor a number from 0 to 1 abstain: {problems[NOT_A_VERDICT]}."


FORMAT = Format("Inspect", _role_of, _readings)
