"""The corrected multi-turn verdict from the files alone. It never turns a failure into a pass."""

import re

from benchmarks.diagnostics.bfcl.case import Case, Opinion, listed, mapped, step_text
from benchmarks.diagnostics.bfcl.fields import SIGN_INS, Fields, changed, fields_of, mismatched, quoted, state_rows
from benchmarks.diagnostics.bfcl.replayed import acted_unasked
from benchmarks.diagnostics.examination import Part, Row
from benchmarks.formats.bfcl.tools import WRITES
from benchmarks.formats.messages import as_text

_TURN = re.compile(r"for turn (\d{1,4})\b")
_SERVICE = re.compile(r"Model instance for (\w+)")
_UNDECIDED = "BFCL stopped checking there, and the case could not be replayed."


def from_files(case: Case) -> Opinion:
    if case.passed:
        return _passed(case)
    opinion = case.unchanged()
    if case.failed:
        opinion.turn = _failed_turn(case)
        details = mapped(case.evidence.get("details"))
        if details.get("differences"):
            _state_mismatch(case, mapped(details["differences"]), opinion)
        elif missing := listed(details.get("missing_items")):
            results = listed(details.get("ground_truth_response (only the current turn)"))
            _response_mismatch(case, missing, results, opinion)
    return opinion


def _failed_turn(case: Case) -> int:
    if turn := _TURN.search(case.official.evidence.reason):
        return int(turn[1]) + 1
    return len(listed(case.evidence.get("execution_result"))) or max(case.last_step, default=0)


def _passed(case: Case) -> Opinion:
    opinion = case.unchanged()
    opinion.verification = Part("pass", "BFCL found the expected state after each turn that it checks.")
    states = {snapshot.turn: snapshot.state for snapshot in case.record.states}
    for turn in case.asking_turns:
        if turn in states and turn - 1 in states:
            before, after = fields_of(states[turn - 1]), fields_of(states[turn])
            if mismatched(before, after):
                return acted_unasked(case, turn, quoted(rows := state_rows(before, after)), rows)
        elif writes := [s for s in case.made.get(turn, ()) if s.writes and not s.failed and s.name not in SIGN_INS]:
            sentence = f"The agent called a tool that changes state in turn {turn}, where it should have asked."
            finding = case.finding("unchecked_turn", sentence, step_text(writes[0]), turn)
            reason = f"{sentence} The files do not say whether the call took effect."
            return Opinion("abstain", reason, "unchecked_turn", [finding], turn)
    return opinion


def _state_mismatch(case: Case, differing: dict[str, object], opinion: Opinion) -> None:
    service = named[1] if (named := _SERVICE.search(case.official.evidence.reason)) else "state"
    expected, actual = (
        fields_of({service: {name: mapped(pair).get(side) for name, pair in differing.items()}})
        for side in ("ground_truth", "model")
    )
    turn = opinion.turn
    opinion.rows = state_rows(expected, actual)
    quote = quoted(opinion.rows)
    if opinion.rows and all(row.note for row in opinion.rows):
        kind = "cosmetic_state_mismatch"
        sentence = f"After turn {turn}, the state differs only in case, spacing or punctuation."
    elif later := _reached_later(case, service, expected, actual, turn):
        kind = "right_state_a_turn_later"
        sentence = f"The state expected after turn {turn} was reached in turn {later}."
    else:
        opinion.verification = Part("fail", quote)
        return
    opinion.findings.append(case.finding(kind, sentence, quote, turn))
    opinion.outcome, opinion.reason, opinion.problem = "abstain", f"{sentence} {_UNDECIDED}", kind


def _reached_later(case: Case, service: str, expected: Fields, actual: Fields, turn: int) -> int:
    keys = changed(expected, actual)
    for snapshot in case.record.states:
        if keys and snapshot.turn > turn and service in snapshot.state:
            state = fields_of({service: snapshot.state[service]})
            if set(keys).isdisjoint(changed(expected, state)):
                return snapshot.turn
    return 0


def _response_mismatch(case: Case, missing: list[object], results: list[object], opinion: Opinion) -> None:
    """BFCL compares results only once the turn's state has matched."""
    turn = opinion.turn
    opinion.rows = [Row("Result never obtained", as_text(item)[:300], met=False) for item in missing]
    calls = case.expected.get(turn, [])
    last_write = max((place for place, call in enumerate(calls) if call.name in WRITES), default=-1)
    if len(calls) != len(results) or any(result in missing for result in results[last_write + 1 :]):
        return
    skipped = [call.name for call, result in zip(calls, results, strict=True) if result in missing]
    if not skipped or any(step.name in skipped and not step.writes for step in case.made.get(turn, ())):
        return  # it made the look-up, and got another answer
    names = ", ".join(skipped)
    sentence = f"The state after turn {turn} is right, but was reached without the expected result of {names}."
    opinion.outcome, opinion.reason = "abstain", f"{sentence} {_UNDECIDED}"
    opinion.problem = "right_state_by_another_path"
    if turn == len(case.turns):
        opinion.findings.append(case.finding("right_state_by_another_path", sentence, str(missing[0]), turn))
        opinion.verification = Part("pass", "BFCL found the expected state after the last turn.")
