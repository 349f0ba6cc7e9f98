"""One result line, with its dataset row and its failure if it has them, to an attempt."""

from typing import Any

from benchmarks.formats.bfcl.categories import BENCHMARK, category_of, has_answers, has_turns
from benchmarks.formats.bfcl.conversation import converse, crashed, logged, read_log
from benchmarks.formats.bfcl.dataset import Row
from benchmarks.formats.bfcl.references import reference_of
from benchmarks.formats.bfcl.shapes import Result, Said, ScoreLine
from benchmarks.formats.identity import identity
from benchmarks.formats.messages import json_text
from benchmarks.formats.reading import Attempt
from benchmarks.formats.secrets import safe_error
from benchmarks.trajectory import Trajectory

NO_QUESTIONS = "The files do not hold what the user asked."
NO_TOOLS = "The files do not hold the tools' definitions."
NO_REFERENCE = "The files do not hold the expected answer."
NO_SETUP = "The files do not hold the services' starting data."
NO_RESULTS = "The harness kept no log, so the tools' results are not shown."
OTHER_RELEASE = "The task's details come from another release of the benchmark, and may differ from this run's."
REWORDED = "The dataset words this task differently, so its expected answer and starting data are left out."
_SETUP = ("initial_config", "involved_classes", "missed_function", "excluded_function")
DATASET_GAPS = frozenset({NO_QUESTIONS, NO_TOOLS, NO_REFERENCE, NO_SETUP})


def attempt_of(line: Result, row: Row | None, failure: ScoreLine | None) -> Attempt:
    category = category_of(line.id)
    executed = has_turns(category)
    log, states = read_log(line)
    heard = [logged(turn) for turn in log]
    written = row.question.question if row else []
    questions = heard or written
    talk = converse(line, questions, log, executed)
    record = Trajectory(BENCHMARK, line.id, category, category, steps=talk.steps, states=states, ending=talk.ending)
    record.tools = (row and row.tools) or []
    _restore_dots(record)
    reworded = not all(_user_text([asked]) in _user_text([told]) for asked, told in zip(written, heard, strict=False))
    record.task.prompt = _user_text(heard if reworded else written or heard)
    record.extra = _usage(line)
    if log:
        record.extra["decoded"] = talk.decoded
    if crashed(line):
        record.extra["error"] = safe_error(line.result)
    drifted = _add_expectations(record, row, failure) if row and not reworded else False

    gaps = {
        NO_QUESTIONS: not questions,
        NO_TOOLS: not row or row.tools is None,
        NO_REFERENCE: has_answers(category) and (not row or row.answer is None),
        NO_SETUP: executed and not row,
        OTHER_RELEASE: row and row.other_release,
        REWORDED: reworded,
        NO_RESULTS: executed and not log and not crashed(line),
    }
    record.lacks = [sentence for sentence, missing in gaps.items() if missing]
    # Latency tells apart two models, or two repeats, that gave the same short reply.
    attempt = Attempt(identity([BENCHMARK, line.id, json_text([line.result, line.latency])]), record)
    # A corrected record is never replaced, so only one that no dataset could improve may claim it.
    attempt.corrected = drifted and set(record.lacks) <= {NO_RESULTS}
    return attempt


def _user_text(turns: list[list[Said]]) -> str:
    return "\n\n".join(said.text for turn in turns for said in turn if said.role == "user")


def _usage(line: Result) -> dict[str, Any]:
    names = ("input_token_count", "output_token_count", "latency")
    return {name: value for name in names if (value := getattr(line, name)) is not None}


def _add_expectations(record: Trajectory, row: Row, failure: ScoreLine | None) -> bool:
    """Whether the failure's own answer replaced the dataset's. It never fills a gap, which would mark the failure."""
    setup = {name: value for name in _SETUP if (value := getattr(row.question, name))}
    if failure and isinstance(failure.prompt, dict):
        setup |= {
            name: failure.prompt[name] for name in ("initial_config", "involved_classes") if name in failure.prompt
        }
    record.extra |= setup
    if row.answer is None:
        return False
    accepted = (failure and failure.possible_answer) or row.answer
    record.task.reference = reference_of(accepted, record.suite, record.tools)
    return bool(accepted != row.answer)


def _restore_dots(record: Trajectory) -> None:
    """Function-calling APIs forbid dots in names, so the harness sends `math.sqrt` as `math_sqrt`."""
    sent = {tool.name.replace(".", "_"): tool.name for tool in record.tools if "." in tool.name}
    if sent and not any(step.written for step in record.steps):
        for step in record.steps:
            if step.name in sent:
                step.written, step.name = f"{step.name}({step.arguments})", sent[step.name]
