"""A run's findings as its page sums them up, for one evaluation."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from benchmarks.diagnostics.kinds import KINDS, Kind
from benchmarks.models import Checkup, Evaluation, Run
from benchmarks.models.evaluations import UNRELIABLE
from harnesslab import charts, stats

PART_TITLES = {"invocation": "Tool invocation", "completion": "Task completion", "verification": "Outcome verification"}
PART_OUTCOMES = {"fail": "Fail", "pass": "Pass", "n/a": "Not applicable"}


class Total(NamedTuple):
    key: str
    kind: Kind
    trajectories: int


@dataclass(frozen=True)
class Health:
    run: Run
    checkup: Checkup
    evaluations: list[Evaluation]
    chosen: Evaluation | None

    @cached_property
    def source(self) -> Evaluation | None:
        name = self.chosen and (self.chosen.corrects or self.chosen.name)
        return next((one for one in self.evaluations if one.name == name), None)

    @cached_property
    def corrected(self) -> Evaluation | None:
        return next((one for one in self._mending if not one.applies_errata), None)

    @cached_property
    def with_errata(self) -> Evaluation | None:
        return next((one for one in self._mending if one.applies_errata), None)

    @cached_property
    def unreliable(self) -> int:
        return self.with_errata.verdicts.filter(problem=UNRELIABLE).count() if self.with_errata else 0

    @property
    def undecided(self) -> int:
        return self.with_errata.score.abstained - self.unreliable if self.with_errata else 0

    @property
    def _mending(self) -> list[Evaluation]:
        return [one for one in self.evaluations if self.source and one.corrects == self.source.name]

    @cached_property
    def doubts(self) -> list[Total]:
        """The surest kinds first, as the catalogue orders them."""
        return self._totals(self.source.name) if self.source else []

    @cached_property
    def conduct(self) -> list[Total]:
        return self._totals("")

    @property
    def verdicts(self) -> int:
        return self.source.score.outcomes.total() if self.source else 0

    @property
    def headline(self) -> str:
        if not self.source:
            return "No evaluator has scored this run."
        if not self.doubts:
            return f"No known defect shows in the {self.verdicts:,} verdicts."
        first = self.doubts[0]
        return f"{first.trajectories:,} of {self.verdicts:,} {first.kind.summary}."

    @cached_property
    def changes(self) -> list[tuple[str, str, int]]:
        """From which outcome to which, and how many."""
        name = self.source and self.source.name
        return [(old, new, n) for source, old, new, n in self.checkup.totals.get("changes", []) if source == name]

    @cached_property
    def parts(self) -> list[tuple[str, dict[str, int], stats.Estimate | None]]:
        counted = self.checkup.totals.get("parts", {})
        counts = {part: {o: counted.get(part, {}).get(o, 0) for o in PART_OUTCOMES} for part in PART_TITLES}
        return [(part, n, stats.wilson(n["pass"], n["pass"] + n["fail"])) for part, n in counts.items()]

    def parts_chart(self) -> str:
        bars = [
            charts.Bar(
                PART_TITLES[part],
                [(count, f"?part={part}:{outcome}#cases") for outcome, count in counts.items()],
                caption=f"{counts['pass']:,}/{counts['pass'] + counts['fail']:,}" if rate else "–",
            )
            for part, counts, rate in self.parts
        ]
        return charts.bars("Three-part scores", bars, list(PART_OUTCOMES.values()), left=140)

    def _totals(self, evaluator: str) -> list[Total]:
        counts = {kind: count for name, kind, count in self.checkup.totals.get("findings", []) if name == evaluator}
        return [Total(key, kind, counts[key]) for key, kind in KINDS.items() if key in counts]
