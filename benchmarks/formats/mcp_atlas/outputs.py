"""A row of a run to a trajectory."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from benchmarks.formats.identity import identity
from benchmarks.formats.mcp_atlas.sheets import HISTORY, Row
from benchmarks.formats.mcp_atlas.tasks import Definition
from benchmarks.formats.messages import Message, as_text, steps_from
from benchmarks.formats.reading import Attempt
from benchmarks.formats.secrets import safe_error
from benchmarks.trajectory import Reference, Step, Task, Trajectory

BENCHMARK = "mcp-atlas"
NO_PROMPT = "The files do not hold the task's prompt."
NO_CLAIMS = "The files do not hold the claims that an answer should make."
NO_TOOL_NAMES = "The files do not say which tools the agent was offered."
NO_DEFINITIONS = "The files do not hold the tools' definitions."
NO_REFERENCE = "The files do not hold the reference solution."
NO_HISTORY = "The file holds a summary of the conversation: tool results may be shortened or absent."
_TOOL_ERRORS = ("Error:", "Error executing tool", "Error calling tool")
# The scorer reads and writes the answers with pandas, which blanks these.
_BLANKED = {"N/A", "n/a", "NA", "<NA>", "#N/A", "NULL", "null", "None", "NaN", "nan"}


class _SummedCall(Struct):
    name: str
    parameters: Any = None
    status: str | None = None
    error_message: str | None = None
    output_summary: Any = None


class _Summed(Struct):
    """A turn in the paper's layout, or one call in v1's."""

    turn: int | None = None
    assistant_reasoning: Any = None
    final_answer: Any = None
    tool_calls: list[_SummedCall] | None = None
    tool_name: str | None = None
    parameters: Any = None
    response: Any = None
    error: Any = None

    def __post_init__(self) -> None:
        if self.turn is None and self.tool_name is None:
            raise ValueError("Neither a turn nor a call")


def attempt_of(row: Row, definition: Definition) -> Attempt:
    column = row.summary_column or HISTORY
    recorded = row.cells[column].strip()
    recorded = "" if recorded == "[]" else recorded
    steps = [] if not recorded else _from_history(row) if column == HISTORY else list(_from_summary(row))
    answer = "" if row.answer in _BLANKED else row.answer.strip()
    whole = column == HISTORY and bool(recorded)
    tools = definition.required_tools or list(dict.fromkeys(call.name for call in definition.calls))
    reference = Reference(definition.answer, definition.calls, tools, criteria=definition.claims)
    trajectory = Trajectory(
        BENCHMARK,
        row.case,
        category=definition.split,
        task=Task(definition.prompt, reference=reference),
        tools=definition.tools,
        steps=steps,
        lacks=list(_lacks(definition, row)),
        extra={name: row.cells[name] for name in ("trajectory_time", "num_retry") if row.cells[name]},
    )
    _finish(trajectory, row, answer, whole)
    if not any(step.kind == "user" for step in steps):  # the harness leaves the prompt out of the history
        steps[:0] = [Step("prompt", "user", text=definition.prompt)] if definition.prompt else []
        for step in steps:
            step.turn = 1
    return Attempt(identity([BENCHMARK, row.case, recorded, "" if whole else answer]), trajectory)


def _from_history(row: Row) -> list[Step]:
    messages = row.json(HISTORY, list[Message])
    for message in messages:
        if message.role == "tool" and isinstance(blocks := message.content, list):
            texts = [block.get("text") if isinstance(block, dict) else None for block in blocks]
            if len(texts) == 1 and isinstance(texts[0], str):
                message.content = texts[0]
            elif texts and as_text(texts[0]).startswith(_TOOL_ERRORS):
                message.error = True
    steps = steps_from(messages)
    for step in steps:
        step.failed |= (step.result or "").startswith(_TOOL_ERRORS)
    return steps


def _from_summary(row: Row) -> Iterator[Step]:
    for index, item in enumerate(row.json(row.summary_column, list[_Summed])):
        if text := as_text(item.final_answer or item.assistant_reasoning):
            yield Step(f"m{index}", "assistant", text=text)
        calls = item.tool_calls or []
        if item.tool_name is not None:
            calls = [_SummedCall(item.tool_name, item.parameters, None, as_text(item.error), item.response)]
        for number, call in enumerate(calls):
            result = as_text(call.output_summary) or call.error_message or ("" if call.status == "success" else None)
            failed = call.status == "error" or bool(call.error_message)
            arguments = as_text(call.parameters)
            yield Step(f"m{index}c{number}", "call", name=call.name, arguments=arguments, result=result, failed=failed)


def _finish(trajectory: Trajectory, row: Row, answer: str, whole: bool) -> None:
    """The harness writes its own error in place of the answer, where it could name the model or a key."""
    steps = trajectory.steps
    said = any(step.kind == "assistant" and step.text.strip() == answer for step in steps)
    crashed = answer.startswith("ERROR:") and not said
    errors = row.cells["errors"].strip()
    if crashed or errors not in ("", "[]"):
        trajectory.ending, trajectory.extra["error"] = "error", safe_error(answer if crashed else errors)
    if answer and not said and not crashed:
        if whole:  # v1 has the judge grade the last call or result where no answer followed it
            trajectory.extra["graded_answer"] = answer
        else:
            steps.append(Step("answer", "assistant", text=answer))
    if not trajectory.ending and not (steps and steps[-1].kind == "assistant" and steps[-1].text.strip()):
        trajectory.ending = "no_final_answer"


def _lacks(definition: Definition, row: Row) -> Iterator[str]:
    absent = {
        NO_PROMPT: not definition.prompt,
        NO_CLAIMS: not definition.claims,
        NO_REFERENCE: not definition.calls,
        NO_TOOL_NAMES: not definition.tools,
        NO_DEFINITIONS: True,
        NO_HISTORY: bool(row.summary_column),
    }
    return (sentence for sentence, is_absent in absent.items() if is_absent)
