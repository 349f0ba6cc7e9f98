from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from harnesslab.commands import Command as Base
from harnesslab.custody.backup import back_up


class Command(Base):
    help = "Write the database and the originals to one file, while the site runs. `restore` reads it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", type=Path, metavar="FILE", help="replaced only once the new backup is whole")
        parser.add_argument("--database-only", action="store_true", help="leave out the originals")

    def handle(self, *, file: Path, database_only: bool, **options: Any) -> None:
        originals = len(back_up(file, database_only=database_only).originals or ())
        size = file.stat().st_size
        self.answer(
            {"file": str(file), "bytes": size, "originals": originals},
            f"Wrote {file}, {size:,} bytes: the database and {originals:,} of its originals.",
            "Keep it private: it holds password and token hashes, every label, and any keys inside imported files.",
        )
