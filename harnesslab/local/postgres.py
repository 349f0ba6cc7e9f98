"""The private Postgres, shared by every command on one data folder. The last to finish with it stops it."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
from psycopg import pq

from harnesslab.errors import Refusal
from harnesslab.local.home import Home, stored_text
from harnesslab.local.processes import PidFile, end_with_parent, last_line, lock, wait_until
from harnesslab.local.programs import as_postgres_account, postgres_folder

NAME = "harnesslab"  # of both the role and the database
PORT = 5432  # only part of the socket's name
_PATIENCE = 300  # seconds; recovery after a crash can be slow
# The socket lies in the data folder, whose mode keeps other accounts out. JIT only slows queries as small as ours.
_SETTINGS = ("listen_addresses=", "unix_socket_directories=.", f"port={PORT}", "jit=off", "log_checkpoints=off")
_DISPOSABLE_SETTINGS = ("fsync=off", "synchronous_commit=off", "full_page_writes=off")


class Postgres:
    def __init__(self, home: Home, *, disposable: bool = False) -> None:
        """A disposable server is for tests: it is not durable, and ends with the process that started it."""
        self.home = home
        self.disposable = disposable
        self.data = home.postgres_data
        self.log = home.logs / "postgres.log"
        self.server = PidFile(home.run / "postgres.pid")
        self._turn = home.run / "postgres-turn.lock"  # held to start or stop the server
        self._users = home.run / "postgres-users.lock"  # shared by all who need it
        self._address = f"host={home.postgres_sockets} port={PORT} user={NAME} dbname=postgres"
        self._launched: subprocess.Popen[bytes] | None = None

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with ExitStack() as use:
            try:
                with lock(self._turn):
                    use.enter_context(lock(self._users, shared=True))
                    self._start()
                    self._create_database()
                yield
            finally:
                with lock(self._turn):
                    use.close()
                    with lock(self._users, wait=False) as last_user:
                        if last_user:
                            self._stop()

    def revive(self) -> bool:
        """Starts the server again if it has died, and says whether it had."""
        if self.server.alive:
            return False
        with lock(self._turn):
            self._start()
        return True

    def _start(self) -> None:
        self.home.link_short_path()
        # A server that is already there may be recovering, or dying: wait to see which.
        wait_until(self._settled, _PATIENCE)
        if not self.server.alive:
            self._launch()
            wait_until(self._settled, _PATIENCE)
        if not self._accepts_connections():
            raise Refusal(f"PostgreSQL did not start ({last_line(stored_text(self.log))}); see {self.log}.")

    def _settled(self) -> bool:
        return not self.server.alive or self._accepts_connections()

    def _accepts_connections(self) -> bool:
        return pq.PGconn.ping(self._address.encode()) == pq.Ping.OK

    def _stop(self) -> None:
        self.server.send(signal.SIGINT)  # the "fast" shutdown
        wait_until(lambda: not self.server.alive, _PATIENCE)
        self._reap()
        if self.home.short_path != self.home.path and not self.server.alive:
            self.home.link_short_path()
            self.home.short_path.unlink()

    def _reap(self) -> None:
        if self._launched and not self.server.alive:
            self._launched.wait()

    def _launch(self) -> None:
        self._reap()
        programs = postgres_folder(self.home)
        if not self.data.exists():
            self._initialise(programs)
        # Postgres would take any process that now has its old pid, even a zombie, for a running server.
        for file in (self.data / "postmaster.pid", self.data / f".s.PGSQL.{PORT}.lock"):
            if stored_text(file).partition("\n")[0] == str(self.server.pid):
                file.unlink()
        settings = _SETTINGS + (_DISPOSABLE_SETTINGS if self.disposable else ())
        with _handed_over(self.data) as data, self.log.open("ab") as log:
            self._launched = subprocess.Popen(
                [programs / "postgres", "-D", data, *(f"--{setting}" for setting in settings)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/",
                env={"LC_ALL": "C"},
                close_fds=False,
                start_new_session=True,  # Ctrl-C in one terminal must not stop it under other commands
                preexec_fn=self._become_server,
            )

    def _become_server(self) -> None:
        self.server.claim()
        if account := as_postgres_account():
            os.setgroups([])
            os.setgid(account["group"])
            os.setuid(account["user"])
        if self.disposable:
            end_with_parent(signal.SIGQUIT)

    def _initialise(self, programs: Path) -> None:
        # Built aside, so that an interrupted start leaves no half-made database.
        draft = self.data.with_name("postgres-draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        ctype = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        options = [f"--username={NAME}", "--auth=trust", "--encoding=UTF8", "--locale=C", f"--lc-ctype={ctype}"]
        with _handed_over(draft) as data:
            done = subprocess.run(
                [programs / "initdb", "-D", data, *options, *(["--no-sync"] if self.disposable else [])],
                capture_output=True,
                text=True,
                cwd="/",
                env={"LC_ALL": "C"},
                close_fds=False,
                **as_postgres_account(),
            )
        if done.returncode:
            raise Refusal(f"PostgreSQL could not create its data in {self.home.path}: {last_line(done.stderr)}.")
        draft.rename(self.data)

    def _create_database(self) -> None:
        with psycopg.connect(self._address, autocommit=True) as connection:
            if not connection.execute("SELECT FROM pg_database WHERE datname = %s", [NAME]).rowcount:
                connection.execute(f"CREATE DATABASE {NAME}")


@contextmanager
def _handed_over(folder: Path) -> Iterator[str]:
    """A path by which Postgres's account reaches `folder`.

    Under root, the folders above may be closed to that account and are not ours to open up. On Linux the server
    inherits a descriptor of its own folder instead, which gives it that folder and no other.
    """
    account = as_postgres_account()
    if account and folder.stat().st_uid != account["user"]:
        for path in (*folder.rglob("*"), folder):
            os.lchown(path, account["user"], account["group"])
    if not account or sys.platform != "linux":
        yield str(folder)
        return
    descriptor = os.open(folder, os.O_RDONLY)
    os.set_inheritable(descriptor, True)
    try:
        yield f"/proc/self/fd/{descriptor}"
    finally:
        os.close(descriptor)
