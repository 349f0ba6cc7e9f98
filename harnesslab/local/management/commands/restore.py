from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from harnesslab.commands import Command as Base
from harnesslab.custody.restore import restore


class Command(Base):
    help = "Rebuild an empty site from a backup. A damaged one is refused, and changes nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", type=Path, metavar="FILE", help="written by `backup`, or before an upgrade")

    def handle(self, *, file: Path, **options: Any) -> None:
        manifest = restore(file)
        if manifest.originals is None:
            self.note("This backup holds no originals: copy artifacts/ from the old site and run `harnesslab verify`.")
        self.answer(
            {"taken_at": manifest.created_at, "originals": len(manifest.originals or ())},
            f"Restored the site as it was at {manifest.created_at:%Y-%m-%d %H:%M} UTC. Everyone signs in again.",
        )
