"""The one typed record that every format becomes, and the opinions that arrive with it.

Stored rows and exports hold these structs as JSON, so a new field needs a default and an old one keeps its meaning.
"""

from typing import Any, Literal

from msgspec import Struct, field

RECORD_VERSION = 1

Outcome = Literal["pass", "fail", "error", "abstain"]
Actor = Literal["agent", "user"]


class Step(Struct, omit_defaults=True):
    """A message, or a tool call together with its result. Annotators see every field."""

    id: str
    """Made from the step's place in the source ("m4", "m4c0"), so notes still point at it after a rebuild."""
    kind: Literal["system", "user", "assistant", "call"]
    turn: int = 0
    """Counts the user's messages so far; 0 before the first."""
    text: str = ""
    reasoning: str = ""
    name: str = ""
    """The tool that did the work, even where the model reached it through a wrapper."""
    via: str = ""
    """That wrapper or server, if any."""
    arguments: str = ""
    """JSON text with the model's own order and types. It may be malformed."""
    written: str = ""
    """The call as the model wrote it, where `name` and `arguments` had to be extracted from it."""
    result: str | None = None
    """As the tool returned it; None when no result was recorded."""
    failed: bool = False
    """The harness or the tool reported an error."""
    writes: bool = False
    """Known to change state, from the tool alone and never from what the evaluator expected."""
    by: Actor = "agent"


class Tool(Struct, omit_defaults=True):
    name: str
    description: str = ""
    parameters: dict[str, Any] = {}


class ExpectedCall(Struct, omit_defaults=True):
    name: str
    arguments: dict[str, Any] = {}
    turn: int | None = None
    by: Actor = "agent"


class Reference(Struct, omit_defaults=True):
    """What the benchmark expects. Annotators see it only where their audit opts in."""

    answer: str = ""
    calls: list[ExpectedCall] = []
    tools: list[str] = []
    statements: list[str] = []
    """Text that the agent must say."""
    criteria: list[str] = []
    """Key points, claims or assertions for a judge."""
    extra: dict[str, Any] = {}


class Task(Struct, omit_defaults=True):
    """A case's definition. Its hash tells two wordings of one id apart."""

    prompt: str = ""
    user_instructions: str = ""
    """What the simulated user was told."""
    reference: Reference = field(default_factory=Reference)


class Snapshot(Struct, omit_defaults=True):
    """The environment as the agent left it after a turn, and never as it was expected to be."""

    turn: int
    """As in `Step.turn`, so 0 is the state before the first."""
    state: dict[str, Any] = {}


class Trajectory(Struct, omit_defaults=True):
    """One attempt at a case."""

    benchmark: str
    case: str
    """The harness's own id."""
    suite: str = ""
    category: str = ""
    trial: int = 0
    task: Task = field(default_factory=Task)
    policy: str = ""
    tools: list[Tool] = []
    steps: list[Step] = []
    states: list[Snapshot] = []
    context: dict[str, Any] = {}
    """Live facts that the agent was given outside its messages. Annotators see them."""
    ending: str = ""
    """Why it stopped, in the harness's word, when that was not a normal finish."""
    lacks: list[str] = []
    """Sentences, shown to annotators, on what the files do not hold. A record that lacks less replaces this one."""
    extra: dict[str, Any] = {}
    """Whatever else the harness recorded, without secrets. Never shown to annotators."""


class Check(Struct, omit_defaults=True):
    """One thing that an evaluator looked at."""

    kind: str
    subject: str = ""
    met: bool | None = None
    counted: bool = True
    detail: str = ""


class Evidence(Struct, omit_defaults=True):
    reason: str = ""
    checks: list[Check] = []
    extra: dict[str, Any] = {}


class Verdict(Struct, omit_defaults=True):
    evaluator: str
    outcome: Outcome
    score: float | None = None
    problem: str = ""
    """A short class of failure or error to filter by, such as "max_steps"."""
    evidence: Evidence = field(default_factory=Evidence)


class Label(Struct, omit_defaults=True):
    """A label that arrived inside a file."""

    annotator: str
    value: Literal["pass", "fail", "unsure"]
    note: str = ""
    by_model: bool = False
