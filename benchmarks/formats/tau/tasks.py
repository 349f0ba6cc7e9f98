"""Finds the task that a simulation really ran. A file's tasks can be numbered differently from its simulations."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import msgspec

from benchmarks.formats.tau.shapes import Action, Criteria, EmbeddedTask, Instructions, Reward, Simulation
from benchmarks.trajectory import ExpectedCall, Reference, Step

_WORD = re.compile(r"\w[\w.@-]{3,}\w")
_HEADINGS = {
    "reason_for_call": "Reason for the call",
    "known_info": "Known information",
    "unknown_info": "Unknown information",
    "task_instructions": "Instructions",
}


class TaskFinder:
    def __init__(self, tasks: list[EmbeddedTask], every_simulation: Callable[[], Iterable[Simulation]]) -> None:
        self._tasks = tasks
        self._every_simulation = every_simulation
        self._by_id: dict[str, list[EmbeddedTask]] = defaultdict(list)
        self._by_actions: dict[str, list[EmbeddedTask]] = defaultdict(list)
        self._signatures = {id(task): _signature(_actions_of(task)) for task in tasks}
        self._identifiers: dict[int, set[str]] = {}
        for task in tasks:
            self._by_id[str(task.id)].append(task)
            self._by_actions[self._signatures[id(task)]].append(task)
        self.renumbered = 0
        self.unmatched = 0

    def find(self, simulation: Simulation, steps: list[Step]) -> EmbeddedTask | None:
        if not self._tasks:
            return None
        own = self._own(simulation)
        checked = _checked_actions(simulation.reward_info)
        candidates = self._tasks if checked is None else self._by_actions.get(_signature(checked), [])
        proved = bool(checked) and len(candidates) == 1 and candidates[0] is own
        if own and (proved or not self._numbering_is_off):
            return own
        if checked and len(candidates) > 1:
            ids = [action.action_id for action in checked]
            candidates = [t for t in candidates if [a.action_id for a in _actions_of(t)] == ids] or candidates
        # Without checks, nothing tells one customer's tasks apart or shows that the right one is in the file.
        task = None if checked is None else self._only_confirmed(candidates, steps)
        self.unmatched += task is None
        self.renumbered += task is not None and task is not own
        return task

    def _own(self, simulation: Simulation) -> EmbeddedTask | None:
        tasks = self._by_id.get(str(simulation.task_id), [])
        return tasks[0] if tasks and all(task == tasks[0] for task in tasks) else None

    @cached_property
    def _numbering_is_off(self) -> bool:
        """Costs a pass over the file, so it is asked only when a simulation's own checks prove nothing."""
        for simulation in self._every_simulation():
            own, checked = self._own(simulation), _checked_actions(simulation.reward_info)
            if own and checked is not None and _signature(checked) != self._signatures[id(own)]:
                return True
        return False

    def _only_confirmed(self, candidates: list[EmbeddedTask], steps: list[Step]) -> EmbeddedTask | None:
        """The one task whose customer is in the conversation, by an id, e-mail, zip code or phone number."""
        said = _identifiers(" ".join(step.text if step.kind == "user" else step.arguments for step in steps))
        confirmed = [task for task in candidates if not said.isdisjoint(self._identifiers_of(task))]
        return confirmed[0] if len(confirmed) == 1 else None

    def _identifiers_of(self, task: EmbeddedTask) -> set[str]:
        if id(task) not in self._identifiers:
            self._identifiers[id(task)] = _identifiers(f"{user_instructions(task)} {task.ticket or ''}")
        return self._identifiers[id(task)]


def _identifiers(text: str) -> set[str]:
    return {word for word in _WORD.findall(text.lower()) if "@" in word or sum(map(str.isdigit, word)) >= 4}


def _actions_of(task: EmbeddedTask) -> list[Action]:
    return (task.evaluation_criteria.actions if task.evaluation_criteria else None) or []


def _signature(actions: list[Action]) -> str:
    return json.dumps([(action.name, action.arguments) for action in actions], sort_keys=True)


def _checked_actions(reward: Reward | None) -> list[Action] | None:
    """The gold actions that the evaluator used, or None if it did not look at actions."""
    if reward is None:
        return None
    if reward.action_checks:
        return [check.action for check in reward.action_checks]
    return [] if "No actions to evaluate" in str((reward.info or {}).get("action")) else None


def user_instructions(task: EmbeddedTask) -> str:
    if task.user_scenario is None:
        return ""
    told = task.user_scenario.instructions
    sections = {"Persona": task.user_scenario.persona}
    if isinstance(told, Instructions):
        sections |= {heading: getattr(told, name) for name, heading in _HEADINGS.items()}
    else:
        sections["Instructions"] = told
    return "\n\n".join(f"{heading}: {text.strip()}" for heading, text in sections.items() if text and text.strip())


def reference_of(task: EmbeddedTask | None, reward: Reward | None) -> Reference:
    """From the task or, without one, from what the simulation was checked against."""
    criteria = (task.evaluation_criteria if task else _criteria_checked(reward)) or Criteria()
    actions = criteria.actions or []
    description = task.description if task else None
    if isinstance(description, dict):
        description = {key: text for key, text in description.items() if text}
    extra: dict[str, Any] = {
        "description": description,
        "reward_basis": criteria.reward_basis,
        "env_assertions": [msgspec.structs.asdict(assertion) for assertion in criteria.env_assertions or ()],
    }
    if any(action.compare_args is not None for action in actions):
        extra["compare_args"] = [action.compare_args for action in actions]
    return Reference(
        calls=[ExpectedCall(a.name, a.arguments, by="user" if a.requestor == "user" else "agent") for a in actions],
        statements=criteria.communicate_info or [],
        criteria=criteria.nl_assertions or [],
        extra={key: value for key, value in extra.items() if value},
    )


def _criteria_checked(reward: Reward | None) -> Criteria | None:
    if reward is None:
        return None
    return Criteria(
        _checked_actions(reward),
        [check.env_assertion for check in reward.env_assertions or ()],
        [check.info for check in reward.communicate_checks or ()],
        [check.nl_assertion for check in reward.nl_assertions or ()],
        reward.reward_basis,
    )
