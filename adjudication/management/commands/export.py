import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from adjudication.exchange.exporting import export
from adjudication.exchange.tables import TABLES
from benchmarks.models import Run
from harnesslab.commands import Command as Base
from harnesslab.errors import Refusal


class Command(Base):
    help = "Export runs, or the whole site, as JSON Lines that `import` reads back, or one table as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("names", nargs="*", metavar="RUN", help="default: the whole site")
        parser.add_argument("--csv", choices=TABLES, default="", metavar="TABLE", help=", ".join(TABLES))
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: stdout")

    def handle(self, *, names: list[str], csv: str, output: Path | None, **options: Any) -> None:
        if output == Path("-"):
            output = None
        if self.as_json and not output:
            raise Refusal("--json describes the file written, so it needs --output.")
        if output and output.suffix.lower() == ".csv" and not csv:
            raise Refusal(f"A CSV file holds one table; choose it with --csv ({', '.join(TABLES)}).")
        with closing(export(None, [Run.objects.named(name) for name in names], csv)) as chunks:
            if not output:
                sys.stdout.buffer.writelines(chunks)
                return
            try:
                size = _write(output, chunks)
            except OSError as error:
                raise Refusal(f"{output}: cannot be written ({error.strerror}).") from error
        self.answer({"file": str(output), "bytes": size}, f"Wrote {output}, {size:,} bytes.")


def _write(output: Path, chunks: Iterable[bytes]) -> int:
    """A file appears only once it is whole, so a failed export spares an earlier one. A pipe is written in place."""
    if output.exists() and not output.is_file():
        with output.open("wb") as stream:
            return sum(map(stream.write, chunks))
    target = output.resolve()
    with TemporaryDirectory(prefix=".export-", dir=target.parent) as folder:
        partial = Path(folder, target.name)
        with partial.open("wb") as stream:
            size = sum(map(stream.write, chunks))
        partial.replace(target)
    return size
