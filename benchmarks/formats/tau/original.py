"""The original τ-bench: one JSON list of records, which name neither the model nor the domain."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field

from benchmarks.formats.fields import CaseId, Trial, check_case_id, finite, is_full
from benchmarks.formats.format import Claim, Format
from benchmarks.formats.head import Head, read_head
from benchmarks.formats.identity import identity, numbered
from benchmarks.formats.json_stream import records
from benchmarks.formats.messages import Message, conduct, steps_from
from benchmarks.formats.names import path_of, run_name
from benchmarks.formats.reading import Attempt, Evaluator, Reading, Recognised, SourceFile
from benchmarks.formats.secrets import safe_error
from benchmarks.formats.tau.tools import NO_CONVERSATION, NO_TASK, NO_TOOLS, mark_calls
from benchmarks.formats.tau.verdicts import DATABASE, failure_reason, unmet_kinds
from benchmarks.trajectory import Check, Evidence, ExpectedCall, Reference, Task, Trajectory, Verdict

BENCHMARK = "tau-bench"
_POLICY_TITLE = re.compile(r"# (\w+) agent policy", re.IGNORECASE)
_MODEL_IN_FILE_NAME = re.compile(
    r"(?:tool-calling|function_calling|act|react|few-shot)-(.+)-[\d.]+_range_.*|(.+)-(?:airline|retail)"
)


class _Action(Struct):
    name: str
    kwargs: dict[str, Any] = {}


class _Task(Struct):
    instruction: str
    actions: list[_Action] = []
    outputs: list[str] = []


class _Results(Struct):
    r_actions: float | bool | None = None
    gt_data_hash: str | None = None
    outputs: dict[str, bool] = {}


class _Reward(Struct):
    info: _Results = field(default_factory=_Results)


class _Info(Struct):
    task: _Task | None = None
    reward_info: _Reward | None = None
    user_cost: float | None = None
    error: str | None = None


class _Record(Struct):
    task_id: CaseId
    reward: float | None
    traj: list[Message]
    info: _Info
    trial: Trial | None = None

    def __post_init__(self) -> None:
        check_case_id(self.task_id)


def _role_of(head: Head) -> str | None:
    keys = head.record_keys
    return "results" if {"task_id", "reward", "info"} <= keys or {"task_id", "traj"} <= keys else None


def _readings(claims: list[Claim], found: Recognised) -> list[Reading]:
    return [_reading(claim.file) for claim in claims]


def _reading(file: SourceFile) -> Reading:
    stem = path_of(file).stem
    reading = Reading(BENCHMARK, [file], name=run_name(f"{BENCHMARK}-{stem}", BENCHMARK))
    if named := _MODEL_IN_FILE_NAME.fullmatch(stem):
        reading.model = named[1] or named[2]
        reading.notices.append("The file does not name its model; it was taken from the file's name.")
    reading.evaluators = [Evaluator(BENCHMARK, "deterministic", official=True)]
    reading.attempts = numbered(_attempts(file, reading), reading)
    return reading


def _attempts(file: SourceFile, reading: Reading) -> Iterator[Attempt]:
    domain = _domain(read_head(file).text)  # for crashed attempts, which have no policy of their own
    for record in records(file, _Record):
        trajectory = _trajectory(record)
        trajectory.suite = domain = _domain(trajectory.policy) or domain
        # Crashed attempts hold nothing that tells one run's from another's.
        said = conduct(record.traj) if record.traj else [path_of(file).name]
        which = [BENCHMARK, trajectory.case, str(trajectory.trial)]
        yield Attempt(identity(which, said), trajectory, [_verdict(record, trajectory.ending)])
    if domain:
        reading.provenance["Domain"] = domain


def _domain(text: str) -> str:
    title = _POLICY_TITLE.search(text)
    return title[1].lower() if title else ""


def _trajectory(record: _Record) -> Trajectory:
    trajectory = Trajectory(BENCHMARK, str(record.task_id), trial=record.trial or 0)
    trajectory.steps = mark_calls(steps_from(record.traj))
    if trajectory.steps and trajectory.steps[0].kind == "system":
        trajectory.policy = trajectory.steps.pop(0).text
    if task := record.info.task:
        calls = [ExpectedCall(action.name, action.kwargs) for action in task.actions]
        trajectory.task = Task("", task.instruction, Reference(calls=calls, statements=task.outputs))
    if record.info.error is not None:
        trajectory.ending = "error"
    elif record.info.reward_info is None and not record.reward:
        trajectory.ending = "max_steps"  # the reward is worked out only when the conversation finishes
    if (cost := finite(record.info.user_cost)) is not None:
        trajectory.extra["user_cost"] = cost
    held = {NO_CONVERSATION: trajectory.steps, NO_TASK: task, NO_TOOLS: False}
    trajectory.lacks = [sentence for sentence, present in held.items() if not present]
    return trajectory


def _verdict(record: _Record, ending: str) -> Verdict:
    error = safe_error(record.info.error or "")
    score = finite(record.reward)
    if score is None:
        return Verdict(BENCHMARK, "error", problem=ending or "not_scored", evidence=Evidence(error))
    evidence = Evidence(extra={"reward_basis": ["DB", "COMMUNICATE"]})
    if record.info.reward_info:
        results = record.info.reward_info.info
        evidence.checks = [Check("db", DATABASE, _database_matched(results, score))]
        evidence.checks += [Check("communicate", text, met) for text, met in results.outputs.items()]
        if results.gt_data_hash:
            evidence.extra["gt_data_hash"] = results.gt_data_hash
    if is_full(score):
        return Verdict(BENCHMARK, "pass", score, evidence=evidence)
    unmet = unmet_kinds(evidence.checks)
    evidence.reason = failure_reason(unmet, ending, error)
    return Verdict(BENCHMARK, "fail", score, ending or next(iter(unmet), ""), evidence)


def _database_matched(results: _Results, score: float) -> bool | None:
    """Where a task expects statements, their results overwrite the database's, which the reward may still imply."""
    if results.r_actions is not None:
        return bool(results.r_actions)
    return is_full(score) if all(results.outputs.values()) else None


FORMAT = Format("τ-bench", _role_of, _readings)
