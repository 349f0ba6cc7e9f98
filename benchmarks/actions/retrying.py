"""Selective retry: some cases are generated again, and merged with the rest into a new run."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet
from msgspec.structs import replace

from benchmarks.actions.launching import notices_since, queue, suite_holding
from benchmarks.actions.launching.batches import batches_of
from benchmarks.actions.launching.collecting import Collected
from benchmarks.actions.launching.generating import Generating
from benchmarks.actions.launching.spec import Spec, checked, describe, launch_of, split_model
from benchmarks.actions.verdicts import VERDICT_COLUMNS, recount
from benchmarks.models import Checkup, Entry, Evaluation, Finding, Run, RunFile
from benchmarks.runners import runner_named
from harnesslab import bulk
from harnesslab.accounts.models import User
from harnesslab.errors import Refusal
from harnesslab.jobs.models import Job
from harnesslab.text import counted

CHOICES = {
    "errors": "Infrastructure errors",
    "failed": "Failed",
    "flagged": "Flagged by a finding about the evaluator",
    "picked": "Hand-picked",
}
# An outage that passed is retried too, or a retry could only raise the score.
_OUTAGES = ("infrastructure_scored_as_failure", "outage_scored_as_pass")


def chosen_entries(run: Run, which: str, cases: Sequence[str] = ()) -> QuerySet[Entry]:
    doubts = Finding.objects.filter(entry=OuterRef("pk"), evaluator=run.official.name if run.official else None)
    conditions = {
        "errors": Q(outcome="error") | Exists(doubts.filter(kind__in=_OUTAGES)),
        "failed": Q(outcome="fail"),
        "flagged": Q(Exists(doubts)),
        "picked": Q(case__in=cases),
    }
    return run.entries.filter(conditions[which]).order_by("position")


def settings_of(run: Run) -> Spec:
    """Where a retry starts from. An imported run names only its benchmark."""
    launch = launch_of(run)
    return replace(launch.spec, cases=[], name="") if launch else Spec(benchmark=run.benchmark)


def start_retry(actor: User | None, run: Run, which: str, spec: Spec) -> Job:
    """`spec.cases` are the hand-picked ones."""
    if run.official is None:
        raise Refusal(f"{run} has no verdicts to merge new ones with; import its scores first.")
    if spec.cases and which != "picked":
        raise Refusal("Case ids are for a hand-picked retry; choose that, or leave them out.")
    if which in ("errors", "flagged") and Checkup.objects.filter(run=run, job__state__in=Job.ACTIVE).exists():
        raise Refusal(f"{run} is still being examined, and its findings choose these cases; try again shortly.")
    runner = runner_named(spec.benchmark)
    spec = checked(replace(spec, repeats=1, judgings=1, judge_with=""), runner)
    entries = list(chosen_entries(run, which, spec.cases).values_list("suite", "trial", "case"))
    if unknown := set(spec.cases) - {case for _, _, case in entries}:
        raise Refusal(f"{run} has no case {min(unknown)[:80]!r}.")
    if not entries:
        raise Refusal(f"{run} has nothing to retry under “{CHOICES[which]}”.")
    groups = defaultdict(list)
    for suite_name, trial, case in entries:
        groups[spec.suite or suite_name, trial].append(case)
    suites, datasets, batches = runner.suites(), {}, []
    for (name, trial), cases in groups.items():
        datasets[name] = suite_holding(suites, name, cases).dataset_hash
        batches += batches_of(runner, spec, name, cases, 1, trial)
    before, model = launch_of(run), split_model(spec.models["agent"])[1]
    notices = notices_since(run, runner)
    altered = before and (_model_names(before.spec), before.spec.settings) != (_model_names(spec), spec.settings)
    if altered or (not before and model != run.model):
        altered = True
        notices.append(f"The retried cases ran on {model}, and their model or settings differ from those of {run}.")
    return queue(
        actor,
        Retrying,
        f"Retry {counted(len(entries), 'trajectory', 'trajectories')} of {run}",
        describe(runner, spec, datasets, which),
        batches,
        notices=notices,
        source=run.pk,
        diagnostic=bool(which != "errors" or run.diagnostic or altered),
    )


def _model_names(spec: Spec) -> dict[str, str]:
    return {role: split_model(choice)[1] for role, choice in spec.models.items()}


class Retrying(Generating):
    name = "retry"

    def prepare(self, collected: Collected, repeat: int) -> None:
        source = Run.objects.filter(pk=self.job.params["source"]).first()
        if source is None:
            raise Refusal("The run that was being retried has been deleted.")
        self.source = source
        collected.reading.name = self.launch.spec.name or f"{source.name[:170]}-retry"

    def complete(self, run: Run, collected: Collected) -> None:
        source, retried = self.source, run.size
        assert source.official and run.official
        run.retry_of, run.diagnostic = source, self.job.params["diagnostic"]
        _take_places(run, source)
        if run.size != source.size:
            raise Refusal(f"The harness names its cases or suites differently from {source}, so they cannot be merged.")
        _share_verdicts(run, source)
        known = set(run.files.values_list("artifact", flat=True))
        shared = source.files.exclude(artifact__in=known).order_by("pk")
        RunFile.objects.bulk_create(RunFile(run=run, artifact_id=one.artifact_id, name=one.name) for one in shared)
        how = f"{retried:,} of {run.size:,} regenerated ({CHOICES[self.launch.chosen_by].lower()})"
        run.provenance.insert(0, ["Retry of", f"{source.name}: {how}. What follows describes those."])
        if collected.missing:
            run.notices.append(f"Cases that the harness did not finish, left as they were: {len(collected.missing)}.")
        if run.official.evaluator != source.official.evaluator:
            run.diagnostic = True
            run.notices.append(f"Kept cases were scored by {source.official.name}, the rest by {run.official.name}.")


def _take_places(run: Run, source: Run) -> None:
    """The new entries take the positions of those they replace, and the others are shared."""
    ids = {"run": run.pk, "source": source.pk}
    bulk.execute(
        """UPDATE benchmarks_entry e SET position = old.position FROM benchmarks_entry old
           WHERE e.run_id = %(run)s AND old.run_id = %(source)s
             AND (old."case", old.trial, old.suite) = (e."case", e.trial, e.suite)""",
        ids,
    )
    columns = 'trajectory_id, position, suite, "case", trial, category, tool_errors, outcome, problem'
    run.size += bulk.execute(
        f"""INSERT INTO benchmarks_entry (run_id, {columns})
            SELECT %(run)s, {columns} FROM benchmarks_entry WHERE run_id = %(source)s ON CONFLICT DO NOTHING""",
        ids,
    )
    run.cases = source.cases


def _share_verdicts(run: Run, source: Run) -> None:
    """No evaluator is asked again about a kept trajectory. Corrected ones are worked out afresh by examining."""
    columns = ", ".join(VERDICT_COLUMNS)
    for old in source.evaluations.filter(corrects=""):
        new: Evaluation | None = run.official
        if old.pk != source.official_id:
            new = run.evaluations.get_or_create(
                evaluator=old.evaluator, repeat=old.repeat, defaults={"kind": old.kind}
            )[0]
            if new.pk == run.official_id:
                continue
        assert new
        bulk.execute(
            f"""INSERT INTO benchmarks_verdict (evaluation_id, trajectory_id, {columns})
                SELECT %s, trajectory_id, {columns} FROM benchmarks_verdict WHERE evaluation_id = %s
                AND trajectory_id IN (SELECT trajectory_id FROM benchmarks_entry WHERE run_id = %s)""",
            [new.pk, old.pk, run.pk],
        )
    for evaluation in run.evaluations.all():
        recount(evaluation)
