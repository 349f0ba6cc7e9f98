"""Tool-Veritas records say why they passed or failed, so this lays that out turn by turn."""

from collections.abc import Iterator
from typing import Any

import msgspec

from benchmarks.diagnostics.examination import Change, Examination, Panel, Part, Parts, Row, Subject
from benchmarks.diagnostics.state_diff import ABSENT, shown
from benchmarks.formats.veritas import call_id
from benchmarks.formats.veritas_verdicts import RUBRIC_MET, unscorable
from benchmarks.veritas.records import Gate, TurnRecord

_MISCALLS = ("unknown_tool", "invalid_arguments")


def examine(subject: Subject) -> Examination:
    turns = msgspec.convert(subject.record.extra.get("turns", []), list[TurnRecord])
    if not turns:
        return Examination()
    changes = [
        Change(call_id(turn, index), str(change.get("path")), _side(change, "before"), _side(change, "after"))
        for turn in turns
        for index, action in enumerate(turn.actions)
        for change in action.changes
    ]
    ends = {step.turn: step.id for step in subject.record.steps}
    outage = unscorable(turns) is not None
    scored = turns[:-1] if outage and turns[-1].stopped else turns
    panels = [panel for turn in scored for panel in _panels(turn, ends.get(turn.turn, ""))]
    return Examination(panels=panels, parts=Parts() if outage else _parts(subject, turns), changes=changes)


def _side(change: dict[str, Any], side: str) -> str | None:
    return shown(change[side]) if side in change else None


def _rows(gates: list[Gate]) -> list[Row]:
    return [Row("Gate", gate.name, gate.detail or "It holds.", gate.passed) for gate in gates]


def _panels(turn: TurnRecord, end: str) -> Iterator[Panel]:
    for count, repair in enumerate(turn.repairs):
        title = f"Turn {turn.turn}: gates before repair {count + 1}"
        yield Panel(title, _rows(repair.gates), "The agent saw only the notice.", f"t{turn.turn}r{count}")
    rows = _rows(turn.gates)
    for change in turn.changes:
        before, after = (shown(change.get(side, ABSENT)) for side in ("before", "after"))
        rows.append(Row("Changed", actual=f"{change.get('path')}: {before} → {after}", nested=True))
    if turn.rubric:
        said = f"{turn.judge.status.capitalize()}. {turn.judge.reason}".strip()
        rows.append(Row("Rubric", " ".join(turn.rubric), said, RUBRIC_MET.get(turn.judge.status)))
    notes = [f"A fault was injected into {each.tool} ({each.fault})." for each in turn.actions if each.fault]
    if turn.gates_passed and not turn.first_attempt:
        notes.append("The gates held only after repair.")
    failed = not turn.gates_passed or turn.judge.status == "failed"
    yield Panel(f"Turn {turn.turn}: gates and state", rows, " ".join(notes), end, failed)


def _parts(subject: Subject, turns: list[TurnRecord]) -> Parts:
    calls = sum(len(turn.actions) for turn in turns)
    if miscalls := [finding for finding in subject.conduct if finding.kind in _MISCALLS]:
        invocation = Part("fail", miscalls[0].sentence)
    elif calls:
        invocation = Part("pass", "Every call named a tool and fitted its schema.")
    else:
        invocation = Part("fail", "No tool was called.")
    broken = [f"Turn {t.turn}: {gate.name}: {gate.detail}" for t in turns for gate in t.gates if not gate.passed]
    if broken:
        return Parts(invocation, Part("fail", broken[0]), Part("fail", f"Gates that do not hold: {len(broken)}."))
    official = subject.verdicts[0] if subject.verdicts else None
    completion = Part()
    if official:
        completion = Part("pass" if official.outcome == "pass" else "fail" if official.outcome == "fail" else "n/a")
        completion.evidence = official.evidence.reason
    return Parts(invocation, completion, Part("pass", "Every gate holds in the sandbox's state."))
