from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from benchmarks.models import Run
from benchmarks.search.finding import PAGE_SIZE, Hit, link, search
from benchmarks.search.indexing import backlog, finish_indexing
from benchmarks.search.query import parse
from harnesslab.commands import Command as Base
from harnesslab.errors import Refusal
from harnesslab.text import counted


class Command(Base):
    help = "Find the trajectories whose transcript, tool names or case id hold all the words."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("words", nargs="+", metavar="WORD", help="""as in the search box: refund '"gift card"'""")
        parser.add_argument("--run", default="", metavar="RUN", help="search only this run")
        parser.add_argument("--limit", type=int, default=PAGE_SIZE, metavar="N", help="list at most N (%(default)s)")

    def handle(self, *, words: list[str], run: str, limit: int, **options: Any) -> None:
        typed = " ".join(words)
        parse(typed)  # a mistake is refused before the wait for the index
        if limit < 1:
            raise Refusal("--limit is at least 1.")
        within = Run.objects.named(run).entries.all() if run else None
        if waiting := backlog():
            self.note(f"Indexing {counted(waiting, 'trajectory', 'trajectories')} first.")
            finish_indexing()
        results = search(typed, within, limit=limit)
        if results.waiting:
            self.note("Some trajectories are not indexed, so matches may be missing; the Jobs page says why.")
        lines = []
        for hit in results.hits:
            lines.append(f"{hit.run_name}  case {hit.entry.case}  trial {hit.entry.trial}  {hit.verdict}")
            lines += [f"    {snippet.place}: {snippet.text}" for snippet in hit.snippets]
        total = ("" if results.exact else "At most ") + counted(results.at_most, "trajectory", "trajectories")
        data = {
            "total": results.at_most if results.exact else None,
            "more": results.more,
            "waiting": results.waiting,
            "hits": [_as_data(hit) for hit in results.hits],
        }
        self.answer(data, *lines, f"{total} matched." + (" --limit lists more." if results.more else ""))


def _as_data(hit: Hit) -> dict[str, Any]:
    page = settings.SITE_URL + hit.entry.get_absolute_url()
    matches = [
        {"step": one.step and one.step.id, "part": one.part, "text": one.text, "url": link(page, one)}
        for one in hit.snippets
    ]
    return {"run": hit.run_name, "case": hit.entry.case, "trial": hit.entry.trial, "matches": matches}
