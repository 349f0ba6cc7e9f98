"""LiveMCPBench: a file of trajectories, the same with the authors' labels, and the same again for each judge."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct, field

from benchmarks.formats.fields import CaseId, check_case_id, finite, is_full
from benchmarks.formats.format import ONLY_TASKS, Claim, Format
from benchmarks.formats.head import Head
from benchmarks.formats.identity import identity, numbered
from benchmarks.formats.json_stream import records
from benchmarks.formats.messages import Message, as_text, conduct, json_text, steps_from
from benchmarks.formats.names import path_of, run_name
from benchmarks.formats.reading import Attempt, Evaluator, Reading, Recognised, SourceFile
from benchmarks.formats.secrets import safe_error
from benchmarks.trajectory import Evidence, Label, Reference, Step, Task, Trajectory, Verdict

BENCHMARK = "livemcpbench"
ANNOTATOR = "LiveMCPBench authors"
OFFICIAL_JUDGE = "deepseek-chat-v3-0324"
NO_TOOLS = "The file does not hold the tools' definitions; the results of `route` show those that the agent found."
NO_REFERENCE = "The file does not hold the task's reference steps."

_FULLEST_FIRST = ("labelled", "trajectories", "judged")
_WRAPPER = "execute-tool"
_NO_THOUGHTS = "Thoughts extract failed."
_NUMBERING = re.compile(r"^\s*\d+[.)]\s*(?!\d)")
_ERROR_ENDING = re.compile(r"""isError=True\Z|"isError": true(?:\\n)?\}['"], annotations=""")
_HARNESS_ERROR = re.compile(
    r"Error code: \d{3}\b|Error in OpenAI response: |(?:Connection error|Request timed out)\.\Z"
)


class _Guide(Struct, rename="pascal"):
    steps: str | None = None
    tools: str | None = None


class _Record(Struct):
    task_id: CaseId
    messages: list[Message]
    task_question: str | None = field(name="Question", default=None)
    question: str | None = None
    answers: Any = None
    category: str | None = None
    file_name: Any = None
    guide: _Guide | None = field(name="Annotator Metadata", default=None)
    response: str | None = None
    task_success: str | bool | None = None
    judge: str | None = None
    judge_reason: str | None = None
    reward: float | None = None

    def __post_init__(self) -> None:
        check_case_id(self.task_id)
        if isinstance(self.task_success, str):
            word = self.task_success.strip().lower()
            if word not in ("success", "failure", ""):
                raise ValueError(f"task_success is {word[:40]!r}, not 'success' or 'failure'")
            self.task_success = word == "success" if word else None


class _WrappedCall(Struct):
    tool_name: str
    server_name: str = ""
    params: msgspec.Raw = msgspec.Raw(b"{}")


_decode_wrapped_call = msgspec.json.Decoder(_WrappedCall).decode


def _role_of(head: Head) -> str | None:
    keys = head.record_keys
    if "judge_reason" in keys or {"task_id", "question", "judge"} <= keys:
        return "judged"
    if "Question" not in keys or not keys & {"task_id", "Annotator Metadata"}:
        return None
    if "task_success" in keys:
        return "labelled"
    return "trajectories" if keys & {"messages", "response"} or head.broken else "tasks"


def _readings(claims: list[Claim], found: Recognised) -> list[Reading]:
    runs = []
    for claim in claims:
        if claim.role == "tasks":
            found.skip(claim.file, ONLY_TASKS)
        else:
            runs.append(claim)
    runs.sort(key=lambda claim: (_FULLEST_FIRST.index(claim.role), not _judge_of(claim.file).official))
    return [_reading(claim) for claim in runs]


def _judge_of(file: SourceFile) -> Evaluator:
    name = path_of(file).parent.name or "judge"
    return Evaluator(name, "llm", official=name.lower().endswith(OFFICIAL_JUDGE))


def _reading(claim: Claim) -> Reading:
    stem = path_of(claim.file).stem
    reading = Reading(BENCHMARK, [claim.file])
    model, _, retriever = stem.rpartition("_")  # the harness names its output <model>_<embedding model>
    if model and "embed" in retriever.lower():
        reading.model, reading.provenance["Embedding model"] = model, retriever
    reading.name = run_name(f"{BENCHMARK}-{reading.model or stem}", BENCHMARK)
    judge = _judge_of(claim.file) if claim.role == "judged" else None
    reading.evaluators = [judge] if judge else []
    reading.attempts = numbered(_attempts(claim.file, judge), reading)
    return reading


def _attempts(file: SourceFile, judge: Evaluator | None) -> Iterator[Attempt]:
    for record in records(file, _Record):
        attempt = Attempt(identity([BENCHMARK, str(record.task_id)], conduct(record.messages)), _trajectory(record))
        if judge:
            attempt.verdicts.append(_verdict(record, judge))
        if record.task_success is not None:
            attempt.labels.append(Label(ANNOTATOR, "pass" if record.task_success else "fail"))
        yield attempt


def _trajectory(record: _Record) -> Trajectory:
    guide = record.guide or _Guide()
    reference = Reference(as_text(record.answers), tools=listed(guide.tools), criteria=listed(guide.steps))
    trajectory = Trajectory(
        BENCHMARK,
        str(record.task_id),
        category=record.category or "",
        task=Task(record.task_question or record.question or "", reference=reference),
        steps=steps_from(record.messages),
        lacks=[NO_TOOLS] if record.guide else [NO_TOOLS, NO_REFERENCE],
        extra={"file_name": record.file_name} if record.file_name else {},
    )
    for step in trajectory.steps:
        if step.kind == "call":
            step.failed = False  # only the result's text tells
            read_call(step)
    _set_harness_error_apart(trajectory, record.response)
    return trajectory


def listed(lines: str | None) -> list[str]:
    return [item for line in (lines or "").splitlines() if (item := _NUMBERING.sub("", line).strip())]


def read_call(step: Step) -> None:
    """Marks a call that failed, and names the real tool behind the wrapper."""
    step.failed |= _reports_error(step.result or "")
    if step.name == _WRAPPER:
        _unwrap(step)


def _reports_error(result: str) -> bool:
    """A real tool's reply is JSON inside the wrapper's, so its flag is near the end without being last."""
    return result.startswith(("Error: ", "Tool call timed out.")) or bool(_ERROR_ENDING.search(result[-120:]))


def _unwrap(step: Step) -> None:
    """Name the real tool. A call too malformed to name one stays a call to the wrapper."""
    try:
        call = _decode_wrapped_call(step.arguments)
        tool, server, arguments = call.tool_name, call.server_name, bytes(call.params).decode()
    except (ValueError, RecursionError):
        try:  # NaN and lone surrogates, which the harness accepts; numbers lose their spelling here
            loose = json.loads(step.arguments)
            tool, server, arguments = loose["tool_name"], loose["server_name"], json_text(loose.get("params", {}))
        except (ValueError, RecursionError, LookupError, TypeError):
            return
    if tool and isinstance(tool, str):
        step.written = f"{_WRAPPER}({step.arguments})"
        step.name, step.via, step.arguments = tool, as_text(server) or _WRAPPER, arguments


def _set_harness_error_apart(trajectory: Trajectory, response: str | None) -> None:
    """The harness writes its own exception as the agent's last message, where it could name the model or a key."""
    last = trajectory.steps[-1] if trajectory.steps else None
    if last and last.kind == "assistant" and (response == f"Error: {last.text}" or _HARNESS_ERROR.match(last.text)):
        trajectory.ending, trajectory.extra["error"] = "error", safe_error(last.text)
        last.kind, last.text = "system", "The harness stopped with an error before the agent answered."


def _verdict(record: _Record, judge: Evaluator) -> Verdict:
    parsed = record.judge_reason and record.judge_reason != _NO_THOUGHTS
    evidence = Evidence(
        (record.judge_reason if parsed else record.judge) or "",
        extra={"judge": record.judge, "judge_reason": record.judge_reason},
    )
    reward = finite(record.reward)
    if reward is None:
        return Verdict(judge.name, "error", problem="not_scored", evidence=evidence)
    return Verdict(judge.name, "pass" if is_full(reward) else "fail", reward, evidence=evidence)


FORMAT = Format("LiveMCPBench", _role_of, _readings)
