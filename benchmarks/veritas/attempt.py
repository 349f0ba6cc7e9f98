"""One attempt at a task, a step at a time: `call` tools, `say` the turn's reply, and read `result` when `done`."""

import time
from collections.abc import Sequence
from typing import Any, Self

import msgspec

from benchmarks.veritas.actions import ACTIONS, Conduct, instructions, user_message
from benchmarks.veritas.calling import Caller, read_arguments, storable
from benchmarks.veritas.gates import Gates
from benchmarks.veritas.records import Action, Gate, Judge, Judgement, Limits, Repair, Result, TurnRecord, result_of
from benchmarks.veritas.sandbox import Sandbox
from benchmarks.veritas.shapes import listed
from benchmarks.veritas.state import changes
from benchmarks.veritas.task import Task
from benchmarks.veritas.tools import Provider, ToolError
from harnesslab.errors import Refusal

_NOTICE = (
    "Before this turn closes: your call to `{tool}` ended in an error ({error}) This notice follows every such error "
    "and does not mean that anything is wrong. If something is left to do, do it now; then reply again."
)


class Attempt:
    """An agent may see `instructions`, `tools`, `message`, each action's `text` and what `say` returns; no more."""

    def __init__(
        self,
        task: Task,
        limits: Limits | None = None,
        judge: Judge | None = None,
        providers: Sequence[Provider] = (),
        agent: str = "",
    ) -> None:
        if task.world.servers and not providers:
            raise Refusal(f"{task.id} needs the tool server {task.world.servers[0]!r}, which is not connected.")
        self.task, self.limits, self._judge, self._agent = task, limits or Limits(), judge, agent
        self.sandbox = Sandbox(task, providers)
        self.instructions = instructions(task.world)
        self.tools = self.sandbox.tools | ACTIONS
        self.records: list[TurnRecord] = []
        self.done = False
        self._caller = Caller(self.sandbox, self.limits.output)
        self._started = time.monotonic()
        self._open_turn()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.sandbox.close()

    def tool_list(self) -> list[dict[str, Any]]:
        return [{"name": t.name, "description": t.description, "parameters": t.parameters} for t in self.tools.values()]

    def call(self, name: str, arguments: dict[str, Any] | str) -> Action:
        """Arguments may be JSON text. A mistake comes back as the action's error; passing a cap ends the attempt."""
        self._require_running()
        action = Action(storable(name), storable(arguments))
        self._actions.append(action)
        self._steps_left -= 1
        if cap := self._cap_passed():
            action.error = f"The attempt is over: {cap}."
            self.stop(cap)
            return action
        try:
            action.arguments = read_arguments(arguments)
            if name not in self.tools:
                raise ToolError(f"There is no tool {name[:80]!r}.")
            checked = self.tools[name].checked(action.arguments)
            if name in ACTIONS:
                wanted = self._gates().wanted_answer() if name == "answer" else None
                action.result = self._conduct.act(name, checked, self._turn, wanted, self.sandbox.state)
            else:
                self._caller.run(action, self.tools[name], checked)
        except ToolError as error:
            action.error = str(error)[: self.limits.output]
        return action

    def say(self, response: str) -> str | None:
        """Ends the turn. Returns what the agent is told next (a repair notice or a new request), or None at the end."""
        self._require_running()
        response = storable(response)
        if cap := self._cap_passed():
            self._close_turn(response, cap)
        elif len(self._repairs) < self.limits.repairs and (failed := self._unresolved()):
            # Whether the window opens depends on the agent's own calls alone, so it tells nothing about the gates.
            self.message = _NOTICE.format(tool=failed.tool, error=failed.error)
            self._repairs.append(Repair(len(self._actions), response, self.message, self._gates().all()))
            self._steps_left = self.limits.repair_steps
        else:
            self._close_turn(response)
        return None if self.done else self.message

    def stop(self, reason: str) -> None:
        """Ends the attempt early, as a failure."""
        self._require_running()
        self._close_turn("", reason)

    def result(self) -> Result:
        if not self.done:
            raise Refusal("The attempt is not over yet.")
        return result_of(self.records)

    def _require_running(self) -> None:
        if self.done:
            raise Refusal("The attempt is over.")

    def _cap_passed(self) -> str | None:
        if self._steps_left < 0:
            return "too many calls in one turn"
        late = self.limits.seconds is not None and time.monotonic() - self._started > self.limits.seconds
        return "out of time" if late else None

    def _unresolved(self) -> Action | None:
        failed: dict[str, Action] = {}
        for action in self._actions[self._repairs[-1].after if self._repairs else 0 :]:
            if action.error is not None:
                failed[action.tool] = action
            elif action.tool in ("decline", "answer"):
                failed.clear()
            else:
                # Going on after a time-out is how an agent checks whether the call took effect.
                failed = {tool: one for tool, one in failed.items() if tool != action.tool and one.fault != "timeout"}
        return next(reversed(failed.values()), None)

    def _gates(self) -> Gates:
        return Gates(self._turn, self.sandbox, self._old, self._conduct, self._actions)

    def _open_turn(self) -> None:
        self._turn = self.task.turns[len(self.records)]
        self._old, self._conduct, self._steps_left = self.sandbox.state, Conduct(), self.limits.steps
        self._actions: list[Action] = []
        self._repairs: list[Repair] = []
        self._caller.inject(self._turn.faults)
        self.message = user_message(self._turn)

    def _close_turn(self, response: str, stopped: str | None = None) -> None:
        first, rubric = not self.records, listed(self._turn.rubric)
        record = TurnRecord(
            task=self.task.id,
            digest=self.task.digest,
            turn=len(self.records) + 1,
            turns=len(self.task.turns),
            user=user_message(self._turn),
            actions=self._actions,
            response=response,
            changes=[change.as_json() for change in changes(self._old, self.sandbox.state)],
            gates=self._gates().all() + ([Gate("the turn was finished", False, stopped)] if stopped else []),
            repairs=self._repairs,
            rubric=rubric,
            judge=Judgement("not reached" if rubric else "no rubric"),
            stopped=stopped,
            agent=self._agent,
            instructions=self.instructions if first else "",
            tools=self.tool_list() if first else [],
            writes=[name for name, tool in self.sandbox.tools.items() if tool.writes] if first else [],
        )
        self.records.append(record)
        if rubric and all(each.gates_passed for each in self.records):
            record.judge = self._judged(rubric)
        # A failed gate does not end the attempt, since that would reveal it.
        self.done = bool(stopped) or len(self.records) == len(self.task.turns)
        if not self.done:
            self._open_turn()

    def _judged(self, rubric: list[str]) -> Judgement:
        if self._judge is None:
            return Judgement("unavailable", "No judge was configured.")
        try:
            return self._judge(rubric, [msgspec.structs.replace(each, gates=[]) for each in self.records])
        except Exception as error:  # an outage is not the agent's failure
            return Judgement("unavailable", str(error))
