"""One page of results."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from urllib.parse import quote, urlencode

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import F, QuerySet

from benchmarks import codec
from benchmarks.models import Entry
from benchmarks.search import index
from benchmarks.search.indexing import backlog
from benchmarks.search.matching import Snippet, snippets
from benchmarks.search.query import parse
from benchmarks.search.text import Transcript

PAGE_SIZE = 30


@dataclass
class Hit:
    entry: Entry
    run_name: str
    title: str
    verdict: str
    snippets: list[Snippet]


@dataclass
class Results:
    typed: str
    waiting: int
    """Trajectories that the index has yet to catch up with."""
    at_most: int
    exact: bool
    """Whether `at_most` is the number of matches. A phrase's candidates are only read as far as the page needs."""
    hits: list[Hit] = field(default_factory=list)
    read: int = 0
    """Candidates dealt with so far, on this page and those before it."""

    @property
    def more(self) -> bool:
        return self.read < self.at_most


def search(
    typed: str,
    within: QuerySet[Entry] | None = None,
    *,
    skip: int = 0,
    limit: int = PAGE_SIZE,
    seconds: float = float("inf"),
) -> Results:
    """Newest first, or in the order of `within`, which is some of one run's entries. `skip` is an earlier `read`."""
    terms = parse(typed)
    deadline = time.monotonic() + seconds
    waiting = backlog()
    bitmaps = index.holding(probe for term in terms for probe in term.probes())
    candidates: Iterator[int]
    if within is None:
        candidates, count = index.newest_first(bitmaps), sum(bits.bit_count() for bits in bitmaps.values())
    else:
        ids = within.aggregate(ids=ArrayAgg("trajectory", order_by="position", default=[]))["ids"] if bitmaps else []
        listed = index.among(bitmaps, ids)
        candidates, count = iter(listed), len(listed)
    exact = not waiting and all(term.settled_by_index for term in terms)
    results = Results(typed, waiting, count, exact, read=min(skip, count))
    candidates = islice(candidates, results.read, None)

    found: dict[int, list[Snippet]] = {}
    while len(found) < limit and (batch := list(islice(candidates, PAGE_SIZE))):
        records = index.packed_records(batch)
        for pk in batch:
            results.read += 1
            if pk in records and (matched := snippets(codec.unpack(records[pk], Transcript), terms)):
                found[pk] = matched
            if len(found) == limit:
                break
        if time.monotonic() > deadline:
            break
    results.hits = _hits(found, Entry.objects.all() if within is None else within)
    if not (skip or results.more):  # every candidate has been read
        results.at_most = results.read = len(results.hits)
        results.exact = True
    return results


def _hits(found: dict[int, list[Snippet]], entries: QuerySet[Entry]) -> list[Hit]:
    """A trajectory that several runs share is listed once, under the first."""
    listed = entries.filter(trajectory__in=found).annotate(run_name=F("run__name"), title=F("trajectory__title"))
    first = {entry.trajectory_id: entry for entry in listed.order_by("-run")}
    return [
        Hit(entry, entry.run_name, entry.title, entry.outcome, found[pk]) for pk in found if (entry := first.get(pk))
    ]


def link(page: str, snippet: Snippet) -> str:
    """Opens a trajectory's page at the snippet's step, and says what to mark there."""
    if snippet.step is None:
        return page
    query = {"q": " ".join(map(str, snippet.terms)), "step": snippet.step.id}
    return f"{page}?{urlencode(query)}#s-{quote(snippet.step.id)}"
