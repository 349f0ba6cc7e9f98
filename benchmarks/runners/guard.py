"""Leads a harness's process group, and ends all of it once the worker is gone.

Its standard input is a pipe from the worker, which the kernel closes however the worker ends.
"""

import os
import signal
import subprocess
import sys
import threading


def _end_group_with_worker() -> None:
    os.read(0, 1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=_end_group_with_worker, daemon=True).start()
    try:
        status = subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL)
    except OSError as error:
        sys.exit(f"{sys.argv[1]} could not be started: {error.strerror}")
    sys.exit(status if status >= 0 else 128 - status)
