"""What can be told only once a whole run has been examined. Callers hold the import lock."""

from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Count
from msgspec.structs import replace

from benchmarks import codec
from benchmarks.actions.examining.batches import FINDING_COLUMNS, Corrected
from benchmarks.actions.importing.joining import add_staged_verdicts, refresh_scores
from benchmarks.actions.importing.staging import stage_verdicts
from benchmarks.errata.applying import BY_ERRATA
from benchmarks.formats.reading import Evaluator
from benchmarks.models import Checkup, Evaluation, Examination, Finding, Run
from benchmarks.models.evaluations import WITH_ERRATA
from harnesslab import bulk

PARTS = ("invocation", "completion", "verification")
_ENOUGH_MODELS = 3
_LARGE = 2_000


def conclude(run: Run, packed_batches: Iterable[str]) -> None:
    by_source: dict[str, Corrected] = defaultdict(list)
    for packed in packed_batches:
        for trajectory_id, verdict in codec.unpack(b64decode(packed), Corrected):
            by_source[verdict.evaluator].append((trajectory_id, verdict))
    current = [
        corrected.pk
        for source in run.evaluations.filter(corrects="")
        if (corrected := _correct(run, source, by_source[source.name]))
    ]
    if run.official and (with_errata := _correct(run, run.official, by_source[BY_ERRATA], WITH_ERRATA)):
        current.append(with_errata.pk)
    run.evaluations.exclude(corrects="").exclude(pk__in=current).update(superseded=True)
    if run.size >= _LARGE:
        bulk.analyze(Examination, Finding)
    Checkup.objects.filter(run=run).update(finished=True)
    for touched in {run, *_mark_cases_that_every_model_fails(run.benchmark)}:
        count_totals(touched)


def count_totals(run: Run) -> None:
    Checkup.objects.filter(run=run).update(totals=_totals(run))


def _correct(run: Run, source: Evaluation, verdicts: Corrected, suffix: str = " (corrected)") -> Evaluation | None:
    """Beside the official evaluator always, and beside another only where it changes something."""
    before = dict(source.verdicts.values_list("trajectory", "outcome"))
    if not verdicts or (source.pk != run.official_id and all(before[pk] == one.outcome for pk, one in verdicts)):
        return None
    name = source.name[: 200 - len(suffix)] + suffix
    untouched = before.keys() - {pk for pk, _ in verdicts}
    verdicts += [(one.trajectory_id, one.as_record(name)) for one in source.verdicts.filter(trajectory__in=untouched)]
    stage_verdicts([(pk, replace(one, evaluator=name)) for pk, one in verdicts])
    added = add_staged_verdicts(run, [Evaluator(name, source.kind)], may_repeat=True)  # type: ignore[arg-type]
    refresh_scores(run, added, run.official_id)
    (corrected,) = added
    Evaluation.objects.filter(pk=corrected.pk).update(corrects=source.name, superseded=False)
    return corrected


def _mark_cases_that_every_model_fails(benchmark: str) -> list[Run]:
    """Returns the runs whose findings may have changed."""
    runs = list(Run.objects.filter(benchmark=benchmark, official__isnull=False).select_related("official"))
    marked = Finding.objects.filter(run__in=runs, kind="every_model_fails")
    touched = set(marked.values_list("run", flat=True).distinct())
    marked.delete()
    if len({run.model for run in runs} - {""}) >= _ENOUGH_MODELS:
        rows = bulk.query(
            """SELECT unnest(array_agg(e.run_id) FILTER (WHERE e.outcome = 'fail')),
                      unnest(array_agg(e.id) FILTER (WHERE e.outcome = 'fail')),
                      count(DISTINCT r.model) FILTER (WHERE e.outcome = 'fail' AND r.model <> '')
               FROM benchmarks_entry e JOIN benchmarks_run r ON r.id = e.run_id
               JOIN benchmarks_trajectory t ON t.id = e.trajectory_id
               WHERE r.id = ANY(%s::bigint[]) GROUP BY e.suite, e."case", t.case_digest
               HAVING NOT bool_or(e.outcome = 'pass')
                  AND count(DISTINCT r.model) FILTER (WHERE e.outcome = 'fail' AND r.model <> '') >= %s""",
            [[run.pk for run in runs], _ENOUGH_MODELS],
        )
        official = {run.pk: run.official.name for run in runs if run.official}
        sentence = "All {} models that were scored on this case fail it, so its expected outcome may be wrong."
        findings = [(pk, entry, "every_model_fails", official[pk], "", sentence.format(n), "") for pk, entry, n in rows]
        bulk.insert(Finding, FINDING_COLUMNS, findings)
        touched |= {row[0] for row in rows}
    return [run for run in runs if run.pk in touched]


def _totals(run: Run) -> dict[str, object]:
    kinds = run.findings.values_list("evaluator", "kind").annotate(n=Count("entry", distinct=True))
    parts: dict[str, dict[str, int]] = {part: defaultdict(int) for part in PARTS}
    for *outcomes, count in Examination.objects.filter(entry__run=run).values_list(*PARTS).annotate(n=Count("*")):
        for part, outcome in zip(PARTS, outcomes, strict=True):
            parts[part][outcome] += count
    changes = bulk.query(
        """SELECT c.corrects, old.outcome, new.outcome, count(*)
           FROM benchmarks_evaluation c JOIN benchmarks_verdict new ON new.evaluation_id = c.id
           JOIN unnest(%s::text[], %s::bigint[]) source (name, id) ON source.name = c.corrects
           JOIN benchmarks_verdict old ON old.evaluation_id = source.id AND old.trajectory_id = new.trajectory_id
           WHERE c.run_id = %s AND NOT c.superseded AND c.evaluator NOT LIKE %s AND old.outcome <> new.outcome
           GROUP BY 1, 2, 3 ORDER BY 4 DESC""",
        [
            *map(list, zip(("", 0), *((one.name, one.pk) for one in run.evaluations.all()), strict=True)),
            run.pk,
            f"%{WITH_ERRATA}",
        ],
    )
    return {"findings": sorted(kinds), "parts": parts, "changes": changes}
