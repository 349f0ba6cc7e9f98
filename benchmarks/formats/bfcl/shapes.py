"""The lines of BFCL's files."""

from typing import Any

from msgspec import Struct

from benchmarks.formats.fields import check_case_id
from benchmarks.formats.messages import as_text
from benchmarks.trajectory import Tool


class Said(Struct):
    """A message of a question, or an item of a log."""

    role: str = ""
    content: Any = None
    reasoning_content: Any = None
    model_response_decoded: Any = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):  # some handlers rewrite a question into their API's parts
            return "\n\n".join(as_text(p.get("text", p) if isinstance(p, dict) else p) for p in self.content)
        return as_text(self.content)


class State(Struct):
    class_name: str
    content: Any = None


LoggedTurn = dict[str, list[Said] | dict[str, Any] | str]


class Output(Struct):
    id: str
    result: Any

    def __post_init__(self) -> None:
        check_case_id(self.id)


class Result(Output):
    input_token_count: Any = None
    output_token_count: Any = None
    latency: Any = None
    reasoning_content: Any = None
    inference_log: list[list[State] | LoggedTurn] | str | None = None


class ScoreLine(Struct):
    """The counts on the first line, or a failure on any other."""

    correct_count: int | None = None
    total_count: int | None = None
    id: str = ""
    valid: bool = False
    model_name: str = ""
    error: Any = None
    error_type: str = ""
    prompt: Any = None
    possible_answer: Any = None
    model_result_raw: Any = None
    model_result: Any = None
    model_result_decoded: Any = None
    decoded_result: Any = None


class Question(Struct):
    id: str
    question: list[list[Said]]
    function: list[Tool] | Tool | str = []
    initial_config: dict[str, Any] = {}
    involved_classes: list[str] = []
    missed_function: dict[str, list[str]] = {}
    excluded_function: list[str] = []


class Answer(Struct):
    id: str
    ground_truth: Any
