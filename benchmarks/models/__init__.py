from benchmarks.models.evaluations import Evaluation, Sighting, Verdict
from benchmarks.models.runs import Artifact, Entry, Run, RunFile, Trajectory

__all__ = ["Artifact", "Entry", "Evaluation", "Run", "RunFile", "Sighting", "Trajectory", "Verdict"]
