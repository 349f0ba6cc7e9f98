"""A verdict against a corrected reference. The stored checks were made against the old one, so none is used."""

from typing import Any

from msgspec.structs import replace

from benchmarks.diagnostics import tau
from benchmarks.diagnostics.bfcl.case import Case, parsed
from benchmarks.diagnostics.bfcl.replayed import judge
from benchmarks.diagnostics.bfcl.replaying import play_agent, play_expected
from benchmarks.diagnostics.examination import Replayer, Subject
from benchmarks.diagnostics.tau.actions import TRANSFER
from benchmarks.errata.shapes import same
from benchmarks.formats.bfcl.categories import is_agentic
from benchmarks.formats.tau.tools import WRITES
from benchmarks.trajectory import Evidence, Outcome, Reference, Trajectory, Verdict

_NEVER_REPLAYED = (TRANSFER, "calculate", "think")


def rejudge(record: Trajectory, official: Verdict, expected: Reference, replay: Replayer | None) -> Verdict:
    if official.outcome == "error":
        return official
    was = record.task.reference
    record = replace(record, task=replace(record.task, reference=expected))
    if record.benchmark in ("tau2", "tau-bench") and expected.answer == was.answer:
        return _tau(record, was, official, replay)
    if record.benchmark == "bfcl" and (expected.answer, expected.statements) == (was.answer, was.statements):
        return _bfcl(record, official, replay)
    return _verdict("abstain", "No program here can judge this kind of expectation for this benchmark.")


def _verdict(outcome: Outcome, reason: str) -> Verdict:
    problem = {"abstain": "undecided", "fail": "corrected_expectation"}.get(outcome, "")
    return Verdict("", outcome, {"pass": 1.0, "fail": 0.0}.get(outcome), problem, Evidence(reason))


def _tau(record: Trajectory, was: Reference, official: Verdict, replay: Replayer | None) -> Verdict:
    expected = record.task.reference
    basis = expected.extra.get("reward_basis")
    if not basis or basis == was.extra.get("reward_basis"):
        basis = official.evidence.extra.get("reward_basis") or basis or []
    broken: list[str] = []

    def watched(request: dict[str, Any]) -> dict[str, Any]:
        """A new call that cannot run changes nothing, which would pass an agent that did nothing."""
        assert replay
        reply = replay(request)
        for call, outcome in zip(expected.calls, reply.get("expected", ()), strict=False):
            unusable = outcome.get("failed") and call.name in WRITES if outcome else call.name not in _NEVER_REPLAYED
            if unusable and not any(same(call, old) for old in was.calls):
                broken.append(call.name)
        return reply

    blank = Verdict(
        "", "abstain", None, official.problem, Evidence(official.evidence.reason, [], {"reward_basis": basis})
    )
    corrected = tau.examine(Subject(record, [blank], [], watched if replay else None)).corrected
    if not corrected:
        return _verdict("abstain", "The case expects too much to examine.")
    if broken and not record.ending:
        return _verdict("abstain", f"The corrected call to {broken[0]} does not run in the benchmark's environment.")
    if corrected[0].outcome == "pass" and ("ACTION" in basis or "DB" not in basis):
        return _verdict("abstain", "This case's reward rests on checks that only the harness can make again.")
    return corrected[0]


def _bfcl(record: Trajectory, official: Verdict, replay: Replayer | None) -> Verdict:
    expected = record.task.reference
    if record.ending == "error":
        return _verdict("error", "The harness stopped with an error before it had the agent's reply.")
    if record.suite.startswith("multi_turn"):
        setup = Verdict("", "abstain", evidence=Evidence(extra={"prompt": official.evidence.extra.get("prompt")}))
        case = Case(Subject(record, [setup], []))
        case.turns = range(1, max([len(case.accepted), *case.expected]) + 1)
        if replay and (agent := play_agent(case, replay)) and (wanted := play_expected(case, replay)):
            case.asking_turns = [turn for turn in case.turns if turn not in case.expected]
            opinion = judge(case, wanted, agent)
            return _verdict(opinion.outcome, opinion.reason)
        return _verdict("abstain", "Only a replay on BFCL's simulators can decide, and none could be made.")
    if expected.calls and not is_agentic(record.suite):
        made = [(step.name.replace(".", "_"), parsed(step.arguments)) for step in record.steps if step.kind == "call"]
        asked = [(call.name.replace(".", "_"), call.arguments) for call in expected.calls]
        if sorted(name for name, _ in made) != sorted(name for name, _ in asked):
            return _verdict("fail", "The tools called are not the expected ones.")
        if same(made, asked):
            return _verdict("pass", "The calls are exactly the expected ones.")
    return _verdict("abstain", "Only BFCL's own checker can tell whether it accepts this reply.")
