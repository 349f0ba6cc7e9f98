"""What a judge is: a trajectory gives questions, and their answers give a verdict. It does no I/O."""

from collections.abc import Callable
from hashlib import blake2b
from typing import Annotated, Any, ClassVar, NamedTuple

from msgspec import Meta, Struct

from benchmarks import codec
from benchmarks.trajectory import Evidence, Outcome, Trajectory, Verdict
from harnesslab.llm.messages import Message, NoAnswer, Reply, chat_request
from harnesslab.text import storable

LONGEST_PROMPT = 20_000


class Question(NamedTuple):
    messages: list[Message]
    shape: type


class CannotJudge(NoAnswer):
    """Known before any request is made."""

    def __init__(self, outcome: Outcome, problem: str, sentence: str) -> None:
        super().__init__(problem, sentence)
        self.outcome = outcome


class Judge(Struct, kw_only=True, forbid_unknown_fields=True):
    """Its fields are its settings."""

    name: ClassVar[str]
    title: ClassVar[str]
    version: ClassVar[int] = 1
    """Raised when the questions' layout or the scoring changes, so that old and new verdicts are never pooled."""

    prompt: Annotated[str, Meta(max_length=LONGEST_PROMPT)] = ""
    """Stands in for the built-in rubric."""
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None
    max_reply_tokens: Annotated[int, Meta(ge=1)] | None = None
    max_characters: Annotated[int, Meta(ge=1)] = 300_000

    def __post_init__(self) -> None:
        self.prompt = storable(self.prompt.replace("\r\n", "\n").strip())

    def instructions(self) -> str:
        raise NotImplementedError

    def questions(self, record: Trajectory) -> list[Question]:
        raise NotImplementedError

    def verdict(self, record: Trajectory, answers: list[Any]) -> Verdict:
        """`answers` have the questions' shapes. Raises `NoAnswer` where they make no sense together."""
        raise NotImplementedError

    def digest(self, endpoint: str, model: str) -> str:
        identity = [self.name, self.version, self, self.instructions(), endpoint, model]
        return blake2b(codec.encode(identity), digest_size=4).hexdigest()

    def request(self, question: Question, model: str) -> dict[str, Any]:
        settings: dict[str, Any] = {"temperature": self.temperature, "max_completion_tokens": self.max_reply_tokens}
        return chat_request(model, question.messages, shape=question.shape, **settings)

    def decide(self, record: Trajectory, model: str, reply_to: Callable[[dict[str, Any]], Reply]) -> Verdict:
        """The one way to a verdict, live or from a batch file."""
        try:
            answers: list[Any] = [reply_to(self.request(q, model)).parsed(q.shape) for q in self.questions(record)]
            return self.verdict(record, answers)
        except NoAnswer as fault:
            outcome = fault.outcome if isinstance(fault, CannotJudge) else "error"
            return Verdict(self.name, outcome, problem=fault.problem, evidence=Evidence(str(fault)))
