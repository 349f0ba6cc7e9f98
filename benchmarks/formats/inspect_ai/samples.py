"""A sample to a trajectory."""

from collections.abc import Iterator
from itertools import takewhile

from benchmarks.formats.identity import identity
from benchmarks.formats.inspect_ai.attachments import Attachments
from benchmarks.formats.inspect_ai.conversation import conduct, steps_of, text_of
from benchmarks.formats.inspect_ai.shapes import Event, Sample, Spec
from benchmarks.formats.reading import Attempt
from benchmarks.formats.secrets import safe_error
from benchmarks.trajectory import Reference, Step, Task, Tool, Trajectory

BENCHMARK = "inspect"
NO_ATTACHMENT = "Some text is kept in attachments that the log does not hold."
NO_TOOLS = "The log does not hold the tools' definitions."
CALLS_ELSEWHERE = "Some tool calls, such as those of a sub-agent, are in the log's events and not in these messages."
NO_MODEL_CALLS = "The log records no call to the model. If the agent was an outside program, its tool calls are absent."
_CUT_SHORT = ("max_tokens", "model_length", "content_filter")


def attempt_of(sample: Sample, spec: Spec, secrets: list[str]) -> Attempt:
    attachments = Attachments(sample.attachments)
    solving = list(takewhile(lambda event: event.type not in ("scorers", "scorer"), sample.events))
    metadata = sample.metadata or {}
    category = metadata.get("category")
    extra = {"metadata": metadata, "seconds": sample.total_time, "usage": sample.model_usage}
    trajectory = Trajectory(
        BENCHMARK,
        str(sample.id),
        suite=spec.task,
        category=category if isinstance(category, str) else "",
        trial=sample.epoch - 1,
        task=_task(sample, attachments),
        tools=_tools(solving, attachments),
        steps=steps_of(sample.messages, attachments),
        ending=_ending(sample),
        extra={name: value for name, value in extra.items() if value},
    )
    if sample.error:
        trajectory.extra["error"] = safe_error(sample.error.message, secrets)
    else:
        trajectory.steps += _answer_given_apart(sample, trajectory.steps, attachments)
    trajectory.lacks = list(_lacks(trajectory, solving, attachments))
    # Two runs often give the same short answer. A retry or a re-scoring keeps `task_id`; a repeat gets its own.
    log = [BENCHMARK, spec.task_id or spec.run_id or spec.created, spec.task, spec.model]
    place = [str(sample.id), str(sample.epoch), "error" if sample.error else ""]
    return Attempt(identity(log, place, conduct(sample.messages, attachments)), trajectory)


def _task(sample: Sample, attachments: Attachments) -> Task:
    if isinstance(sample.input, str):
        prompt = attachments.text(sample.input)
    else:
        prompt = "\n\n".join(text_of(message, attachments) for message in sample.input if message.role == "user")
    answer = sample.target if isinstance(sample.target, str) else "\n".join(sample.target)
    return Task(prompt, reference=Reference(answer, extra={"choices": sample.choices} if sample.choices else {}))


def _tools(solving: list[Event], attachments: Attachments) -> list[Tool]:
    offered = {tool.name: tool for event in solving for tool in event.tools or ()}
    return [
        Tool(name, attachments.text(tool.description), attachments.within(tool.parameters))
        for name, tool in offered.items()
    ]


def _ending(sample: Sample) -> str:
    if sample.error:
        return "error"
    if sample.limit:
        return f"{sample.limit.type}_limit"
    stop = sample.output.choices[0].stop_reason if sample.output.choices else None
    return stop if stop and stop in _CUT_SHORT else ""


def _answer_given_apart(sample: Sample, steps: list[Step], attachments: Attachments) -> list[Step]:
    """Scorers read the sample's output, which a solver can set without adding a message."""
    output = sample.output
    answer = attachments.text(output.completion or "")
    if not answer and output.choices:
        answer = text_of(output.choices[0].message, attachments)
    said = next((step.text for step in reversed(steps) if step.kind == "assistant"), "")
    if answer == said or "".join(answer.split()) in "".join(said.split()):
        return []
    return [Step("output", "assistant", steps[-1].turn if steps else 0, answer)]


def _lacks(trajectory: Trajectory, solving: list[Event], attachments: Attachments) -> Iterator[str]:
    calls = sum(step.kind == "call" for step in trajectory.steps)
    kinds = [event.event for event in solving]
    if attachments.missing:
        yield NO_ATTACHMENT
    if calls and not trajectory.tools:
        yield NO_TOOLS
    if kinds.count("tool") > calls + 1:  # the agent loop removes its `submit` call from the messages
        yield CALLS_ELSEWHERE
    if kinds and not calls and "model" not in kinds:
        yield NO_MODEL_CALLS
