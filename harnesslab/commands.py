"""What the product's commands share: --json, tables, and notes that stay off stdout."""

import re
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from django.core.management.base import BaseCommand
from rich import box
from rich.console import Console, RenderableType
from rich.table import Table

from harnesslab.stats import Estimate

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: object) -> str:
    """Imported names must not drive the terminal."""
    return _CONTROL.sub("\ufffd", str(text))


class Command(BaseCommand):
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print JSON, and nothing else, on stdout")

    def execute(self, *args: Any, **options: Any) -> Any:
        self.as_json = options.get("json", False)
        return super().execute(*args, **options)

    def answer(self, data: Any, *for_people: RenderableType) -> None:
        if self.as_json:
            self.stdout.write(msgspec.json.format(msgspec.json.encode(data)).decode())
            return
        console = Console(markup=False, highlight=False, emoji=False, width=None if self.stdout.isatty() else 200)
        with console.capture() as captured:
            for part in for_people:
                console.print(printable(part) if isinstance(part, str) else part, soft_wrap=isinstance(part, str))
        self.stdout.write(captured.get())

    def note(self, sentence: str) -> None:
        self.stderr.write(printable(sentence), style_func=str)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    drawn = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for number, heading in enumerate(headings):
        drawn.add_column(heading, justify="right" if number else "left", overflow="fold")
    for row in rows:
        drawn.add_row(*map(printable, row))
    return drawn


def rate_text(estimate: Estimate | None) -> str:
    return f"{estimate.value:.1%} ({estimate.low * 100:.0f}–{estimate.high:.0%})" if estimate else "–"
