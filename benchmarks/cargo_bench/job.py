"""Compares judges over a bench through an endpoint."""

from collections.abc import Sequence
from typing import Any

import msgspec
from django.db import transaction
from django.urls import reverse

from benchmarks.cargo.bench.figures import Comparison, compared
from benchmarks.cargo.bench.trials import Cost, Group, Tried, check_repeats, try_group
from benchmarks.cargo.judges import Judge, judge_named
from benchmarks.cargo_bench.asking import AskingKind
from harnesslab.accounts.actions import log_event
from harnesslab.accounts.models import User
from harnesslab.config import endpoint_named
from harnesslab.errors import Refusal
from harnesslab.jobs.actions import start_job
from harnesslab.jobs.kinds import Conclusion, Live
from harnesslab.jobs.models import Job, Unit
from harnesslab.llm.client import tokens_in
from harnesslab.llm.messages import Exchange, Reply
from harnesslab.text import counted


class Comparing(AskingKind):
    """A unit is one judge on one golden item's bench items. Users' text is kept as JSON text, which may hold NUL."""

    name = "cargo_compare"

    def work(self, unit: Unit, live: Live) -> str:
        params, name = self.job.params, unit.payload["judge"]
        judge, group = judge_named(name, params["judges"][name]), msgspec.json.decode(unit.payload["group"], type=Group)

        def ask(request: dict[str, Any], repeat: int, cost: Cost) -> Reply:
            exchanges: list[Exchange] = []
            try:
                return self.complete(request, live, exchanges)
            finally:
                cost.calls += len(exchanges)
                cost.tokens += sum(tokens_in(one.reply) for one in exchanges)

        return msgspec.json.encode(try_group(judge, group, params["repeats"], params["model"], ask)).decode()

    def conclude(self, live: Live) -> Conclusion:
        self.refuse_if_incomplete()
        found = comparison_of(self.job)
        message = f"Compared {counted(len(found.judges), 'judge')} on {counted(found.items, 'item')}."
        return Conclusion(message, reverse("cargo_comparison", args=[self.job.pk]))


@transaction.atomic
def start_comparison(
    user: User | None,
    bench_name: str,
    groups: Sequence[Group],
    judges: Sequence[Judge],
    endpoint: str,
    model: str,
    repeats: int = 1,
    max_calls: int | None = None,
) -> Job:
    check_repeats(repeats)
    if max_calls is not None and not 0 < max_calls < 2**63:
        raise Refusal("The cap on calls must be at least 1, and of a size that can be reached.")
    concurrency = endpoint_named(endpoint, model).concurrency
    settings = {judge.name: msgspec.to_builtins(judge) for judge in judges}
    units = {
        f"{number}/{judge.name}": {"judge": judge.name, "group": msgspec.json.encode(group).decode()}
        for number, group in enumerate(groups)
        for judge in judges
    }
    title = f"Compare judges on {bench_name} with {model}"
    log_event(user, "started a job", title)
    params = {"endpoint": endpoint, "model": model, "repeats": repeats, "judges": settings}
    return start_job(Comparing, title, params, units, user=user, concurrency=concurrency, max_calls=max_calls)


def comparison_of(job: Job) -> Comparison:
    done = job.units.filter(state=Unit.State.DONE).exclude(key=Unit.CONCLUSION).order_by("pk")
    tried = [msgspec.json.decode(str(text), type=Tried) for text in done.values_list("result", flat=True)]
    return compared(tried, job.params["model"], job.params["repeats"])
