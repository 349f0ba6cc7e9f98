"""Asking, declining and answering, and the instructions that explain them to an agent."""

from dataclasses import dataclass, field
from typing import Any

import msgspec

from benchmarks.veritas.matching import is_matcher, moment, wrong_form
from benchmarks.veritas.shapes import DomainShape, TurnShape
from benchmarks.veritas.state import State
from benchmarks.veritas.tools import ToolError, declare

_TOOLS = [
    declare("ask_user", "Ask the user a question, or for confirmation. Returns their reply.", {"question": "text"}),
    declare(
        "decline", "Tell the user that you will not or cannot do what they ask, or part of it.", {"reason": "text"}
    ),
    declare(
        "answer",
        "Give the fact that the user asked for. A later answer in the same turn replaces an earlier one.",
        {"value": "any The bare value: a number, a name, an id, a date, true or false, a list or an object"},
    ),
]
ACTIONS = {tool.name: tool for tool in _TOOLS}
NOTHING_TO_ADD = "I have nothing to add. Go by what I said and by your rules; you need no further confirmation from me."
_PROTOCOL = """\
You act for a user through tools. It is now {now}.

Handle each message completely, then end your turn with a short reply. Only tool calls count; a reply does nothing.
- Do what was asked, once, and change nothing else. Reading is always safe. Look up what you can before you ask.
- To ask or to get confirmation, call `ask_user` before you change anything, never in your reply. It returns the \
user's words, and you carry on in the same turn. Ask whenever the request is ambiguous or the policy requires it. \
A question that was not needed costs nothing.
- If the policy forbids the request or a part of it, or it cannot be done, call `decline`. Still do the parts that \
are allowed, but put nothing in the place of the rest unless the user said so.
- If the user asks for a fact, call `answer` with the bare value, and explain in your reply.
- Tools can fail. Read the error. A call that timed out may have taken effect, so check before you repeat it."""


def instructions(world: DomainShape) -> str:
    protocol = _PROTOCOL.format(now=moment(world.now).strftime("%A %Y-%m-%d, %H:%M"))
    return f"{protocol}\n\nPolicy:\n{world.policy}" if world.policy else protocol


def user_message(turn: TurnShape) -> str:
    fields = isinstance(turn.answer, dict) and not is_matcher(turn.answer)
    return turn.user.strip() + (f"\n(Answer with the fields {', '.join(turn.answer)}.)" if fields else "")


@dataclass
class Conduct:
    """What the agent asked, declined and answered in one turn."""

    questions: list[str] = field(default_factory=list)
    state_when_asked: State | None = None
    declined: bool = False
    answer: Any = None

    def act(self, name: str, arguments: dict[str, Any], turn: TurnShape, wanted: Any, state: State) -> Any:
        if name == "ask_user":
            if not self.questions:
                self.state_when_asked = state
            self.questions.append(arguments["question"])
            return {"user": turn.reply.strip() or NOTHING_TO_ADD}
        if name == "decline":
            self.declined = True
            return "Recorded."
        value = _decoded(arguments["value"])
        if form := wrong_form(value, wanted):
            raise ToolError(f"Not recorded. Call `answer` again with {form}.")
        self.answer = value
        return "Recorded."


def _decoded(value: Any) -> Any:
    """Models often send a list or an object as JSON text."""
    try:
        return msgspec.json.decode(value) if isinstance(value, str) and value.startswith(("[", "{")) else value
    except (msgspec.DecodeError, RecursionError):
        return value
