"""Keeps a set of child processes running, and ends them in order."""

import gc
import logging
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from django.db import connections

from harnesslab.local.processes import PidFile, end_with_parent, send, wait_until

logger = logging.getLogger(__name__)

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_GRACE = 8  # seconds to finish a request or task; Docker allows 10
_LONGEST_PAUSE = 30  # seconds between restarts of a child that keeps dying


@dataclass
class Child:
    name: str
    run: Callable[[], object]
    pid: int | None = None
    started: float = 0
    pause: float = 0

    def reap(self) -> bool:
        """Says whether the child is gone, and if so ends whatever it left behind."""
        if self.pid and os.waitpid(self.pid, os.WNOHANG)[0]:
            send(-self.pid, signal.SIGKILL)
            self.pid = None
        return self.pid is None


class Supervisor:
    """Children are forks of this process: Django is loaded once, and they share its memory."""

    def __init__(self, pid_folder: Path | None = None) -> None:
        """With a folder, which must be this supervisor's alone, orphans of a killed predecessor can be found."""
        self._pid_folder = pid_folder
        self._children: list[Child] = []
        self.stopping = False

    def end_orphans(self) -> None:
        for file in self._pid_folder.glob("child-*.pid") if self._pid_folder else ():
            _kill_group(PidFile(file))

    @contextmanager
    def running(self) -> Iterator[None]:
        for number in _STOP_SIGNALS:
            if (number, signal.getsignal(number)) != (signal.SIGHUP, signal.SIG_IGN):  # nohup
                signal.signal(number, lambda *_: setattr(self, "stopping", True))
        try:
            yield
        finally:
            self._stop_children()

    def start(self, name: str, run: Callable[[], object]) -> Child:
        self._children.append(child := Child(name, run))
        self._fork(child)
        return child

    def watch(self, each_round: Callable[[], object] = lambda: None) -> None:
        """Restarts children that die, until a signal asks for a stop."""
        while not self.stopping:
            each_round()
            for child in self._children:
                self._restart_if_gone(child)
            time.sleep(0.2)

    def _restart_if_gone(self, child: Child) -> None:
        age = time.monotonic() - child.started
        if child.reap() and age >= child.pause and not self.stopping:
            logger.warning("The %s process stopped; starting it again.", child.name)
            child.pause = 0 if age > 2 * _LONGEST_PAUSE else min(max(1, 2 * child.pause), _LONGEST_PAUSE)
            self._fork(child)

    def _stop_children(self) -> None:
        # The broker goes last, or the workers would wait for it to come back.
        for last in (False, True):
            _terminate([child for child in self._children if (child.name == "broker") == last])

    def _fork(self, child: Child) -> None:
        connections.close_all()
        sys.stdout.flush()
        gc.freeze()  # or collections in each child would copy the shared memory
        # Until the child has dropped this process's handlers, it would swallow a request to stop.
        signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
        child.pid, child.started = os.fork(), time.monotonic()
        if child.pid == 0:
            self._become(child)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)

    def _become(self, child: Child) -> NoReturn:
        """Never unwinds into the parent's frames, which would stop the parent's servers."""
        status: object = 1
        try:
            os.setsid()  # Ctrl-C reaches the supervisor alone
            end_with_parent(signal.SIGTERM)
            for number in _STOP_SIGNALS:
                signal.signal(number, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
            if self._pid_folder:
                PidFile(self._pid_folder / f"child-{child.name}.pid").claim()
            child.run()
            status = 0
        except SystemExit as stop:
            status = stop.code or 0
        except BaseException:
            logger.exception("The %s process failed.", child.name)
        finally:
            os._exit(status if isinstance(status, int) else 1)


def _terminate(children: list[Child]) -> None:
    for number, group in ((signal.SIGTERM, False), (signal.SIGKILL, True)):
        for child in children:
            if child.pid:
                send(-child.pid if group else child.pid, number)
        wait_until(lambda: all(child.reap() for child in children), _GRACE)


def _kill_group(orphan: PidFile) -> None:
    orphan.send(signal.SIGKILL, group=True)
    wait_until(lambda: not orphan.alive, _GRACE)
