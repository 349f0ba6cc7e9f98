"""A judge's requests written as an OpenAI Batch file, and the answers read back.

A line's id names the judge, repeat and trajectory, and holds a hash of the request, so that an answer can reach only
the question that it answers.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import IO, Any

from django.db import transaction

from benchmarks import codec
from benchmarks.actions.judging.storing import evaluation_of, judge_of, publish, reserve, store
from benchmarks.evaluators.judges import Judge
from benchmarks.evaluators.judges.judge import CannotJudge
from benchmarks.formats.batch_lines import BatchLine
from benchmarks.formats.json_lines import numbered_lines
from benchmarks.formats.reading import BadFile, SourceFile
from benchmarks.models import JudgeSetup, Run, Trajectory
from benchmarks.models.runs import check_name
from benchmarks.trajectory import Verdict
from harnesslab.errors import Refusal
from harnesslab.llm.messages import Exchange, NoAnswer, Reply, read_reply
from harnesslab.text import counted

_ID = re.compile(r"([0-9a-f]{8})-([1-9][0-9]{0,8})-[0-9]{1,18}-[0-9a-f]{12}")


@dataclass
class BatchRead:
    added: int = 0
    errors: int = 0
    unanswered: int = 0

    def __str__(self) -> str:
        waiting = (
            f" {counted(self.unanswered, 'trajectory', 'trajectories')} had no answer here." if self.unanswered else ""
        )
        return f"{counted(self.added, 'new verdict')}, of which {self.errors:,} could not be scored.{waiting}"


def write_batch(run: Run, judge: Judge | str, model: str, repeats: int, out: IO[bytes]) -> int:
    """Returns how many requests it wrote."""
    if not model.strip():
        raise Refusal("Name the model that is to answer the batch.")
    check_name(model, "A model's name")
    with transaction.atomic():
        setup, numbers = reserve(run, judge, "", model.strip(), repeats)
    judge, written = judge_of(setup), 0
    for one in _trajectories(run):
        for request in _requests(judge, setup, one):
            for repeat in numbers:
                line = {"custom_id": _id(setup, repeat, one, request), "method": "POST", "url": "/v1/chat/completions"}
                out.write(codec.encode(line | {"body": request}) + b"\n")
                written += 1
    if not written:
        raise Refusal(f"This judge has nothing to ask about any trajectory of {run.name}.")
    return written


@transaction.atomic
def read_batch(run: Run, files: Sequence[SourceFile]) -> BatchRead:
    """Takes a batch's output and error files. Reading one again adds nothing."""
    setups = {setup.digest: setup for setup in run.judge_setups.filter(endpoint="")}
    passes: dict[tuple[str, int], dict[str, BatchLine]] = defaultdict(dict)
    for file in files:
        for number, line in numbered_lines(file, BatchLine):
            found = _ID.fullmatch(line.custom_id)
            if not (found and found[1] in setups and int(found[2]) <= setups[found[1]].repeats):
                raise BadFile(file, f"line {number} answers no request that was written for {run.name}.")
            if line.response is None and line.error is None:
                raise BadFile(file, f"line {number} holds no answer; give the batch's output file.")
            lines = passes[found[1], int(found[2])]
            if line.custom_id not in lines or not lines[line.custom_id].answered:
                lines[line.custom_id] = line
    if not passes:
        raise Refusal("These files hold no answers.")
    read, ids = BatchRead(), []
    for (digest, repeat), lines in sorted(passes.items()):
        ids.append(_read_pass(setups[digest], repeat, lines, read))
    publish(run.pk, ids)
    return read


def _read_pass(setup: JudgeSetup, repeat: int, lines: dict[str, BatchLine], read: BatchRead) -> int:
    judge, evaluation, unused = judge_of(setup), evaluation_of(setup, repeat), set(lines)
    judged = set(evaluation.verdicts.values_list("trajectory_id", flat=True))
    for one in _trajectories(setup.run):
        wanted = {_id(setup, repeat, one, request) for request in _requests(judge, setup, one)}
        unused -= wanted
        if one.pk in judged:
            continue
        if not wanted <= lines.keys():
            read.unanswered += 1
            continue
        verdict, exchanges = _decide(judge, setup, repeat, one, lines)
        if store(evaluation.pk, one.pk, verdict, exchanges):
            read.added += 1
            read.errors += verdict.outcome == "error"
    if unused:
        raise Refusal(f"The answer {min(unused)} is about a trajectory that has changed or is not in {setup.run.name}.")
    return evaluation.pk


def _decide(
    judge: Judge, setup: JudgeSetup, repeat: int, one: Trajectory, lines: dict[str, BatchLine]
) -> tuple[Verdict, list[Exchange]]:
    exchanges = []

    def reply_to(request: dict[str, Any]) -> Reply:
        line = lines[_id(setup, repeat, one, request)]
        body = codec.encode(line.response.body if line.response else line.error).decode()
        exchanges.append(Exchange(request, body))
        if not line.answered:
            raise NoAnswer("endpoint_error", "The batch reports that this request failed.")
        return read_reply(body)

    return judge.decide(one.record, setup.model, reply_to), exchanges


def _trajectories(run: Run) -> Iterator[Trajectory]:
    return Trajectory.objects.filter(entries__run=run).order_by("entries__position").iterator(100)


def _requests(judge: Judge, setup: JudgeSetup, one: Trajectory) -> list[dict[str, Any]]:
    try:
        return [judge.request(question, setup.model) for question in judge.questions(one.record)]
    except CannotJudge:
        return []


def _id(setup: JudgeSetup, repeat: int, one: Trajectory, request: dict[str, Any]) -> str:
    return f"{setup.digest}-{repeat}-{one.pk}-{blake2b(codec.encode(request), digest_size=6).hexdigest()}"
