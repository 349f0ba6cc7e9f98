"""Where one order is carried out: a folder of its own, and the only way to start a program or reach a model."""

import os
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from harnesslab.errors import Refusal
from harnesslab.jobs.kinds import Live
from harnesslab.local.processes import send

_GUARD = Path(__file__).with_name("guard.py")
_POLL_SECONDS = 0.1
_SHOWN_BYTES = 20_000
_SHOWN_LINE = 300


@dataclass(frozen=True)
class Model:
    """An OpenAI-compatible address on the job's relay, which sends every request to `name` whatever it asks for."""

    name: str
    base_url: str
    """Ends in /v1, and differs by role."""
    api_key: str
    """The relay's token: the same for every role, and worthless once the order has ended."""

    @property
    def environment(self) -> dict[str, str]:
        return {"OPENAI_BASE_URL": self.base_url, "OPENAI_API_KEY": self.api_key}


class Workspace:
    def __init__(
        self, folder: Path, live: Live, models: Mapping[str, Model] | None = None, seconds: float = 3600
    ) -> None:
        self.folder = folder
        """Scratch space, and a program's working and home folder. It is removed afterwards."""
        self.output = folder / "output"
        """What is left here is kept and imported."""
        self.live = live
        self.models = models or {}
        """By role name."""
        self.log = folder / "harness.log"
        self.commands: list[str] = []
        self._seconds, self._deadline = seconds, time.monotonic() + seconds
        self._last_line = "it gave no reason"
        for made in (self.output, folder / "tmp"):
            made.mkdir(parents=True, exist_ok=True)
        self.log.touch()

    def check(self) -> None:
        """Raises on a cancel and past the time limit. A runner that works in this process calls it between steps."""
        self.live.check()
        if time.monotonic() > self._deadline:
            raise Refusal(f"The harness was stopped at its time limit of {self._seconds:g} seconds.")

    def run(
        self,
        argv: Sequence[str | Path],
        env: Mapping[str, str] | None = None,
        *,
        cwd: str | Path | None = None,
        check: bool = True,
    ) -> int:
        """Runs a program to its end, with no shell. With `check`, an exit status other than 0 is a refusal."""
        self.check()
        words = [str(word) for word in argv]
        self.commands.append(shlex.join(words).replace(str(self.folder), "."))
        with self.log.open("ab", buffering=0) as log, self.log.open("rb") as tail:
            log.write(f"$ {self.commands[-1]}\n".encode())
            tail.seek(0, os.SEEK_END)
            with subprocess.Popen(
                [sys.executable, "-I", "-S", _GUARD, *words],
                cwd=cwd or self.folder,
                env=self._environment() | dict(env or {}),
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,
            ) as process:
                try:
                    while process.returncode is None:
                        self.check()
                        with suppress(subprocess.TimeoutExpired):
                            process.wait(_POLL_SECONDS)
                        self._pass_on(tail)
                finally:
                    send(-process.pid, signal.SIGKILL)
        if check and process.returncode:
            raise Refusal(f"The harness ended with status {process.returncode}: {self._last_line.rstrip('.')}.")
        return process.returncode

    def _environment(self) -> dict[str, str]:
        return {
            "PATH": os.environ.get("PATH", os.defpath),
            "HOME": str(self.folder),
            "TMPDIR": str(self.folder / "tmp"),
            "LANG": "C.UTF-8",
            "NO_COLOR": "1",
            "PYTHONUNBUFFERED": "1",
        }

    def _pass_on(self, tail: BinaryIO) -> None:
        """The job shows only its last lines, so a flood is skipped here; the file keeps all of it."""
        tail.seek(max(tail.tell(), self.log.stat().st_size - _SHOWN_BYTES))
        for line in tail.read(_SHOWN_BYTES).decode(errors="replace").splitlines():
            if line.strip():
                self._last_line = line.strip()[:_SHOWN_LINE]
                self.live.log(self._last_line)
