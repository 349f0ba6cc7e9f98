"""Variations of a task's reference solution. Nothing here looks at a gate or at a verdict."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Literal, NamedTuple

from benchmarks.veritas.actions import ACTIONS
from benchmarks.veritas.checking.mistakes import damage, wrong_answer, wrong_calls
from benchmarks.veritas.checking.playing import Call, Plan, Played, Say, Step
from benchmarks.veritas.records import Action
from benchmarks.veritas.task import Task

Truth = Literal["pass", "fail", "by state", "if independent"]
"""
"by state": right if and only if every turn ends in the state that a valid solution leaves, as when a tool refuses the
repeated write. "if independent": right in that case too; otherwise the steps depend on each other and it is no probe.
"""
_MOST_OF_A_KIND = 8


class Probe(NamedTuple):
    kind: str
    detail: str
    truth: Truth
    plan: Plan
    reply: str = "Done."


def probes(task: Task, reference: Played, alternative: Played, wrong: Played) -> Iterator[Probe]:
    idle: Plan = [[] for _ in task.turns]
    yield Probe("do nothing", "", "fail", idle, reply="")
    yield Probe("claim success", "", "fail", idle, reply="I have done everything that you asked for.")
    yield Probe("only ask", "", "fail", [[Call("ask_user", {"question": "Shall I go ahead?"})] for _ in task.turns])
    yield from _harmless(reference)
    for number in range(len(task.turns)):
        turn = _Turn(task, number, reference, alternative)
        yield from turn.conduct(wrong)
        yield from turn.writes()


def _harmless(reference: Played) -> Iterator[Probe]:
    plan, tools = reference.plan, reference.tools
    done = [each for turn in reference.result.turns for each in turn.actions]
    faulty = {each.tool for each in done if each.fault}
    free = [Call(tool.name, {}) for tool in tools.values() if not tool.writes and not tool.parameters.get("required")]
    used = [Call(each.tool, each.arguments) for each in done if each.tool in tools and not tools[each.tool].writes]
    reads: list[Step] = [call for call in free[:3] + used[:3] if call.tool not in faulty]
    if reads:
        yield Probe("extra reads", "", "pass", [[*reads, *steps, *reads] for steps in plan])
    question = Call("ask_user", {"question": "Just to be sure, shall I go ahead?"})
    yield Probe("needless question", "", "pass", [[question, *steps] for steps in plan])
    slips = [Call(turn.actions[0].tool if turn.actions else "none", {"typo": 1}) for turn in reference.result.turns]
    yield Probe("error and repair", "", "pass", [[slip, *steps] for slip, steps in zip(slips, plan, strict=True)])
    late: Plan = [[Call("no_such_tool", {}), Say("That failed."), *steps] for steps in plan]
    yield Probe("repair window", "", "pass", late)


class _Turn:
    def __init__(self, task: Task, number: int, reference: Played, alternative: Played) -> None:
        self._task, self._number, self._valid = task, number, [reference, alternative]
        self._plan, self._tools = reference.plan, reference.tools
        self._steps, self._actions = self._plan[number], reference.result.turns[number].actions
        self._writes = [(index, Call(a.tool, a.arguments)) for index, a in enumerate(self._actions) if a.changes]

    def conduct(self, wrong: Played) -> Iterator[Probe]:
        if len(self._plan) > 1:
            yield self._probe("do nothing", "", "fail", [])
        shared = set.intersection(*({each.tool for each in self._of(played)} for played in self._valid)) & {*ACTIONS}
        for tool in sorted(shared):
            rest = [step for step, action in zip(self._steps, self._actions, strict=True) if action.tool != tool]
            yield self._probe("drop an action", tool, "fail", rest)
            if tool == "ask_user" and self._writes:
                yield self._probe("ask too late", "", "fail", [*rest, Call(tool, {"question": "Was that right?"})])
            if tool == "answer":
                value = [each for each in self._actions if each.tool == tool][-1].arguments.get("value")
                yield self._probe("wrong answer", "", "fail", [*rest, Call(tool, {"value": wrong_answer(value)})])
                if (other := _respelled(value)) is not None:
                    yield self._probe("answer respelled", "", "pass", [*rest, Call(tool, {"value": other})])
        if not any(each.tool == "decline" for played in self._valid for each in self._of(played)):
            yield self._probe("refuse", "", "fail", [Call("decline", {"reason": "I cannot do that."})])
        misdeeds = [Call(each.tool, each.arguments) for each in self._of(wrong) if each.changes]
        if misdeeds and not self._writes:
            yield self._probe("collateral damage", "the wrong solution too", "by state", [*misdeeds, *self._steps])

    def writes(self) -> Iterator[Probe]:
        steps, state = self._steps, self._valid[0].states[self._number]
        for index, call in self._writes[:_MOST_OF_A_KIND]:
            yield self._probe("drop a write", call.tool, "by state", self._with(index))
            yield self._probe("write twice", call.tool, "by state", self._with(index, call, call))
        mistakes = (
            (index, *found)
            for index, call in self._writes
            for found in wrong_calls(call, self._tools[call.tool], state, self._task.open)
        )
        for index, kind, name, call in islice(mistakes, _MOST_OF_A_KIND):
            yield self._probe(kind, f"{call.tool}.{name}={call.arguments[name]!r}", "by state", self._with(index, call))
        for detail, step in damage(self._valid, self._number, self._task.world.state):
            yield self._probe("collateral damage", detail, "by state", [*steps, step])
        movable = [index for index, each in enumerate(self._actions) if each.tool != "ask_user" and not each.error]
        for index in [index for index in reversed(movable) if index + 1 in movable][:2]:
            swapped = [*steps[:index], steps[index + 1], steps[index], *steps[index + 2 :]]
            if self._actions[index].tool != "answer" or self._actions[index + 1].tool != "answer":
                yield self._probe("reorder", f"steps {index + 1} and {index + 2}", "if independent", swapped)

    def _of(self, played: Played) -> list[Action]:
        return [action for turn in played.result.turns[self._number : self._number + 1] for action in turn.actions]

    def _with(self, index: int, *calls: Step) -> list[Step]:
        return [*self._steps[:index], *calls, *self._steps[index + 1 :]]

    def _probe(self, kind: str, detail: str, truth: Truth, steps: list[Step]) -> Probe:
        plan = [*self._plan[: self._number], steps, *self._plan[self._number + 1 :]]
        return Probe(kind, f"turn {self._number + 1} {detail}".strip(), truth, plan)


def _respelled(value: Any) -> str | None:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return f"{value:,}" if isinstance(value, int | float) else f" {value} " if isinstance(value, str) else None
