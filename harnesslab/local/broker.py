"""The private broker. It saves nothing, because Postgres owns the work and a message only carries an id."""

import os
import socket
from pathlib import Path

from harnesslab.errors import Refusal
from harnesslab.local.home import Home, stored_text
from harnesslab.local.processes import last_line, wait_until
from harnesslab.local.supervisor import Supervisor


def start_broker(supervisor: Supervisor, home: Home, program: Path) -> None:
    home.link_short_path()
    log = home.logs / "broker.log"
    options = ["--port", "0", "--unixsocket", str(home.broker_socket), "--unixsocketperm", "600"]
    options += ["--save", "", "--appendonly", "no", "--dir", str(home.run), "--logfile", str(log)]
    child = supervisor.start("broker", lambda: os.execv(program, [str(program), *options]))
    wait_until(lambda: child.reap() or _answers(home), 30)
    if not _answers(home):
        raise Refusal(f"The broker did not start ({last_line(stored_text(log))}); see {log}.")


def _answers(home: Home) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(home.broker_socket)) == 0
