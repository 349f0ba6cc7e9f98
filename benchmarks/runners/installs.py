"""Questions about an installed harness that need none of its code to run."""

import hashlib
import subprocess
from pathlib import Path

from benchmarks.runners.runner import Version
from harnesslab.config import Harness

_ABSENT = "import importlib.util as u, sys; print(*(name for name in sys.argv[1:] if not u.find_spec(name)))"


def output_of(*argv: str) -> str | None:
    try:
        return subprocess.run(argv, capture_output=True, text=True, timeout=30, check=True).stdout.strip()
    except (OSError, subprocess.SubprocessError):
        return None


def lacks_python(harness: Harness, *modules: str) -> list[str]:
    absent = output_of(harness.python, "-I", "-c", _ABSENT, *modules)
    if absent is None:
        return [f"{harness.python} cannot be run as a Python interpreter."]
    return [f"{harness.python} cannot import {', '.join(absent.split())}."] if absent else []


def checkout_version(root: Path, *sources: str) -> Version:
    """Its commit, and which files that match the `sources` patterns differ from it. Without git, their hash."""
    paths = sorted({path for pattern in sources for path in root.glob(pattern)})
    present = {path.relative_to(root).as_posix(): git_hash(path.read_bytes()) for path in paths}
    git = "git", f"--git-dir={root / '.git'}"
    commit = output_of(*git, "rev-parse", "--short=12", "HEAD")
    if commit is None:
        return Version(f"sources {git_hash(repr(present).encode())[:12]}")
    entries = (line.partition("\t") for line in (output_of(*git, "ls-tree", "-rz", "HEAD") or "").split("\0") if line)
    committed = {name: facts.split()[2] for facts, _, name in entries}
    return Version(commit, tuple(f"{name} {own[:12]}" for name, own in present.items() if committed.get(name) != own))


def git_hash(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()
