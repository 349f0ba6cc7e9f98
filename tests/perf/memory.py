"""Proportional set size (PSS) from Linux's /proc: a shared page counts once. Postgres is left out."""

import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace


def pss(pid):
    """Bytes held by a process and its descendants."""
    process, total = Path(f"/proc/{pid}"), 0
    with suppress(FileNotFoundError, ProcessLookupError):  # it may end while being read
        if (process / "comm").read_text().strip() == "postgres":
            return 0
        lines = (process / "smaps_rollup").read_text().splitlines()
        total += 1024 * sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
        for children in process.glob("task/*/children"):
            total += sum(map(pss, children.read_text().split()))
    return total


@contextmanager
def peak_of(pid):
    """Samples every 50 ms, or less often where that would take over a twentieth of a core."""
    peak, ended = SimpleNamespace(bytes=0), threading.Event()

    def sample():
        pause = 0.0
        while not ended.wait(pause):
            began = time.thread_time()
            peak.bytes = max(peak.bytes, pss(pid))
            pause = max(0.05, 20 * (time.thread_time() - began))

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield peak
    finally:
        ended.set()
        sampler.join()
