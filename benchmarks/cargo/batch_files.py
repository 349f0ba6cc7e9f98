"""OpenAI Batch files whose ids are hashes of the requests, so that a reply can reach only its own question."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any

from benchmarks import codec
from benchmarks.formats.batch_lines import BatchLine
from benchmarks.formats.json_lines import numbered_lines
from benchmarks.formats.reading import BadFile, SourceFile
from harnesslab.errors import Refusal
from harnesslab.llm.messages import NoAnswer, Reply, read_reply


def request_id(request: dict[str, Any]) -> str:
    return blake2b(codec.encode(request), digest_size=12).hexdigest()


def write_requests(requests: Iterable[dict[str, Any]], path: Path) -> int:
    """Returns how many distinct requests the new file holds."""
    distinct = {request_id(request): request for request in requests}
    try:
        with path.open("xb") as out:
            for id, body in distinct.items():
                line = {"custom_id": id, "method": "POST", "url": "/v1/chat/completions", "body": body}
                out.write(codec.encode(line) + b"\n")
    except OSError as error:
        raise Refusal(f"{path} cannot be written ({error.strerror}).") from error
    return len(distinct)


class Replies:
    """A batch's output and error files, as a `ReplyTo`."""

    def __init__(self, files: Sequence[SourceFile]) -> None:
        self.used = 0
        self._bodies: dict[str, Any] = {}
        for file in files:
            for number, line in numbered_lines(file, BatchLine):
                if line.response is None and line.error is None:
                    raise BadFile(file, f"line {number} holds no answer; give the batch's output file.")
                if self._bodies.get(line.custom_id) is None:
                    self._bodies[line.custom_id] = line.response.body if line.response and line.answered else None

    def __call__(self, request: dict[str, Any]) -> Reply:
        if (id := request_id(request)) not in self._bodies:
            raise NoAnswer("unanswered", "The batch holds no answer to this request.")
        self.used += 1
        if self._bodies[id] is None:
            raise NoAnswer("endpoint_error", "The batch reports that this request failed.")
        return read_reply(codec.encode(self._bodies[id]).decode())
