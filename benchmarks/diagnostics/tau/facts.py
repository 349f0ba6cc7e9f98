"""What the files and a replay establish about one trajectory, each thing worked out once."""

import re
from dataclasses import dataclass
from functools import cached_property

from benchmarks.diagnostics.examination import Subject
from benchmarks.diagnostics.tau.actions import TRANSFER, Pair, call_text, is_action, is_cosmetic, pair_actions
from benchmarks.diagnostics.tau.replaying import replay_of
from benchmarks.diagnostics.tau.statements import Statement, statement_in
from benchmarks.formats.tau.verdicts import DATABASE
from benchmarks.trajectory import Check

_OUTAGE_ENDINGS = ("infrastructure_error", "unexpected_error", "user_error", "error")
_OUTAGE = re.compile(r"rate.?limit|connection.?error|service.?unavailable|internal.?server|overloaded", re.IGNORECASE)
_OVERFLOW = re.compile(r"context.?(?:window|length)", re.IGNORECASE)


@dataclass
class State:
    met: bool | None
    why: str
    cosmetic: str = ""
    """The differences that were forgiven."""


class Facts:
    def __init__(self, subject: Subject) -> None:
        self.record = record = subject.record
        self.verdict = subject.verdicts[0]
        self.checks = self.verdict.evidence.checks
        reference = record.task.reference
        self.basis: list[str] = (
            self.verdict.evidence.extra.get("reward_basis") or reference.extra.get("reward_basis") or []
        )
        self.stored_match = next((check.met for check in self.checks if check.kind == "db"), None)
        self.pairs = pair_actions(record)
        self.writes = [pair for pair in self.pairs if not (pair.expected and pair.expected.name == TRANSFER)]
        self.replay = replay_of(record, subject.replay)
        # Without the task, an empty list of expected calls may only mean that the file does not hold them.
        self.knows_task = bool(reference.calls or record.task.user_instructions or record.task.prompt)
        self.replayed = self.knows_task and not self.replay.problem
        said = [step for step in record.steps if step.kind == "assistant"]
        self.statements: list[Statement] = [statement_in(said, text) for text in reference.statements]

    def counted(self, kind: str) -> list[Check]:
        return [check for check in self.checks if check.kind == kind and check.counted]

    @property
    def outage(self) -> bool:
        ending, reason = self.record.ending, self.verdict.evidence.reason
        return (
            bool(ending) and not _OVERFLOW.search(reason) and bool(ending in _OUTAGE_ENDINGS or _OUTAGE.search(reason))
        )

    @cached_property
    def missing(self) -> list[Pair]:
        """The agent's expected writes and transfers that it never made, less the writes shown to change nothing."""
        return [
            pair
            for pair in self.pairs
            if pair.expected and pair.step is None and (pair.expected.by == "agent" or self.record.task.prompt)
            if pair.expected.name == TRANSFER or not self.replayed or pair.index in self.replay.effective
        ]

    @cached_property
    def state(self) -> State:
        if self.replayed:
            return self._replayed_state()
        if self.stored_match:
            return State(True, "The harness found the database as expected.")
        if self.knows_task and all(pair.agrees for pair in self.writes):
            if (forgiven := self._cosmetic_arguments()) and self._same_writes_in_order():
                return State(True, "The writes differ only in spelling or in the order of a list.", forgiven)
            return State(None, "The writes are the expected ones; only a replay can tell how the database ended.")
        if self.stored_match is None:
            return State(None, "The file does not say whether the database matched.")
        return State(False, "The harness found the database different from the expected one.")

    def _replayed_state(self) -> State:
        replay = self.replay
        if self.stored_match is not None and self.stored_match != replay.identical:
            return State(None, "The replay and the harness disagree on whether the database matched.")
        if replay.identical:
            return State(True, "Replayed, the database ends as expected.")
        material = [found.path for found in replay.differences if not is_cosmetic(found)]
        if not material:
            forgiven = "; ".join(f"{d.path}: {d.before!r} against {d.after!r}" for d in replay.differences)
            return State(True, "Replayed, the databases differ only in spelling or order.", forgiven or "list order")
        # Retail's item swap gives every item the last one's price, so its state depends on the order of the list.
        if self._same_writes_in_order() and (forgiven := self._cosmetic_arguments()):
            return State(True, "The writes differ only in spelling or in the order of a list.", forgiven)
        return State(False, f"Replayed, the database differs at {', '.join(material[:3])}.")

    def _same_writes_in_order(self) -> bool:
        place = {step.id: number for number, step in enumerate(self.record.steps)}
        order = [place[pair.step.id] for pair in self.writes if pair.step and not pair.step.failed and pair.agrees]
        return len(order) == len(self.writes) and order == sorted(order)

    def _cosmetic_arguments(self) -> str:
        return "; ".join(
            f"{name}: {pair.expected.arguments.get(name)!r} against {pair.given.get(name)!r}"
            for pair in self.writes
            for name, likeness in pair.compared().items()
            if pair.expected and likeness == "cosmetic"
        )

    @cached_property
    def corrected_checks(self) -> list[Check]:
        """Everything that the corrected verdict rests on. `met` is None where the evidence cannot decide."""
        checks = [Check("db", DATABASE, self.state.met, detail=self.state.why)] if "DB" in self.basis else []
        checks += [self._missing_check(pair) for pair in self.missing]
        if "ACTION" in self.basis:
            checks += [c for c in self.counted("action") if self._binds(c.subject.partition("(")[0])]
        if "COMMUNICATE" in self.basis:
            checks += [Check("communicate", each.text, each.met, detail=each.why) for each in self.statements]
        reference = self.record.task.reference
        asked = {
            "env_assertion": reference.extra.get("env_assertions"),
            "nl_assertion": reference.criteria,
        }
        for kind, wanted in asked.items():
            checks += self.counted(kind)
            if kind.upper() in self.basis and wanted and not self.counted(kind):
                checks.append(Check(kind, detail="The file holds no result for the task's assertions."))
        if not checks and not self.counted("action") and self.verdict.outcome != "pass":
            checks.append(Check("reward", detail="The file holds no check that explains the reward."))
        return checks

    def _binds(self, tool: str) -> bool:
        """A look-up is waived where another check sees the outcome, and a transfer's wording always is."""
        if tool == TRANSFER:
            return not any(pair.expected and pair.expected.name == TRANSFER for pair in self.pairs)
        return is_action(tool) or not ("DB" in self.basis or self.counted("env_assertion"))

    def _missing_check(self, pair: Pair) -> Check:
        assert pair.expected
        subject = call_text(pair.expected)
        if pair.expected.name != TRANSFER and not self.replayed and self.stored_match:
            why = f"{pair.expected.name} was not called, yet the database matched: it may change nothing."
            return Check("required_action", subject, None, detail=why)
        return Check("required_action", subject, False, detail=f"The expected {pair.expected.name} was not made.")
