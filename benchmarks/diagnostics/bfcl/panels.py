"""Expected against actual calls, turn by turn."""

from collections import deque

from benchmarks.diagnostics.bfcl.case import Case, Opinion, call_text, mapped, parsed, step_text
from benchmarks.diagnostics.bfcl.fields import alike
from benchmarks.diagnostics.examination import Panel, Row
from benchmarks.diagnostics.state_diff import ABSENT, shown
from benchmarks.trajectory import ExpectedCall, Step


def turn_panels(case: Case, opinions: list[Opinion]) -> list[Panel]:
    """`opinions` holds the files' account first, then the replay's if there is one."""
    stored = opinions[0]
    panels = []
    for turn in case.turns:
        after = case.last_step.get(turn, "")
        panel = Panel(f"Turn {turn}: calls", _call_rows(case, turn), after=after)
        notes = ["The agent should ask here. BFCL does not check this turn."] * (turn in case.asking_turns)
        if case.failed and turn == stored.turn:
            notes.append(error_note(case))
            panel.failed = True
        elif case.failed and 0 < stored.turn < turn:
            notes.append("BFCL had stopped checking.")
        if turn == opinions[-1].turn and opinions[-1].reason != case.official.evidence.reason:
            notes.append(opinions[-1].reason)
            panel.failed = True
        panel.note = " ".join(notes)
        panels.append(panel)
        if rows := next((each.rows for each in reversed(opinions) if each.turn == turn and each.rows), None):
            panels.append(Panel(f"Turn {turn}: what differs", rows, after=after, failed=True))
    return panels


def error_note(case: Case) -> str:
    counting = " (BFCL counts turns from 0.)" * ("for turn" in case.official.evidence.reason)
    return f"{case.official.problem}: {case.official.evidence.reason[:1000]}{counting}"


def _call_rows(case: Case, turn: int) -> list[Row]:
    expected, made = case.expected.get(turn, []), case.made.get(turn, [])
    waiting: dict[str, deque[Step]] = {}
    for step in made:
        waiting.setdefault(step.name, deque()).append(step)
    rows = []
    for call in expected:
        wanted = call_text(call.name, call.arguments)
        if not (steps := waiting.get(call.name)):
            rows.append(Row(call.name, wanted, met=False, note="Not called in this turn."))
            continue
        step = next((step for step in list(steps)[:20] if not _argument_rows(call, step)), steps[0])
        steps.remove(step)
        wrong = _argument_rows(call, step)
        rows += [Row(call.name, wanted, step_text(step), not wrong), *wrong]
    extra = {step.id for steps in waiting.values() for step in steps}
    return rows + [
        Row(s.name, actual=step_text(s), note="Not among the expected calls.") for s in made if s.id in extra
    ]


def _argument_rows(call: ExpectedCall, step: Step) -> list[Row]:
    given = mapped(parsed(step.arguments))
    unnamed = {f"#{place}": value for place, value in enumerate(given.values(), 1)}
    rows = []
    for place, (name, value) in enumerate(call.arguments.items(), 1):
        # An argument that either side left unnamed is matched by its place.
        actual = given.get(name, given.get(f"#{place}", unnamed.get(name, ABSENT)))
        if not alike(value, actual):
            rows.append(Row(name, shown(value), shown(actual), False, nested=True))
    return rows
