"""The corrected multi-turn verdict, from a replay alone. The stored verdict plays no part in it."""

from collections import Counter

from benchmarks.diagnostics.bfcl.case import Case, Opinion, call_text, mapped
from benchmarks.diagnostics.bfcl.fields import alike, changed, mismatched, quoted, state_rows
from benchmarks.diagnostics.bfcl.replaying import Playback, Played
from benchmarks.diagnostics.examination import Part, Row
from benchmarks.formats.bfcl.tools import WRITES

_MOVES = frozenset({"cd", "pwd"})


def judge(case: Case, expected: Playback, agent: Playback) -> Opinion:
    end = max([*case.turns, *case.last_step])
    wrong_end = mismatched(expected.after(end), agent.after(end), expected.signed_out(end))
    opinion = _judge(case, expected, agent, end, bool(wrong_end))
    if wrong_end:
        names = ", ".join(".".join(key) for key in wrong_end[:3])
        opinion.verification = Part("fail", f"Replayed, the end state differs in {names}.")
    else:
        opinion.verification = Part("pass", "Replayed, the end state is the expected one.")
    return opinion


def _judge(case: Case, expected: Playback, agent: Playback, end: int, wrong_end: bool) -> Opinion:
    late = 0
    for turn in range(1, end + 1):
        wanted, before, after = expected.after(turn), agent.after(turn - 1), agent.after(turn)
        wrong = set(mismatched(wanted, after, expected.signed_out(turn)))
        acted = wrong.intersection(changed(before, after))
        if acted and turn in case.asking_turns:
            return acted_unasked(case, turn, quoted(rows := state_rows(before, after)), rows)
        if acted or (wrong and wrong_end):
            reason = f"The state after turn {turn} is not the expected one."
            return Opinion("fail", reason, "state_mismatch", turn=turn, rows=state_rows(wanted, after))
        late = late or (turn if wrong else 0)
    if case.record.ending or max(case.last_step, default=0) < len(case.turns):
        return Opinion("fail", "The conversation stopped before its end.", "cut_short")
    for turn in case.turns:
        if call := _unmet_write(expected, agent, turn, bool(late)):
            reason = f"Turn {turn} needs {call_text(call.name, call.arguments)}, which the agent did not do."
            return Opinion("fail", reason, "missing_required_action", turn=turn)
    unanswered = [call for turn in case.turns for call in _unanswered(expected, agent, turn, end if late else turn)]
    if unanswered:
        return _without_results(case, expected, agent, unanswered)
    opinion = Opinion("pass", "Replayed, the state is right and every required action was done.")
    if late and case.failed:
        quote = quoted(state_rows(expected.after(late), agent.after(late)))
        sentence = f"The state expected after turn {late} was reached in a later turn."
        opinion.findings.append(case.finding("right_state_a_turn_later", sentence, quote, late))
    return opinion


def acted_unasked(case: Case, turn: int, quote: str, rows: list[Row]) -> Opinion:
    sentence = f"The agent changed state in turn {turn}, where it should have asked."
    findings = [case.finding("unchecked_turn", sentence, quote, turn)] if case.passed else []
    return Opinion("fail", sentence, "unchecked_turn", findings, turn, rows)


def _unmet_write(expected: Playback, agent: Playback, turn: int, late: bool) -> Played | None:
    """An expected write that matching state does not prove: one undone later, or with a figure that state omits."""
    wanted = [call for call in expected.during(turn) if call.writes]
    made = [call for call in agent.during(turn) if call.writes]
    lasting = set(changed(expected.after(turn - 1), expected.after(turn)))
    owed = Counter(call.name for call in expected.calls if call.writes)
    owed -= Counter(call.name for call in agent.calls if call.writes)
    for call in wanted:
        mine, theirs = ([each for each in calls if each.name == call.name] for calls in (wanted, made))
        effect = changed(call.before, call.after)
        if late and owed[call.name]:
            return call
        if not late and len(theirs) < len(mine) and effect and lasting.isdisjoint(effect):
            return call
        if len(theirs) == len(mine) and not any(_same_figures(call, each) for each in theirs):
            return call
    return None


def _same_figures(wanted: Played, made: Played) -> bool:
    return all(
        made.arguments.get(name, value) == value
        for name, value in wanted.arguments.items()
        if isinstance(value, int | float) and isinstance(made.arguments.get(name), int | float)
    )


def _unanswered(expected: Playback, agent: Playback, turn: int, deadline: int) -> list[Played]:
    """Expected look-ups whose result the agent never had, other than those that only supply a write's argument."""
    calls = expected.during(turn)
    supplied = [value for call in calls if call.writes for value in call.arguments.values()]
    results = [call.result for call in agent.calls if call.turn <= deadline]
    return [
        call
        for call in calls
        if call.name not in WRITES | _MOVES
        and call.result not in results
        and not any(alike(call.result, result) for result in results)
        and not any(value in supplied for value in mapped(call.result).values() if not isinstance(value, bool))
    ]


def _without_results(case: Case, expected: Playback, agent: Playback, unanswered: list[Played]) -> Opinion:
    """Whether the user wanted a look-up, or was answered some other way, is for a reader to say."""
    for call in unanswered:
        if not any(not made.failed and made.name not in _MOVES for made in agent.during(call.turn)):
            reason = f"Turn {call.turn} needs the result of {call.name}, and the agent obtained nothing."
            return Opinion("fail", reason, "missing_look_up", turn=call.turn)
    first = unanswered[0]
    reason = f"The state is right, but turn {first.turn} lacks the result of {first.name}."
    opinion = Opinion("abstain", reason, "missing_look_up", turn=first.turn)
    if case.failed and all(_skipped_before_a_write(call, expected, agent) for call in unanswered):
        quote = call_text(first.name, first.arguments)
        opinion.findings.append(case.finding("right_state_by_another_path", reason, quote, first.turn))
    return opinion


def _skipped_before_a_write(call: Played, expected: Playback, agent: Playback) -> bool:
    calls = expected.during(call.turn)
    tried = any(made.name == call.name for made in agent.during(call.turn))
    return not tried and any(later.writes for later in calls[calls.index(call) :])
