"""Run by `make run` and `make test`: installs missing servers with the apt or brew command that `serve` would name."""

import os
import shlex
import shutil
import subprocess
import sys
from functools import partial

from harnesslab.errors import Refusal
from harnesslab.local.home import Home
from harnesslab.local.programs import MissingProgram, require_servers


def main(*, even_if_external: bool) -> None:
    home = Home.from_environment()
    home.prepare()
    require = partial(
        require_servers,
        home,
        database=even_if_external or not os.environ.get("DATABASE_URL"),
        broker=even_if_external or not os.environ.get("REDIS_URL"),
    )
    try:
        require()
    except MissingProgram as missing:
        command = missing.command
        if not command or not shutil.which(command[0]):
            raise
        print(f"Running {shlex.join(command)}", file=sys.stderr)
        if "apt-get" in command:
            subprocess.run([*command[: command.index("install")], "update"])
        subprocess.run(command)
        require()


if __name__ == "__main__":
    try:
        main(even_if_external="--all" in sys.argv)
    except Refusal as refusal:
        sys.exit(str(refusal))
