"""Replays calls on a benchmark's own simulators, where the operator has configured an install of it."""

import json
import os
import selectors
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harnesslab.config import Harness, load_config

_SCRIPTS = {"bfcl": "bfcl_replay.py", "tau2": "tau2_replay.py"}
_FIRST_REPLY_SECONDS, _REPLY_SECONDS = 120, 20
_MAX_REPLY = 64 << 20
_MAX_FAULTS_IN_A_ROW = 3


class Replay:
    """One request a line, one reply a line. The process starts on the first request, and again after a fault."""

    def __init__(self, harness: Harness, script: Path) -> None:
        self._harness, self._script = harness, script
        self._process: subprocess.Popen[bytes] | None = None
        self._faults = 0
        self.fault = ""
        """Why the last request that failed did so."""

    def __call__(self, request: dict[str, Any]) -> dict[str, Any]:
        if self._faults < _MAX_FAULTS_IN_A_ROW:
            try:
                reply = self._ask(json.dumps(request).encode() + b"\n")
            except (OSError, EOFError, ValueError) as error:
                self.close()
                self._faults += 1
                self.fault = f"The replay failed: {error}."
            else:
                self._faults = 0
                return reply
        return {"error": self.fault}

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.communicate()

    def _ask(self, line: bytes) -> dict[str, Any]:
        deadline = time.monotonic() + (_REPLY_SECONDS if self._process else _FIRST_REPLY_SECONDS)
        self._process = process = self._process or self._start()
        assert process.stdin and process.stdout
        process.stdin.write(line)
        process.stdin.flush()
        reply = bytearray()
        with selectors.DefaultSelector() as selector:
            selector.register(process.stdout, selectors.EVENT_READ)
            while not reply.endswith(b"\n"):
                if not selector.select(deadline - time.monotonic()) or len(reply) > _MAX_REPLY:
                    raise TimeoutError("its simulator took too long or said too much")
                if not (chunk := os.read(process.stdout.fileno(), 1 << 20)):
                    raise EOFError("its process ended, so check the harness's entry in the configuration")
                reply += chunk
        return json.loads(reply)

    def _start(self) -> subprocess.Popen[bytes]:
        environment = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
        return subprocess.Popen(
            [self._harness.python, "-I", self._script],
            cwd=self._harness.path or None,
            env=environment | {"LITELLM_LOCAL_MODEL_COST_MAP": "True"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )


def can_replay(benchmark: str) -> bool:
    return benchmark in _SCRIPTS and benchmark in load_config().harnesses


@contextmanager
def replayer_for(benchmark: str) -> Iterator[Replay | None]:
    if not can_replay(benchmark):
        yield None
        return
    replay = Replay(load_config().harnesses[benchmark], Path(__file__).parent / "simulators" / _SCRIPTS[benchmark])
    try:
        yield replay
    finally:
        replay.close()
