from argparse import ArgumentParser
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import DownloadColumn, Progress

from benchmarks.actions.importing import import_files
from benchmarks.formats import find_files
from benchmarks.formats.chat.mapping import FIELDS, parse_fields
from benchmarks.formats.reading import ReadOptions
from benchmarks.formats.unpacking import unpacked
from harnesslab.commands import Command as Base
from harnesslab.text import counted
from harnesslab.uploading import scratch_folder

_SKIPS_SHOWN = 5


class Command(Base):
    help = "Import runs from a harness's files, folders or zips. Importing again adds only what is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--name", default="", metavar="RUN", help="name for a new run")
        parser.add_argument(
            "--field",
            action="append",
            default=[],
            metavar="NAME=PATH",
            help=f"where chat logs keep a field, such as messages=request.messages; names: {', '.join(FIELDS)}",
        )

    def handle(self, *, paths: list[Path], name: str, field: list[str], **options: Any) -> None:
        read_options = ReadOptions(parse_fields(field))
        console = Console(stderr=True)
        columns = (*Progress.get_default_columns(), DownloadColumn())
        with (
            unpacked(find_files(paths), scratch_folder()) as files,
            Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress,
        ):
            task = progress.add_task("Importing", total=sum(file.path.stat().st_size for file in files))
            watched = [replace(file, on_read=partial(progress.advance, task)) for file in files]
            result = import_files(watched, name=name, options=read_options)
        for sentence in result.skipped[:_SKIPS_SHOWN]:
            self.note(f"Skipped {sentence}")
        if others := result.skipped[_SKIPS_SHOWN:]:
            self.note(f"Skipped {counted(len(others), 'more file')}; --json lists them.")
        for one in result.runs:
            for sentence in one.run.notices:
                self.note(f"{one.run.name}: {sentence}")
        runs = [
            {
                "name": one.run.name,
                "trajectories": one.run.size,
                "created": one.created,
                "added": {"trajectories": one.trajectories, "verdicts": one.verdicts, "labels": one.labels},
                "notices": one.run.notices,
            }
            for one in result.runs
        ]
        self.answer({"runs": runs, "skipped": result.skipped}, *map(str, result.runs))
