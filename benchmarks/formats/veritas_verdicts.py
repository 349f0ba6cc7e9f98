"""The two verdicts on a Tool-Veritas attempt: with its repair windows, and without."""

from benchmarks.trajectory import Check, Evidence, Outcome, Verdict
from benchmarks.veritas.records import OUTAGE, Gate, TurnRecord

OFFICIAL = "veritas"
FIRST_ATTEMPT = "veritas first attempt"
RUBRIC_MET = {"passed": True, "failed": False}


def verdicts_of(turns: list[TurnRecord]) -> list[Verdict]:
    return [
        _verdict(OFFICIAL, turns, [turn.gates for turn in turns]),
        _verdict(FIRST_ATTEMPT, turns, [_first_gates(turn) for turn in turns]),
    ]


def unscorable(turns: list[TurnRecord]) -> tuple[str, str] | None:
    """The problem and its sentence, where the attempt ended through no fault of the agent's."""
    stopped = turns[-1].stopped
    if stopped and stopped.startswith(OUTAGE):
        return "agent_outage", stopped.removeprefix(OUTAGE)
    if not stopped and len(turns) < turns[0].turns:
        return "incomplete_record", "The record ends before the task's last turn."
    return None


def _first_gates(turn: TurnRecord) -> list[Gate]:
    """A turn that was right when the window opened must still be right when it closes."""
    early = turn.repairs[0].gates if turn.repairs else []
    return turn.gates if all(gate.passed for gate in early) else early


def _verdict(evaluator: str, turns: list[TurnRecord], gates: list[list[Gate]]) -> Verdict:
    if cause := unscorable(turns):
        return Verdict(evaluator, "error", problem=cause[0], evidence=Evidence(cause[1]))
    checks = [
        Check("gate", f"Turn {turn.turn}: {gate.name}", gate.passed, detail=gate.detail)
        for turn, own in zip(turns, gates, strict=True)
        for gate in own
    ]
    outcome, problem, reason = _decision(turns, [check for check in checks if not check.met])
    for turn in turns:
        if turn.rubric:
            met, subject = RUBRIC_MET.get(turn.judge.status), f"Turn {turn.turn}: {' '.join(turn.rubric)}"
            checks.append(Check("rubric", subject, met, met is not None, turn.judge.reason or turn.judge.status))
    score = None if outcome == "error" else float(outcome == "pass")
    return Verdict(evaluator, outcome, score, problem, Evidence(reason, checks))


def _decision(turns: list[TurnRecord], broken: list[Check]) -> tuple[Outcome, str, str]:
    if broken:
        problem = "stopped" if turns[-1].stopped else "gate_failed"
        return "fail", problem, f"A gate failed. {broken[0].subject}: {broken[0].detail}"
    judged = [turn.judge for turn in turns if turn.rubric]
    if against := [each for each in judged if each.status == "failed"]:
        return "fail", "rubric_failed", f"Every gate held, but the rubric was not met. {against[0].reason}"
    if unheard := [each for each in judged if each.status != "passed"]:
        return "error", "judge_unavailable", f"Every gate held, but the rubric was not judged. {unheard[0].reason}"
    return "pass", "", "Every gate held, and the rubric was met." if judged else "Every gate held."
