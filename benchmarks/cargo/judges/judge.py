"""What a CARGO judge is: a trace and its golden item give one request, and the reply a judgement. It does no I/O."""

from hashlib import blake2b
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct

from benchmarks import codec
from benchmarks.cargo.asking import ReplyTo
from benchmarks.cargo.golden import Golden
from benchmarks.cargo.judgement import Judgement
from benchmarks.cargo.traces import Trace
from benchmarks.evaluators.judges.judge import LONGEST_PROMPT, Question
from harnesslab.errors import Refusal
from harnesslab.llm.messages import NoAnswer, chat_request


class Judge(Struct, kw_only=True, forbid_unknown_fields=True):
    """Its fields are its settings."""

    name: ClassVar[str]
    title: ClassVar[str]
    version: ClassVar[int] = 1
    uses_split: ClassVar[bool] = False
    """It reads `Golden.points`, so have a model split the items first."""
    needs_model: ClassVar[bool] = True

    prompt: Annotated[str, Meta(max_length=LONGEST_PROMPT)] = ""
    """For the judge named "custom"."""
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None

    def instructions(self) -> str:
        raise NotImplementedError

    def question(self, trace: Trace, golden: Golden) -> Question:
        raise NotImplementedError

    def judgement(self, trace: Trace, golden: Golden, answer: Any) -> Judgement:
        """`answer` has the question's shape. Raises `NoAnswer` where it makes no sense."""
        raise NotImplementedError

    def without_model(self, trace: Trace, golden: Golden) -> Judgement:
        raise Refusal(f"The judge {self.name} needs a model.")

    def digest(self) -> str:
        return blake2b(codec.encode([self.name, self.version, self, self.instructions()]), digest_size=4).hexdigest()

    def requests(self, trace: Trace, golden: Golden, model: str) -> list[dict[str, Any]]:
        """All that `decide` will ask, for a batch file."""
        messages, shape = self.question(trace, golden)
        return [chat_request(model, messages, shape=shape, temperature=self.temperature)]

    def decide(self, trace: Trace, golden: Golden, model: str = "", reply_to: ReplyTo | None = None) -> Judgement:
        """With the gate off. Without `reply_to`, only the checks in code run."""
        if reply_to is None:
            found = self.without_model(trace, golden)
        else:
            messages, shape = self.question(trace, golden)
            try:
                reply = reply_to(chat_request(model, messages, shape=shape, temperature=self.temperature))
                found = self.judgement(trace, golden, reply.parsed(shape))
            except NoAnswer as fault:
                unchecked = ["claims", "procedure"]
                found = Judgement(trace.id, "error", str(fault), unchecked=unchecked, problem=fault.problem)
        found.golden_id = golden.id
        return found
