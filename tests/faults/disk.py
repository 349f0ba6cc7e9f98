"""A disk that can be filled without touching the machine's."""

import os
import resource
import subprocess
import sys
from contextlib import contextmanager, suppress
from functools import partial

_MEGABYTES = 256
_LARGEST_FILE = 1 << 20


@contextmanager
def small_disk(folder):
    """Mounts a tmpfs on the folder, where this account may."""
    if sys.platform == "linux" and os.geteuid() == 0:
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={_MEGABYTES}m", "tmpfs", folder], capture_output=True)
    try:
        yield
    finally:
        if folder.is_mount():
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def full_disk(site):
    """Yields what a command must be started with. Without a tmpfs, it and the web server get a limit on file size."""
    if site.home.path.is_mount():
        ballast = site.home.path / "ballast"
        try:
            with ballast.open("wb", buffering=0) as file, suppress(OSError):
                for _ in range(_MEGABYTES):
                    file.write(bytes(1 << 20))
            yield {}
        finally:
            ballast.unlink()
        return
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    limit = (_LARGEST_FILE, usual[1])
    web = subprocess.check_output(["ps", "-o", "pid=", "--ppid", str(site.running()["web"])]).split()
    try:
        for pid in web:
            resource.prlimit(int(pid), resource.RLIMIT_FSIZE, limit)
        yield {"preexec_fn": partial(resource.setrlimit, resource.RLIMIT_FSIZE, limit)}
    finally:
        for pid in web:
            resource.prlimit(int(pid), resource.RLIMIT_FSIZE, usual)
