"""Expected writes and transfers, paired with the calls that were made."""

import json
import re
from dataclasses import dataclass
from typing import Any

import msgspec

from benchmarks.diagnostics.state_diff import ABSENT, Difference, differences, shown
from benchmarks.diagnostics.values import cosmetic
from benchmarks.formats.tau.tools import WRITES
from benchmarks.trajectory import ExpectedCall, Step, Trajectory

TRANSFER = "transfer_to_human_agents"
MAX_ACTIONS = 200
"""Pairing is quadratic. A task that expects more is not examined."""
_IDENTIFIER = re.compile(r"(?:\bid|_ids?|_number|email)(?:\[\d+\])?$")
_UNORDERED = frozenset({"item_ids", "passengers", "payment_history", "payment_methods"})


@dataclass
class Pair:
    """One side is None where an expected action was not made, or a write was not expected."""

    expected: ExpectedCall | None
    step: Step | None
    given: dict[str, Any]
    index: int = -1
    """Of the expected call in the reference."""

    def compared(self) -> dict[str, str]:
        """Each argument as "same", "cosmetic" or "different". A transfer's summary is free text and is left out."""
        if self.expected is None or self.step is None or self.expected.name == TRANSFER:
            return {}
        wanted, given = self.expected.arguments, self.given
        if wanted == given:
            return dict.fromkeys(wanted, "same")
        ordered = _in_order(wanted), _in_order(given)
        return {name: _likeness(name, (wanted, given), ordered) for name in wanted | given}

    @property
    def agrees(self) -> bool:
        return bool(self.expected and self.step) and "different" not in self.compared().values()


def arguments_of(step: Step) -> Any:
    try:
        return msgspec.json.decode(step.arguments or "{}")
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return None


def is_action(name: str) -> bool:
    return name in WRITES or name == TRANSFER


def pair_actions(record: Trajectory) -> list[Pair]:
    """In the reference's order, then the writes that nothing asked for."""
    made = [(step, arguments_of(step)) for step in record.steps if step.kind == "call" and is_action(step.name)]
    calls = [(step, given if isinstance(given, dict) else {}) for step, given in made]
    wanted = {index: call for index, call in enumerate(record.task.reference.calls) if is_action(call.name)}
    candidates = []
    for index, call in wanted.items():
        for position, (step, given) in enumerate(calls):
            # A refused call stands for the expected one only if it is that very call, which the reference may hold too.
            if step.name == call.name and (not step.failed or given == call.arguments):
                unlike = sum(given.get(name, ABSENT) != value for name, value in call.arguments.items())
                other_target = any(given.get(key) != call.arguments.get(key) for key in ("order_id", "reservation_id"))
                candidates.append((other_target, step.failed, unlike, index, position))
    pairs = {index: Pair(call, None, {}, index) for index, call in wanted.items()}
    free = dict(enumerate(calls))
    for *_, index, position in sorted(candidates):
        if pairs[index].step is None and position in free:
            pairs[index].step, pairs[index].given = free.pop(position)
    extra = [Pair(None, step, given) for step, given in free.values() if step.writes and not step.failed]
    return [*pairs.values(), *extra]


def call_text(call: ExpectedCall) -> str:
    return f"{call.name}({'' if call.name == TRANSFER else shown(call.arguments)})"


def normalised(value: Any, name: str = "") -> Any:
    """With the lists whose order means nothing sorted."""
    if isinstance(value, dict):
        return {key: normalised(item, key) for key, item in value.items()}
    if isinstance(value, list):
        items = [normalised(item) for item in value]
        return sorted(items, key=_sort_key) if name in _UNORDERED else items
    return value


def is_cosmetic(difference: Difference) -> bool:
    """An identifier spelled another way names something else."""
    return not _IDENTIFIER.search(difference.path) and cosmetic(difference.before, difference.after)


def _sort_key(item: Any) -> str:
    return json.dumps(item, sort_keys=True).casefold()


def _in_order(arguments: dict[str, Any]) -> dict[str, Any]:
    ordered: dict[str, Any] = normalised(arguments)
    old, new = arguments.get("item_ids"), arguments.get("new_item_ids")
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        swaps = sorted(zip(old, new, strict=True), key=lambda swap: (_sort_key(swap[0]), _sort_key(swap[1])))
        ordered["new_item_ids"] = [item for _, item in swaps]
    return ordered


def _likeness(name: str, written: tuple[dict[str, Any], ...], ordered: tuple[dict[str, Any], ...]) -> str:
    wanted, given = (each.get(name, ABSENT) for each in ordered)
    if wanted == given:
        return "same" if written[0].get(name) == written[1].get(name) else "cosmetic"
    return "cosmetic" if all(map(is_cosmetic, differences({name: wanted}, {name: given}))) else "different"
