"""File locks say who is alive: the kernel drops them however a process ends, and a reused pid cannot fake one."""

import ctypes
import fcntl
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from harnesslab.local.home import stored_text

_PR_SET_PDEATHSIG = 1
_held: set[int] = set()


def _drop_inherited_locks() -> None:
    while _held:
        os.close(_held.pop())


os.register_at_fork(after_in_child=_drop_inherited_locks)


@contextmanager
def lock(file: Path, *, shared: bool = False, wait: bool = True) -> Iterator[bool]:
    """Holds a lock that children do not inherit. Yields whether it was got, which without `wait` it may not be."""
    descriptor = os.open(file, os.O_RDWR | os.O_CREAT, 0o600)
    _held.add(descriptor)
    try:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
            got = True
        except BlockingIOError:
            got = False
        yield got
    finally:
        if descriptor in _held:
            _held.remove(descriptor)
            os.close(descriptor)


class PidFile:
    """A server's pid, in a file that stays locked while the server or any fork of it lives."""

    def __init__(self, file: Path) -> None:
        self.file = file

    @property
    def alive(self) -> bool:
        with lock(self.file, shared=True, wait=False) as free:
            return not free

    @property
    def pid(self) -> int | None:
        text = stored_text(self.file)
        return int(text) if text else None

    def claim(self) -> None:
        """Called by the new process itself, before it becomes the server."""
        descriptor = os.open(self.file, os.O_RDWR | os.O_CREAT, 0o600)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        os.set_inheritable(descriptor, True)
        os.ftruncate(descriptor, 0)
        os.write(descriptor, str(os.getpid()).encode())

    def send(self, number: int, *, group: bool = False) -> None:
        if self.alive and (pid := self.pid):
            send(-pid if group else pid, number)


def send(pid: int, number: int) -> None:
    # macOS answers "not permitted" for a group that holds only exited processes.
    with suppress(ProcessLookupError, PermissionError):
        os.kill(pid, number)


def end_with_parent(number: int) -> None:
    """Linux only; elsewhere an orphan lives until the next start finds it by its pid file."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(number))


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True


def last_line(output: str) -> str:
    """The line of a program's output that is likeliest to say why it failed."""
    lines = [line.strip() for line in output.splitlines() if line.strip()][-10:] or ["it gave no reason"]
    causes = [line for line in lines if any(word in line for word in ("FATAL", "PANIC", "error"))]
    return (causes or lines)[-1].rstrip(".")
