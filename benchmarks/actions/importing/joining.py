"""Decides which run the staged trajectories belong to, and adds what that run does not have yet."""

from dataclasses import dataclass, replace
from itertools import count
from typing import Self

from benchmarks.actions.importing.naming import under_other_name
from benchmarks.actions.importing.staging import Staged
from benchmarks.actions.verdicts import VERDICT_COLUMNS, copy_official_to_entries, recount
from benchmarks.formats.reading import Evaluator, Reading, SourceFile
from benchmarks.models import Artifact, Evaluation, Run, RunFile
from benchmarks.signals import labels_found
from harnesslab import bulk
from harnesslab.accounts.models import User
from harnesslab.text import counted, storable


@dataclass(frozen=True)
class Imported:
    """What an import added to one run."""

    run: Run
    created: bool
    trajectories: int
    verdicts: int
    labels: int
    improved: int

    def after(self, earlier: Self | None) -> Self:
        if earlier is None:
            return self
        names = ("trajectories", "verdicts", "labels", "improved")
        sums = {name: getattr(self, name) + getattr(earlier, name) for name in names}
        return replace(self, created=earlier.created, **sums)

    def __str__(self) -> str:
        counts = [
            (self.trajectories, "trajectory", "trajectories"),
            (self.verdicts, "verdict", "verdicts"),
            (self.labels, "label", "labels"),
            (0 if self.created else self.improved, "fuller record", "fuller records"),
        ]
        added = [counted(number, one, many) for number, one, many in counts if number]
        if not added:
            return f"{self.run.name}: already imported, nothing new."
        return f"{self.run.name}: {'imported' if self.created else 'added'} {', '.join(added)}."


def join_run(reading: Reading, staged: Staged, files: list[tuple[SourceFile, Artifact]], user: User | None) -> Imported:
    existing = _run_extended() if staged.known else None
    run = existing or Run.objects.create(
        name=free_name(storable(reading.name[:180]) or staged.benchmark),
        benchmark=staged.benchmark,
        format=reading.format,
        created_by=user,
    )
    _add_provenance(run, reading)
    files_are_new = add_files(run, files)
    described = {storable(evaluator.name[:200]): evaluator for evaluator in reading.evaluators}
    official_before = run.official_id
    evaluators = [described.get(name, Evaluator(name, "mixed")) for name in staged.evaluators]
    new_verdicts = add_staged_verdicts(run, evaluators, may_repeat=files_are_new)

    new_entries = _add_entries(run)
    run.size += new_entries
    _update_notices(run, reading, staged.count, new_entries)
    if new_entries:
        distinct_cases = (
            'SELECT count(*) FROM (SELECT DISTINCT "case", suite FROM benchmarks_entry WHERE run_id = %s) c'
        )
        run.cases = bulk.query(distinct_cases, [run.pk])[0][0]
    run.save()
    refresh_scores(run, new_verdicts, official_before, entries_are_new=not existing)
    replies = labels_found.send(Run, run=run, user=user, labels=staged.labels) if staged.labels else []
    new_labels = sum(int(reply or 0) for _, reply in replies)
    return Imported(run, not existing, new_entries, sum(new_verdicts.values()), new_labels, staged.improved)


def add_staged_verdicts(run: Run, evaluators: list[Evaluator], *, may_repeat: bool) -> dict[Evaluation, int]:
    """Returns how many each evaluation gained. The caller saves the run, whose official evaluation may change."""
    new_verdicts = {}
    for evaluator in evaluators:
        name = storable(evaluator.name[:200])
        evaluation = under_other_name(run, name, evaluator.placeholder)
        evaluation = evaluation or _evaluation_extended(run, name, evaluator.kind, may_repeat)
        new_verdicts[evaluation] = _add_verdicts(evaluation, name)
        if run.official_id is None or (evaluator.official and run.official_stands_in):
            run.official, run.official_stands_in = evaluation, not evaluator.official
    return new_verdicts


def refresh_scores(
    run: Run, new_verdicts: dict[Evaluation, int], official_before: int | None, *, entries_are_new: bool = False
) -> None:
    for evaluation, added in new_verdicts.items():
        if added:
            recount(evaluation)
    if not entries_are_new and run.official and (run.official_id != official_before or new_verdicts.get(run.official)):
        copy_official_to_entries(run)


def _run_extended() -> Run | None:
    """The run that shares the most of these trajectories and has no other one in any of their places."""
    found = bulk.query(
        """SELECT run_id FROM (
               SELECT e.run_id, count(*) AS shared
               FROM staged_entry s JOIN benchmarks_entry e USING (trajectory_id) GROUP BY 1) candidate
           WHERE NOT EXISTS (
               SELECT FROM staged_entry s JOIN benchmarks_entry e USING ("case", trial, suite)
               WHERE e.run_id = candidate.run_id AND e.trajectory_id <> s.trajectory_id)
           ORDER BY shared DESC, run_id LIMIT 1"""
    )
    return Run.objects.get(pk=found[0][0]) if found else None


def free_name(wanted: str) -> str:
    taken = set(Run.objects.filter(name__startswith=wanted).values_list("name", flat=True))
    return wanted if wanted not in taken else next(f"{wanted}-{n}" for n in count(2) if f"{wanted}-{n}" not in taken)


def _add_provenance(run: Run, reading: Reading) -> None:
    run.model = run.model or storable(reading.model[:200])
    known = dict(run.provenance)
    run.provenance += [[storable(k), storable(v)] for k, v in reading.provenance.items() if storable(k) not in known]


def _update_notices(run: Run, reading: Reading, read: int, new: int) -> None:
    """Notices hold counts, so a checkpoint that outgrows the run replaces them and an outgrown one adds none."""
    if new or read == run.size:
        kept = [] if new and read == run.size else run.notices
        run.notices = list(dict.fromkeys([*kept, *map(storable, reading.notices)]))


def add_files(run: Run, files: list[tuple[SourceFile, Artifact]]) -> bool:
    known = set(run.files.values_list("artifact_id", flat=True))
    new = {kept.pk: storable(file.name) for file, kept in files if kept.pk not in known}
    RunFile.objects.bulk_create(RunFile(run=run, artifact_id=sha256, name=name) for sha256, name in new.items())
    return bool(new)


def _evaluation_extended(run: Run, name: str, kind: str, may_repeat: bool) -> Evaluation:
    """The evaluator's pass that these verdicts continue; a new repeat where they contradict every stored one."""
    passes = list(run.evaluations.filter(evaluator=name))
    for evaluation in passes:
        if not bulk.query(
            """SELECT FROM staged_verdict s JOIN benchmarks_verdict v USING (trajectory_id)
               WHERE s.evaluator = %s AND v.evaluation_id = %s AND v.digest <> s.digest LIMIT 1""",
            [name, evaluation.pk],
        ):
            return evaluation
    if passes and not may_repeat:
        return passes[0]
    return run.evaluations.create(evaluator=name, kind=kind, repeat=len(passes) + 1)


def _add_verdicts(evaluation: Evaluation, staged_as: str) -> int:
    columns = ", ".join(VERDICT_COLUMNS)
    return bulk.execute(
        f"""INSERT INTO benchmarks_verdict (evaluation_id, trajectory_id, {columns})
            SELECT %s, trajectory_id, {columns} FROM staged_verdict WHERE evaluator = %s ON CONFLICT DO NOTHING""",
        [evaluation.pk, staged_as],
    )


def _add_entries(run: Run) -> int:
    return bulk.execute(
        """INSERT INTO benchmarks_entry
               (run_id, trajectory_id, position, suite, "case", trial, category, tool_errors, outcome, problem)
           SELECT %(run)s, s.trajectory_id, %(size)s + row_number() OVER (ORDER BY s.position), s.suite, s."case",
                  s.trial, s.category, s.tool_errors, coalesce(v.outcome, ''), coalesce(v.problem, '')
           FROM staged_entry s
           LEFT JOIN benchmarks_verdict v ON v.trajectory_id = s.trajectory_id AND v.evaluation_id = %(official)s
           WHERE %(size)s = 0 OR NOT EXISTS (
               SELECT FROM benchmarks_entry e WHERE e.run_id = %(run)s AND e.trajectory_id = s.trajectory_id)""",
        {"run": run.pk, "size": run.size, "official": run.official_id},
    )
