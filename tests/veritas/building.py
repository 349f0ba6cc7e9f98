import shutil
from pathlib import Path

from benchmarks.veritas.attempt import Attempt
from benchmarks.veritas.loading import SUITE, load_task

TOOLKITS = Path(__file__).parent / "suite"


def attempt_at(name, **options):
    return Attempt(load_task(name, SUITE if name.startswith("banking/") else TOOLKITS), **options)


def edited_banking(folder, file, old, new):
    path = shutil.copytree(SUITE / "banking", folder / "banking") / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    return path
