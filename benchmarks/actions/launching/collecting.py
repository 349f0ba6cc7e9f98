"""The files of one repeat's units, read as the ordinary importer reads them and joined into one reading."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.actions.launching import batches
from benchmarks.formats.identity import identity
from benchmarks.formats.reading import Attempt, Evaluator, Reading, SourceFile
from benchmarks.trajectory import Evidence, Trajectory, Verdict
from harnesslab.jobs.models import Unit

_NOTHING = "The harness wrote nothing for this case."


class Collected:
    def __init__(self, units: list[Unit], folder: Path, salt: str) -> None:
        """`salt` goes into each identity: an agent that repeats itself exactly has still made another attempt."""
        self._salt = salt
        self._parts: list[tuple[Unit, list[Reading]]] = []
        self._sample = Trajectory("", "")
        self.missing: list[tuple[int, str, str]] = []
        """The trial, case and cause of each attempt that the harness did not deliver."""
        self.commands = list(dict.fromkeys(line for unit in units for line in batches.output_of(unit).commands))
        self.reading = Reading("", [], self._attempts())
        log = folder / f"{units[0].pk}.log"
        with log.open("wb") as joined:
            for unit in units:
                joined.write(f"==> {unit.key}\n{unit.error}\n".encode())
                files = []
                if unit.state == Unit.State.DONE:
                    own = folder / str(unit.pk)
                    batches.fetch(unit, own)
                    files = batches.files_in(own, f"{unit.key}/")
                    with (own / batches.LOG).open("rb") as lines:
                        shutil.copyfileobj(lines, joined)
                self._parts.append((unit, batches.readings_of(files) if files else []))
                self.reading.files += files
        self.reading.files.append(SourceFile(log, batches.LOG))

    @property
    def official(self) -> Evaluator:
        """Known once the attempts have been read."""
        return max(self.reading.evaluators, key=lambda evaluator: evaluator.official)

    def with_errors(self, attempts: Iterator[Attempt]) -> Iterator[Attempt]:
        """Adds an error for each missing attempt, so that the run counts it and a retry finds it."""
        yield from attempts
        for trial, case, cause in self.missing:
            record = Trajectory(self._sample.benchmark, case, self._sample.suite, trial=trial, lacks=[_NOTHING])
            record.ending = "harness_error"
            verdict = Verdict(self.official.name, "error", problem="harness_error", evidence=Evidence(cause))
            yield Attempt(identity([self._salt, "missing", str(trial), case]), record, [verdict])

    def _attempts(self) -> Iterator[Attempt]:
        for unit, readings in self._parts:
            batch, seen = batches.batch_of(unit), set()
            for attempt in batches.attempts_in(readings, batch):
                attempt.identity = identity([self._salt, unit.key, attempt.identity.hex()])
                attempt.trajectory.trial = batch.trial
                self._sample = attempt.trajectory
                seen.add(attempt.trajectory.case)
                yield attempt
            self.missing += [(batch.trial, case, unit.error or _NOTHING) for case in batch.cases if case not in seen]
            for reading in readings:
                self._absorb(reading)

    def _absorb(self, part: Reading) -> None:
        whole = self.reading
        whole.format = whole.format or part.format
        whole.evaluators = list(dict.fromkeys([*whole.evaluators, *part.evaluators]))
        whole.notices = list(dict.fromkeys([*whole.notices, *part.notices]))
        whole.files += [file for file in part.files if file not in whole.files]
        for label, value in part.provenance.items():
            if whole.provenance.setdefault(label, value) != value:
                whole.provenance[label] = "differs between batches; see the originals"
