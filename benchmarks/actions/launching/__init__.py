"""Reproduction: a benchmark's own harness, run by a job."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

import msgspec
from django.db import transaction

from benchmarks.actions.launching.batches import Batch, batches_of
from benchmarks.actions.launching.generating import Generating
from benchmarks.actions.launching.spec import Launch, Spec, changes_since, checked, describe, launch_of, split_model
from benchmarks.models import Run
from benchmarks.runners import runner_classes, runner_named
from benchmarks.runners.runner import Runner, Suite, Version
from harnesslab.accounts.actions import log_event
from harnesslab.accounts.models import User
from harnesslab.errors import Refusal
from harnesslab.jobs.actions import start_job
from harnesslab.jobs.models import Job
from harnesslab.text import counted

_MOST_ATTEMPTS = 200_000


@dataclass(frozen=True)
class Readiness:
    name: str
    title: str
    lacks: str = ""
    version: Version | None = None
    suites: Sequence[Suite] = ()


def readiness() -> list[Readiness]:
    found = []
    for name, kind in runner_classes().items():
        try:
            runner = runner_named(name)
            found.append(Readiness(name, kind.title, "", runner.version(), runner.suites()))
        except Refusal as refusal:
            found.append(Readiness(name, kind.title, str(refusal)))
    return found


def suite_holding(suites: Sequence[Suite], name: str, cases: Iterable[str]) -> Suite:
    suite = next((suite for suite in suites if suite.name == name), None)
    if suite is None:
        raise Refusal(f"The harness offers no suite {name!r}; it has {', '.join(one.name for one in suites)}.")
    if not suite.cases:
        raise Refusal(f"The suite {name} has no cases.")
    if unknown := set(cases) - set(suite.cases):
        raise Refusal(f"The suite {name} has no case {min(unknown)[:80]!r}; its ids look like {suite.cases[0]}.")
    return suite


def notices_since(earlier: Run | None, runner: Runner) -> list[str]:
    launch = launch_of(earlier) if earlier else None
    return [f"Follows {earlier}. {change}" for change in changes_since(launch, runner)] if launch else []


def start_launch(actor: User | None, spec: Spec, again: Run | None = None) -> Job:
    """`again` is the run whose settings these repeat."""
    runner = runner_named(spec.benchmark)
    spec = checked(spec, runner)
    suite = suite_holding(runner.suites(), spec.suite, spec.cases)
    cases = spec.cases or suite.cases
    if len(cases) * spec.trials * spec.repeats > _MOST_ATTEMPTS:
        raise Refusal(f"One launch makes at most {_MOST_ATTEMPTS:,} trajectories.")
    batches = [
        batch
        for repeat in range(1, spec.repeats + 1)
        for trial in range(spec.trials)
        for batch in batches_of(runner, spec, suite.name, cases, repeat, trial)
    ]
    title = f"{runner.title} {suite.name}, {counted(len(cases), 'case', 'cases')}, "
    title += split_model(spec.models["agent"])[1] + (f", {spec.repeats} repeats" if spec.repeats > 1 else "")
    launch = describe(runner, spec, {suite.name: suite.dataset_hash})
    return queue(actor, Generating, title, launch, batches, notices=notices_since(again, runner))


@transaction.atomic
def queue(
    actor: User | None, kind: type[Generating], title: str, launch: Launch, batches: list[Batch], **params: Any
) -> Job:
    log_event(actor, "launched a job", title)
    return start_job(
        kind,
        title,
        {"launch": msgspec.to_builtins(launch), "token": uuid4().hex, **params},
        {batch.key: msgspec.to_builtins(batch) for batch in batches},
        user=actor,
        concurrency=launch.spec.concurrency,
        max_calls=launch.spec.max_calls,
        max_tokens=launch.spec.max_tokens,
    )
