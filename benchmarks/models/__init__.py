from benchmarks.models.evaluations import Evaluation, Sighting, Verdict
from benchmarks.models.findings import Checkup, Conduct, Examination, Finding
from benchmarks.models.judging import JudgeCalls, JudgeSetup
from benchmarks.models.runs import Artifact, Entry, Run, RunFile, Trajectory
from benchmarks.models.search import SearchBacklog, SearchBlock, SearchSegment

__all__ = [
    "Artifact",
    "Checkup",
    "Conduct",
    "Entry",
    "Evaluation",
    "Examination",
    "Finding",
    "JudgeCalls",
    "JudgeSetup",
    "Run",
    "RunFile",
    "SearchBacklog",
    "SearchBlock",
    "SearchSegment",
    "Sighting",
    "Trajectory",
    "Verdict",
]
