from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from benchmarks.cargo_site.golden_sets import import_golden
from benchmarks.formats.finding import named_file
from harnesslab.commands import Command
from harnesslab.text import counted

HELP = "Store a file as a golden set on the site, or as its next version."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--name", default="", help="default: the file's name")


def run(command: Command, *, file: Path, name: str, **_: Any) -> None:
    saved = import_golden(None, name, named_file(file))
    data = {"name": saved.name, "version": saved.number, "items": saved.size}
    command.answer(data, f"{saved} holds {counted(saved.size, 'item')}.")
