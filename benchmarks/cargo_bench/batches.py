"""A comparison through OpenAI Batch files. Nothing is stored: a line's id is a hash of its request and repeat."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Any

from benchmarks import codec
from benchmarks.cargo.bench.trials import Cost, Group, each_trial, needs_split, with_split
from benchmarks.cargo.judges import Judge
from benchmarks.cargo.splitting import split_request
from benchmarks.formats.batch_lines import BatchLine
from benchmarks.formats.json_lines import numbered_lines
from benchmarks.formats.reading import BadFile, SourceFile
from harnesslab.llm.client import tokens_in
from harnesslab.llm.messages import NoAnswer, Reply, read_reply


class Answers:
    def __init__(self, files: Sequence[SourceFile]) -> None:
        self.lines: dict[str, BatchLine] = {}
        self.used: set[str] = set()
        for file in files:
            for number, line in numbered_lines(file, BatchLine):
                if line.response is None and line.error is None:
                    raise BadFile(file, f"line {number} holds no answer; give the batch's output file.")
                if not self.has(line.custom_id):
                    self.lines[line.custom_id] = line

    def has(self, custom_id: str) -> bool:
        return custom_id in self.lines and self.lines[custom_id].answered

    def ask(self, request: dict[str, Any], repeat: int, cost: Cost) -> Reply:
        line = self.lines.get(_id(request, repeat))
        if not line:
            raise NoAnswer("unanswered", "The batch files hold no answer to this request.")
        self.used.add(line.custom_id)
        cost.calls += 1
        if not (line.response and line.answered):
            raise NoAnswer("endpoint_error", "The batch reports that this request failed.")
        body = codec.encode(line.response.body).decode()
        cost.tokens += tokens_in(body)
        return read_reply(body)


def next_round(
    judges: Sequence[Judge], groups: Sequence[Group], repeats: int, model: str, answers: Answers
) -> tuple[str, list[dict[str, Any]]]:
    """The round's name and its unanswered requests, ordered by hash so that a line's place tells nothing."""
    pairs = [(judge, group) for judge in judges for group in groups]
    splits = [(split_request(group.golden, model), 0) for judge, group in pairs if needs_split(judge, group.golden)]
    if lines := _unanswered(splits, answers):
        return "splits", lines
    asked = []
    for judge, group in pairs:
        golden = with_split(judge, group.golden, model, answers.ask, Cost())
        for item, repeat in each_trial(group, repeats):
            asked += [(request, repeat) for request in judge.requests(item.trace, golden, model)]
    return "verdicts", _unanswered(asked, answers)


def _unanswered(asked: Sequence[tuple[dict[str, Any], int]], answers: Answers) -> list[dict[str, Any]]:
    by_id = {_id(request, repeat): request for request, repeat in asked}
    line = {"method": "POST", "url": "/v1/chat/completions"}
    return [{"custom_id": name, **line, "body": by_id[name]} for name in sorted(by_id) if not answers.has(name)]


def _id(request: dict[str, Any], repeat: int) -> str:
    return blake2b(codec.encode([request, repeat]), digest_size=8).hexdigest()
