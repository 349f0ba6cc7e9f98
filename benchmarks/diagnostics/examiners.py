"""Which rules examine which benchmark."""

from benchmarks.diagnostics import bfcl, judged, tau, veritas
from benchmarks.diagnostics.conduct import conduct_of
from benchmarks.diagnostics.examination import Conduct, Examination, Replayer, Subject
from benchmarks.trajectory import Trajectory, Verdict

_EXAMINERS = {"bfcl": bfcl, "tau2": tau, "tau-bench": tau, "veritas": veritas}


def examine(record: Trajectory, verdicts: list[Verdict], replay: Replayer | None = None) -> tuple[Conduct, Examination]:
    conduct = conduct_of(record)
    examination = _EXAMINERS.get(record.benchmark, judged).examine(Subject(record, verdicts, conduct.findings, replay))
    conduct.changes, examination.changes = conduct.changes or examination.changes, []
    return conduct, examination
