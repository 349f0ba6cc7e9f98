"""One reading for each model folder."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from benchmarks.formats.bfcl.attempts import DATASET_GAPS, OTHER_RELEASE, REWORDED, attempt_of
from benchmarks.formats.bfcl.categories import BENCHMARK
from benchmarks.formats.bfcl.conversation import crashed
from benchmarks.formats.bfcl.dataset import Dataset
from benchmarks.formats.bfcl.files import BfclFile, model_of, other_model
from benchmarks.formats.bfcl.scores import EVALUATOR, Score, mismatch, read_score, verdict_of
from benchmarks.formats.bfcl.shapes import Result
from benchmarks.formats.identity import numbered
from benchmarks.formats.json_lines import json_lines
from benchmarks.formats.names import run_name
from benchmarks.formats.reading import Attempt, Reading

_NOTICES = {
    "gaps": "Trajectories without questions, tools or expected answers: {}. Import BFCL's data folder to add them.",
    OTHER_RELEASE: "Trajectories completed from another release's dataset, where tools and answers may differ: {}.",
    REWORDED: "Trajectories whose questions the dataset words differently, so its answers were not used: {}.",
}


@dataclass
class Part:
    results: BfclFile
    scores: list[BfclFile] = field(default_factory=list)
    """The files that may be its score, likeliest first."""


@dataclass
class BfclReading(Reading):
    """Until its attempts are read, files can be added to `dataset`."""

    dataset: list[BfclFile] = field(default_factory=list)


def reading_of(parts: list[Part], dataset: list[BfclFile]) -> BfclReading:
    reading = BfclReading(BENCHMARK, [part.results.source for part in parts], dataset=list(dataset))
    reading.model = model_of(parts[0].results.place)
    reading.evaluators = [EVALUATOR]
    if releases := {part.results.release for part in parts} - {""}:
        reading.provenance["BFCL release"] = ", ".join(sorted(releases))
    reading.attempts = numbered(_attempts(parts, reading), reading)
    return reading


def choose_score(part: Part) -> tuple[BfclFile, Score] | str:
    """The first of its score files that matches, or a sentence on why there is none."""
    causes = []
    for file in part.scores:
        score = read_score(file)
        cause = mismatch(score, part.results)
        if not cause and not score.failures and other_model(file.place, part.results.place):
            cause = "it is in another model's folder and lists no failure to compare"
        if not cause:
            return file, score
        causes.append(f"{file.source.name} does not match its results, so its verdicts were left out: {cause}.")
    return causes[0] if causes else ""


def _attempts(parts: list[Part], reading: BfclReading) -> Iterator[Attempt]:
    dataset = Dataset(reading.dataset, reading.files)
    counts: Counter[str] = Counter()
    seen: set[bytes] = set()
    unscored = set()
    for part in parts:
        chosen = choose_score(part)
        score = None if isinstance(chosen, str) else chosen[1]
        reading.files += [file.source for file in part.scores] if isinstance(chosen, str) else [chosen[0].source]
        reading.model = (score and score.model) or reading.model
        before = len(seen)
        for line in json_lines(part.results.source, Result):
            failure = score.failures.get(line.id) if score else None
            attempt = attempt_of(line, dataset.row(line.id, part.results.release), failure)
            if attempt.identity in seen:  # a run's originals may hold a file both before and after it grew
                continue
            seen.add(attempt.identity)
            if score:
                attempt.verdicts.append(verdict_of(failure, crashed(line)))
            lacks = attempt.trajectory.lacks
            counts.update(lacks if DATASET_GAPS.isdisjoint(lacks) else [*lacks, "gaps"])
            yield attempt
        if isinstance(chosen, str) and len(seen) > before:
            if chosen:
                reading.notices.append(chosen)
            else:
                unscored.add(part.results.subject)
    if unscored:
        reading.notices.append(f"No score file was found for {', '.join(sorted(unscored))}. Import it to add verdicts.")
    reading.notices += [notice.format(counts[key]) for key, notice in _NOTICES.items() if counts[key]]
    reading.name = run_name(f"{BENCHMARK}-{reading.model}", BENCHMARK)
