"""The parts of an Inspect log that are read."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from benchmarks.formats.fields import CaseId, check_case_id


class Block(Struct):
    type: str
    text: str = ""
    reasoning: str = ""
    summary: str | None = None
    redacted: bool = False
    # A tool that the provider ran itself is a block of the reply.
    name: str | None = None
    context: str | None = None
    arguments: Any = None
    result: Any = None
    error: Any = None


class Call(Struct):
    function: str
    id: str | None = None
    arguments: Any = None


class Problem(Struct):
    message: str = ""


class Message(Struct):
    role: Literal["system", "user", "assistant", "tool"]
    content: str | list[Block] | None = None
    reasoning: str | None = None
    tool_calls: list[Call] | None = None
    tool_call_id: str | list[str] | None = None
    function: str | None = None
    error: Problem | None = None
    tool_error: str | None = None
    """Where early logs keep `error`."""


class Choice(Struct):
    message: Message
    stop_reason: str | None = None


class Output(Struct):
    choices: list[Choice] = []
    completion: str | None = None


class Score(Struct):
    value: Any = None
    answer: str | None = None
    explanation: str | None = None
    metadata: dict[str, Any] | None = None
    history: list[Any] | None = None


class Limit(Struct):
    type: Annotated[str, Meta(max_length=40)]


class ToolInfo(Struct):
    name: str
    description: str = ""
    parameters: dict[str, Any] = {}


class Event(Struct):
    event: str = ""
    type: Any = None
    name: Any = None
    tools: list[ToolInfo] | None = None


class Transcript(Struct):
    events: list[Event] = []
    content: dict[str, str] = {}


class Sample(Struct):
    id: CaseId
    epoch: Annotated[int, Meta(ge=1, le=1_000_000)]
    input: str | list[Message]
    messages: list[Message]
    target: str | list[str] = ""
    choices: list[str] | None = None
    output: Output = field(default_factory=Output)
    scores: dict[str, Score] | None = None
    metadata: dict[str, Any] | None = None
    events: list[Event] = []
    attachments: dict[str, str] = {}
    error: Problem | None = None
    limit: Limit | None = None
    total_time: float | None = None
    model_usage: dict[str, Any] | None = None
    score: Score | None = None
    transcript: Transcript | None = None
    """This and `score` are where early logs keep events, attachments and their only score."""

    def __post_init__(self) -> None:
        check_case_id(self.id)
        if self.transcript:
            self.events, self.attachments = self.transcript.events, self.transcript.content
        if self.score and not self.scores:
            self.scores = {"score": self.score}


class Dataset(Struct):
    name: str | None = None
    sample_ids: list[CaseId] | None = None


class Scorer(Struct):
    name: str
    scorer: str | None = None
    """In results, `name` can be one key of this scorer's value."""


class Spec(Struct):
    task: str
    model: str
    task_id: str = ""
    run_id: str = ""
    created: str = ""
    task_version: int | str | None = None
    task_args: dict[str, Any] | None = None
    solver: str | None = None
    dataset: Dataset = field(default_factory=Dataset)
    model_args: dict[str, Any] | None = None
    model_generate_config: dict[str, Any] | None = None
    model_roles: dict[str, Any] | None = None
    config: dict[str, Any] | None = None
    revision: dict[str, Any] | None = None
    packages: dict[str, str] | None = None
    scorers: list[Scorer] | None = None


class Results(Struct):
    scores: list[Scorer] = []


class Header(Struct):
    eval: Spec
    status: str = "started"
    plan: dict[str, Any] | None = None
    results: Results | None = None
    error: Problem | None = None
