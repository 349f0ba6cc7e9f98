"""One τ²-bench simulation as an attempt."""

import re
from collections.abc import Iterator
from typing import Any

from benchmarks.formats.fields import finite
from benchmarks.formats.identity import identity
from benchmarks.formats.messages import Message, as_text, conduct, steps_from
from benchmarks.formats.reading import Attempt
from benchmarks.formats.secrets import safe_error, secrets_in
from benchmarks.formats.tau.layouts import Header
from benchmarks.formats.tau.shapes import Simulation
from benchmarks.formats.tau.tasks import TaskFinder, reference_of, user_instructions
from benchmarks.formats.tau.ticks import messages_from
from benchmarks.formats.tau.tools import NO_CONVERSATION, NO_TASK, NO_TOOLS, mark_calls
from benchmarks.formats.tau.verdicts import verdict_of
from benchmarks.trajectory import Task, Tool, Trajectory

BENCHMARK = "tau2"
UNMATCHED_TASK = "No task in the file could be matched to this conversation, so the user's instructions are not shown."
NO_POLICY = "The file does not hold the agent's policy."

_NORMAL_ENDINGS = (None, "user_stop", "agent_stop")
_ISSUE_TYPE = re.compile(r"\[(\w+)\]")


def attempt_of(simulation: Simulation, header: Header, finder: TaskFinder) -> Attempt:
    environment = header.info.environment_info
    case = str(simulation.task_id)
    messages = list(_flattened(simulation)) or messages_from(simulation.ticks or [])
    steps = mark_calls(steps_from(messages))
    embedded = finder.find(simulation, steps)

    task = Task(reference=reference_of(embedded, simulation.reward_info))
    extra = _measurements(simulation)
    if embedded:
        if header.info.user_info.implementation == "dummy_user":  # the agent works alone, from a ticket
            task.prompt = embedded.ticket or ""
        else:
            task.user_instructions = user_instructions(embedded)
        extra["initial_state"] = embedded.initial_state
        extra["embedded_task_id"] = str(embedded.id) if str(embedded.id) != case else None

    issue_type = _ISSUE_TYPE.match(case)
    trajectory = Trajectory(
        BENCHMARK,
        case,
        suite=environment.domain_name or header.notes.get("domain", ""),
        category=issue_type[1] if issue_type else "",
        trial=simulation.trial or 0,
        task=task,
        policy=simulation.policy or environment.policy or "",
        tools=[Tool(name, tool.doc or "", tool.params or {}) for name, tool in (environment.tool_defs or {}).items()],
        steps=steps,
        ending="" if simulation.termination_reason in _NORMAL_ENDINGS else str(simulation.termination_reason),
        extra={key: value for key, value in extra.items() if value is not None},
    )
    held = {
        NO_CONVERSATION: steps,
        UNMATCHED_TASK if header.tasks else NO_TASK: embedded,
        NO_POLICY: trajectory.policy,
        NO_TOOLS: trajectory.tools,
    }
    trajectory.lacks = [sentence for sentence, present in held.items() if not present]

    # Trials at temperature 0 can be word for word the same; the simulation's id keeps them apart.
    which = [BENCHMARK, case, str(simulation.trial or 0) if simulation.id is None else str(simulation.id)]
    said = conduct(messages) if simulation.messages or simulation.id is None else ()
    verdict = verdict_of(simulation.reward_info, trajectory.ending, _error(simulation, header))
    corrected = bool(header.tasks) and (embedded is None or str(embedded.id) != case)
    return Attempt(identity(which, said), trajectory, [verdict], corrected=corrected)


def _flattened(simulation: Simulation) -> Iterator[Message]:
    for message in simulation.messages or ():
        yield from message.tool_messages or [message]


def _measurements(simulation: Simulation) -> dict[str, Any]:
    usages = [message.usage for message in simulation.messages or () if message.usage and message.role == "assistant"]
    return {
        "simulation_id": simulation.id,
        "seed": simulation.seed,
        "start_time": simulation.start_time,
        "duration": finite(simulation.duration),
        "agent_cost": finite(simulation.agent_cost),
        "user_cost": finite(simulation.user_cost),
        "prompt_tokens": sum(usage.prompt_tokens or 0 for usage in usages) or None,
        "completion_tokens": sum(usage.completion_tokens or 0 for usage in usages) or None,
    }


def _error(simulation: Simulation, header: Header) -> str:
    if not simulation.info:
        return ""
    settings = [header.info.agent_info.llm_args, header.info.user_info.llm_args]
    return safe_error(as_text(simulation.info.get("error")), secrets_in(settings))
