"""What an app writes to get a new kind of job: a subclass of `Kind`, imported by its `tasks` module."""

import threading
from dataclasses import dataclass, field
from typing import Any, ClassVar

from django.utils.module_loading import autodiscover_modules

from harnesslab.celery import LONG
from harnesslab.jobs.models import Job, Unit

_KINDS: dict[str, type["Kind"]] = {}


class Stopped(Exception):
    """The job was cancelled or the lease was lost. The unit goes back, and the attempt does not count."""


class TryAgain(Exception):
    """A passing fault. The unit waits, for `seconds` if given, and is an error once its attempts run out."""

    def __init__(self, sentence: str, seconds: float | None = None) -> None:
        super().__init__(sentence)
        self.seconds = seconds


@dataclass
class Conclusion:
    message: str
    url: str = ""
    """Where to see what the job made."""
    notes: list[str] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)


class Live:
    """A running unit's line to its job. Safe on any thread; what it is told is stored within a second."""

    def __init__(self) -> None:
        self.stop = threading.Event()
        """Set on cancelling. Long work waits on it or calls `check`."""
        self.fraction = 0.0
        """How far this unit has come, from 0 to 1."""
        self._lock = threading.Lock()
        self._lines: list[str] = []
        self._calls = self._tokens = 0

    def check(self) -> None:
        if self.stop.is_set():
            raise Stopped

    def log(self, line: str) -> None:
        with self._lock:
            self._lines.append(line)

    def spend(self, calls: int = 0, tokens: int = 0) -> None:
        with self._lock:
            self._calls += calls
            self._tokens += tokens

    def drain(self) -> tuple[list[str], int, int]:
        with self._lock:
            told = self._lines, self._calls, self._tokens
            self._lines, self._calls, self._tokens = [], 0, 0
        return told


class Kind:
    """One instance serves one process's spell of work on one job.

    `work` and `conclude` run on threads, outside any transaction, and run again after a crash. Raising `Refusal` ends
    the unit as an error at once; any other exception is tried again up to `max_attempts`.
    """

    name: ClassVar[str]
    queue: ClassVar[str] = LONG
    max_attempts: ClassVar[int] = 3
    resumable: ClassVar[bool] = True
    housekeeping: ClassVar[bool] = False
    """Nobody asked for it, so the dashboard folds it away once it is done."""
    when_cancelled: ClassVar[str] = "What it had finished is kept."

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            _KINDS[cls.name] = cls

    def __init__(self, job: Job) -> None:
        self.job = job

    def work(self, unit: Unit, live: Live) -> Any:
        raise NotImplementedError

    def keep(self, unit: Unit, output: Any) -> Any:
        """Stores what `work` returned, in the transaction that ends the unit. Returns the unit's JSON result."""
        return output

    def conclude(self, live: Live) -> Conclusion:
        """Runs after every unit has ended, those in error too. A job without units does all its work here."""
        raise NotImplementedError

    def close(self) -> None:
        """Releases what the instance holds."""

    def clean_up(self) -> None:
        """Runs once the job has ended, however it ended, in any process and perhaps more than once."""


def housekeeping_kinds() -> list[str]:
    autodiscover_modules("tasks")
    return [name for name, kind in _KINDS.items() if kind.housekeeping]


def kind_named(name: str) -> type[Kind]:
    if name not in _KINDS:
        autodiscover_modules("tasks")
    return _KINDS[name]
