import os
import socket
import subprocess

import psycopg

from harnesslab.local.postgres import NAME, PORT
from tests.perf.client import Client


def bare_environment(folder):
    return {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}


class PeerServer:
    """A peer's web server on a free loopback port, which `{socket}` in `options` stands for."""

    def __init__(self, program, options, folder, environment):
        self._log = folder / "server.log"
        with socket.create_server(("127.0.0.1", 0)) as listener, self._log.open("w") as output:
            self.process = subprocess.Popen(
                [program, *options.format(socket=f"fd://{listener.fileno()}").split()],
                cwd=folder,
                env=environment,
                pass_fds=[listener.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
            self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"

    def wait_for(self, path):
        try:
            Client(self.url).ask(path)  # waits in the socket's backlog until a worker is ready
        except (ConnectionError, AssertionError) as error:
            raise RuntimeError(f"The server did not start:\n{self._log.read_text()[-3000:]}") from error

    def stop(self):
        self.process.terminate()
        self.process.wait(60)


def query(home, sql, *parameters):
    """Rows from the running Postgres of a data folder."""
    with psycopg.connect(host=str(home.postgres_sockets), port=PORT, user=NAME, dbname=NAME) as connection:
        return connection.execute(sql, parameters).fetchall()


def table_bytes(home, names="%"):
    """With their indexes, and without the write-ahead log."""
    sql = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables WHERE relname LIKE %s"
    return int(query(home, sql, names)[0][0])
