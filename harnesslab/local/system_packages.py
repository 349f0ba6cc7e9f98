"""Run by `make run` and `make test`: installs a missing server with the apt or brew command that `serve` would name."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable

from harnesslab.errors import Refusal
from harnesslab.local.home import Home
from harnesslab.local.programs import MissingProgram, broker_program, postgres_folder


def main(*, even_if_external: bool) -> None:
    home = Home.from_environment()
    home.prepare()
    for variable, find in (("DATABASE_URL", postgres_folder), ("REDIS_URL", broker_program)):
        if even_if_external or not os.environ.get(variable):
            _provide(find, home)


def _provide(find: Callable[[Home], object], home: Home) -> None:
    try:
        find(home)
    except MissingProgram as missing:
        command = missing.command
        if not command or not shutil.which(command[0]):
            raise
        print(f"Running {shlex.join(command)}", file=sys.stderr)
        if "apt-get" in command:
            subprocess.run([*command[: command.index("install")], "update"])
        subprocess.run(command)
        find(home)


if __name__ == "__main__":
    try:
        main(even_if_external="--all" in sys.argv)
    except Refusal as refusal:
        sys.exit(str(refusal))
