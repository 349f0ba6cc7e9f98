"""Sorts BFCL's files into runs, each result file with its score file."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePath

from benchmarks.formats.bfcl.categories import BENCHMARK
from benchmarks.formats.bfcl.files import BfclFile, closeness, role_of, run_folder
from benchmarks.formats.bfcl.nearby import partner_of
from benchmarks.formats.bfcl.runs import Part, reading_of
from benchmarks.formats.bfcl.scores import mismatch, read_score
from benchmarks.formats.format import Claim, Format
from benchmarks.formats.reading import Reading, Recognised


@dataclass
class Additions(Reading):
    """Files that came without their results. They hold no attempts, but may complete a stored run."""

    scores: list[BfclFile] = field(default_factory=list)
    dataset: list[BfclFile] = field(default_factory=list)


def dataset_among(files: list[BfclFile]) -> list[BfclFile]:
    return [file for file in files if file.kind not in ("result", "score")]


def owners(score: BfclFile, parts: list[Part]) -> list[Part]:
    """The nearest results of its category; among equally near ones, those that its content matches."""
    candidates = [part for part in parts if part.results.subject == score.subject]
    nearest = max((closeness(score.place, part.results.place) for part in candidates), default=None)
    candidates = [part for part in candidates if closeness(score.place, part.results.place) == nearest]
    if len(candidates) < 2:
        return candidates
    content = read_score(score)
    return [part for part in candidates if not mismatch(content, part.results)]


def _readings(claims: list[Claim], found: Recognised) -> list[Reading]:
    files = [BfclFile.claimed(claim) for claim in claims]
    parts = []
    for file in files:
        if file.kind == "result" and file.subject.endswith("_prereq"):
            found.skip(file.source, "holds the set-up of a memory test, which BFCL does not score.")
        elif file.kind == "result":
            parts.append(Part(file))
    alone = Additions(BENCHMARK, [], dataset=[] if parts else dataset_among(files))
    for score in (file for file in files if file.kind == "score"):
        if len(matching := owners(score, parts)) == 1:
            matching[0].scores.append(score)
        elif matching:
            found.skip(score.source, "fits several result files equally well; import it with its own alone.")
        else:
            alone.scores.append(score)
    folders: dict[PurePath, list[Part]] = defaultdict(list)
    for part in parts:
        part.scores.sort(key=lambda score: closeness(score.place, part.results.place), reverse=True)
        folders[run_folder(part.results.place)].append(part)
    readings: list[Reading] = [reading_of(together, dataset_among(files)) for together in folders.values()]
    return [*readings, alone] if alone.scores or alone.dataset else readings


FORMAT = Format("BFCL", role_of, _readings, partner_of)
