from argparse import ArgumentParser
from typing import Any

from rich.console import RenderableType

from adjudication.reports.leaderboard import leaderboards
from harnesslab.commands import Command as Base
from harnesslab.commands import table
from harnesslab.errors import Refusal


class Command(Base):
    help = "Rank runs by official, corrected and human scores, and show which differences hold up."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--benchmark", help="only this one, such as tau2")

    def handle(self, *, benchmark: str | None, **options: Any) -> None:
        boards = leaderboards(benchmark)
        if benchmark and not boards:
            raise Refusal(f"No scored run is of the benchmark {benchmark!r}; `harnesslab runs` lists them.")
        parts: list[RenderableType] = []
        for board in boards:
            shown = board.table()
            parts += [board.title, table(shown.headings, shown.rows)]
        self.answer({"boards": [board.as_data() for board in boards]}, *(parts or ["No run has a score yet."]))
