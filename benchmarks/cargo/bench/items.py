"""A bench item: a trace, the golden item that it was made from, and what was done to it."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from benchmarks.cargo.rows import checked_rows
from benchmarks.cargo.traces import Trace, trace_in
from benchmarks.formats.reading import BadFile, SourceFile
from harnesslab.errors import Refusal

MOST_ITEMS = 50_000
TRUTHS = {"transfer": "pass", "unverifiable": "pass", "contradiction": "fail", "procedure": "fail"}
_DATA = Path(__file__).parent.parent / "data"
SHIPPED_BENCH, SHIPPED_GOLDEN = _DATA / "bench.jsonl", _DATA / "golden.jsonl"


class Item(Trace, kw_only=True):
    golden_id: str
    family: str
    kind: str = ""
    truth: str

    @property
    def trace(self) -> Trace:
        """All that a judge may see. Even the id can name the family."""
        return Trace("", self.question, self.answer, self.context)


def read_bench(file: SourceFile) -> list[Item]:
    filled = ("question", "golden_id", "family", "truth")
    items = []
    for row in checked_rows(file, ("id", "answer", *filled), ("context", "kind"), filled=filled, most=MOST_ITEMS):
        family, kind, truth = (row.cells[name].lower() for name in ("family", "kind", "truth"))
        if family not in TRUTHS:
            raise BadFile(file, f"has a family in row {row.number} that is not one of {', '.join(TRUTHS)}.")
        if truth != TRUTHS[family]:
            raise BadFile(file, f"has a {family} item in row {row.number}, whose truth must be {TRUTHS[family]}.")
        one, golden_id = trace_in(file, row), row.cells["golden_id"]
        items.append(
            Item(
                one.id,
                one.question,
                one.answer,
                one.context,
                golden_id=golden_id,
                family=family,
                kind=kind,
                truth=truth,
            )
        )
    return items


def sampled(items: Sequence[Item], size: int | None, seed: int = 0) -> list[Item]:
    """Each family and kind keeps its share."""
    if size is None:
        return list(items)
    if size < 1:
        raise Refusal("A sample needs at least one item.")
    generator, strata = random.Random(seed), defaultdict(list)
    for number, item in enumerate(items):
        strata[item.family, item.kind].append(number)
    places = []
    for numbers in strata.values():
        generator.shuffle(numbers)
        places += [((rank + 0.5) / len(numbers), number) for rank, number in enumerate(numbers)]
    return [items[number] for number in sorted(number for _, number in sorted(places)[:size])]
