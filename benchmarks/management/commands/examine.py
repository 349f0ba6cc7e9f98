from argparse import ArgumentParser
from typing import Any

from benchmarks.actions.examining import examine_now
from benchmarks.diagnostics.kinds import KINDS
from benchmarks.finding_list import findings_data
from benchmarks.health import Health
from benchmarks.models import Checkup, Run
from harnesslab.commands import Command as Base
from harnesslab.commands import rate_text, table


class Command(Base):
    help = "Show which verdicts to distrust, and why. Runs whose findings are out of date are examined first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("names", nargs="*", metavar="RUN", help="default: every run")
        parser.add_argument("--kind", choices=KINDS, metavar="KIND", help="list the findings of this kind")
        parser.add_argument("--evaluator", help="whose verdicts (default: the official evaluator's)")
        parser.add_argument("--again", action="store_true", help="examine even if the findings are up to date")

    def handle(self, *, names: list[str], kind: str | None, evaluator: str | None, again: bool, **_: Any) -> None:
        data, parts = [], []
        for run in [Run.objects.named(name) for name in names] or Run.objects.order_by("pk"):
            examine_now(run, again=again)
            chosen = run.evaluation_named(evaluator) if evaluator else run.official
            health = Health(run, Checkup.objects.get(run=run), list(run.evaluations.current()), chosen)
            findings = run.findings.filter(evaluator__in=["", chosen.name if chosen else ""])
            listed = findings_data(findings.filter(kind=kind) if kind else findings) if kind or self.as_json else []
            data.append({"name": run.name, "headline": health.headline, "findings": listed})
            parts += [f"{run.name}: {health.headline}", *(_listing(listed) if kind else _summary(health))]
        self.answer({"runs": data}, *parts or ["No runs yet; `harnesslab import PATH` adds one."])


def _listing(findings: list[dict[str, Any]]) -> list[Any]:
    return [
        f"{one['case']}, trial {one['trial']}: {one['sentence']} {' '.join(one['quote'].split())}" for one in findings
    ]


def _summary(health: Health) -> list[Any]:
    rows = [(total.key, f"{total.trajectories:,}") for total in [*health.doubts, *health.conduct]]
    parts: list[Any] = [table(["Kind of finding", "Trajectories"], rows)] if rows else []
    for evaluation in filter(None, [health.source, health.corrected, health.with_errata]):
        score = evaluation.score
        apart = f", {score.errors + score.abstained:,} left undecided" if score.errors or score.abstained else ""
        parts.append(f"{evaluation.name}: {score.passed:,} of {score.scored:,} pass, {rate_text(score.rate)}{apart}")
    return parts
