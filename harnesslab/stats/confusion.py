"""An evaluator against people. Positive means that the evaluator passed the trajectory."""

from collections.abc import Mapping
from dataclasses import dataclass

from harnesslab.stats.coefficient import Tally, beyond_chance, coefficient
from harnesslab.stats.estimate import Estimate


@dataclass(frozen=True)
class Confusion:
    true_positives: int = 0
    false_positives: int = 0
    false_negatives: int = 0
    true_negatives: int = 0

    @property
    def cells(self) -> tuple[int, int, int, int]:
        return self.true_positives, self.false_positives, self.false_negatives, self.true_negatives

    @property
    def total(self) -> int:
        return sum(self.cells)

    @property
    def disagreements(self) -> int:
        return self.false_positives + self.false_negatives

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa; undefined when both sides gave the same single verdict throughout."""
        return kappa_of(self.cells)


def kappa_interval(cases: Mapping[Confusion, int]) -> Estimate | None:
    """Kappa of the pooled table. `cases` maps one case's own table to how many cases have it."""
    tables = [(table.cells, count) for table, count in cases.items() if table.total and count]
    if not tables:
        return None
    trials = sum(sum(cells) * count for cells, count in tables) / sum(count for _, count in tables)
    outcomes = [[trials * (cell == filled) for cell in range(4)] for filled in range(4)]
    return coefficient(kappa_of, tables, outcomes)


def kappa_of(cells: Tally) -> float | None:
    tp, fp, fn, tn = cells
    return beyond_chance((fp + fn) * sum(cells), (tp + fp) * (fp + tn) + (fn + tn) * (tp + fn))
