"""Runs a suite's solutions and probes, and names each task that judges one of them wrongly."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import msgspec

from benchmarks.veritas.checking.playing import Connect, Played, play, solution
from benchmarks.veritas.checking.probes import probes
from benchmarks.veritas.loading import SUITE, read_suite
from benchmarks.veritas.scripts import SOLUTIONS
from benchmarks.veritas.task import Task
from harnesslab.errors import Refusal


class Trial(msgspec.Struct):
    task: str
    kind: str
    detail: str
    truth: bool
    passed: bool
    why: str


class Report(msgspec.Struct):
    tasks: int
    domains: int
    probes: int
    false_passes: int
    false_fails: int
    kinds: dict[str, int]
    misjudged: list[Trial]
    mistakes: list[str]
    """In files that could not be loaded."""

    @property
    def clean(self) -> bool:
        return not (self.misjudged or self.mistakes)


def check_suite(suite: Path = SUITE, only: list[str] | None = None, connect: Connect | None = None) -> Report:
    tasks, trials, mistakes = [], [], []
    for task in read_suite(suite, only):
        try:
            if isinstance(task, Refusal):
                raise task
            trials += list(check_task(task, connect))
            tasks.append(task)
        except Refusal as mistake:
            mistakes.append(str(mistake))
    misjudged = [trial for trial in trials if trial.passed != trial.truth]
    return Report(
        tasks=len(tasks),
        domains=len({task.domain for task in tasks}),
        probes=len(trials),
        false_passes=sum(trial.passed for trial in misjudged),
        false_fails=sum(trial.truth for trial in misjudged),
        kinds=dict(Counter(trial.kind for trial in trials).most_common()),
        misjudged=misjudged,
        mistakes=mistakes,
    )


def check_task(task: Task, connect: Connect | None = None) -> Iterator[Trial]:
    reference, alternative, wrong = (play(task, solution(task, name), connect) for name in SOLUTIONS)
    yield _trial("reference", "", True, reference)
    yield _trial("alternative", "", True, alternative)
    yield _trial("wrong", "", False, wrong)
    if not reference.result.gates_passed:
        return  # the check has failed already, and every variation would repeat the reason
    right = list(zip(reference.outcome(), alternative.outcome(), strict=False))
    for probe in probes(task, reference, alternative, wrong):
        played = play(task, probe.plan, connect, probe.reply)
        truth = probe.truth == "pass"
        if probe.truth in ("by state", "if independent"):
            truth = all(state in valid for state, valid in zip(played.outcome(), right, strict=False))
        if truth or probe.truth != "if independent":
            yield _trial(probe.kind, probe.detail, truth, played)


def _trial(kind: str, detail: str, truth: bool, played: Played) -> Trial:
    result, reasons = played.result, []
    for turn in result.turns:
        reasons += [f"turn {turn.turn}: {gate.name}: {gate.detail}" for gate in turn.gates if not gate.passed]
        if not turn.gates_passed:
            reasons += [f"turn {turn.turn}: {each.tool} said: {each.error}" for each in turn.actions if each.error]
    return Trial(result.task, kind, detail, truth, result.gates_passed, "\n".join(reasons))
