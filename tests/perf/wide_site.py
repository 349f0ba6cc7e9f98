"""Fills a data folder for `wide.py`. Each step is skipped if it has been done."""

import random
import tempfile
import time
from contextlib import contextmanager
from io import StringIO
from pathlib import Path

from django.core.management import call_command
from django.db import transaction

from adjudication.actions.audits import create_audit
from adjudication.actions.settling import settle
from adjudication.models import Item, Label
from benchmarks.actions.examining import examine_now
from benchmarks.actions.outside_verdicts import add_verdicts
from benchmarks.actions.verdicts import VERDICT_COLUMNS
from benchmarks.models import Run
from benchmarks.search.indexing import finish_indexing
from harnesslab import bulk
from harnesslab.accounts.models import Role, User
from tests.perf import data
from tests.perf.inputs import wide_logs

TRAJECTORIES, LABELS = 190_000, 100_000
SECOND = "second"
_SOURCES = {
    "large": lambda folder: wide_logs.many(folder / "large.jsonl", TRAJECTORIES),
    "small": lambda folder: data.run_of(data.REAL_SIZE, folder).file,
    "extremes": lambda folder: wide_logs.extremes(folder / "extremes.jsonl"),
}
_OTHER = {"pass": "fail", "fail": "pass"}


def build():
    admin, annotators = _person("admin", Role.ADMIN), [_person(f"annotator-{n}", Role.ANNOTATOR) for n in range(3)]
    for name, source in _SOURCES.items():
        if not Run.objects.filter(name=name).exists():
            with tempfile.TemporaryDirectory() as folder, _step(f"Importing {name}"):
                call_command("import", source(Path(folder)), name=name, stdout=StringIO())
        run = Run.objects.named(name)
        if not run.evaluations.filter(evaluator=SECOND).exists():
            for repeat in (1, 2):
                with _step(f"Adding a second evaluator to {name}, judgement {repeat}"):
                    add_verdicts(admin, run, SECOND, _second_opinions(run, random.Random(repeat)), "llm")
        if not run.audits.exists():
            with _step(f"Creating the audit of {name}"):
                create_audit(admin, name=name, runs=[run], annotators=annotators)
        if name != "extremes" and not run.audits.filter(queues__done__gt=0).exists():
            with _step(f"Labelling {name}"):
                _label(run.audits.get(), min(LABELS, 2 * run.size))
        if name != "extremes" and not Run.objects.filter(name=f"{name}-again").exists():
            with _step(f"Listing {name} again"):
                _list_again(run)
    for run in Run.objects.filter(name__in=_SOURCES):
        with _step(f"Examining {run}"):
            examine_now(run)
    with _step("Indexing"):
        finish_indexing()
    with _step("Vacuuming, as Postgres would by itself within minutes"):
        bulk.execute("VACUUM ANALYZE")


@contextmanager
def _step(title):
    began = time.perf_counter()
    yield
    print(f"{title}: {time.perf_counter() - began:.1f} s", flush=True)


def _person(name, role):
    return User.objects.filter(username=name).first() or User.objects.create_user(name, role=role)


def _opinion(outcome, chance, slips):
    outcome = outcome if outcome in _OTHER else "fail"
    return _OTHER[outcome] if chance.random() < slips else outcome


def _second_opinions(run, chance):
    for suite, case, trial, outcome in run.entries.values_list("suite", "case", "trial", "outcome"):
        yield {"suite": suite, "case": case, "trial": trial, "verdict": _opinion(outcome, chance, 0.1)}


@transaction.atomic
def _list_again(source):
    """A run to compare with: the same trajectories, as in a merged retry, with the second evaluator's verdicts."""
    copied = {name: getattr(source, name) for name in ("benchmark", "format", "model", "size", "cases")}
    run = Run.objects.create(name=f"{source.name}-again", **copied)
    said = ", ".join(["trajectory_id", *VERDICT_COLUMNS])
    for like in source.evaluations.filter(evaluator=SECOND):
        own = run.evaluations.create(evaluator=SECOND, kind=like.kind, repeat=like.repeat, tally=like.tally)
        bulk.execute(
            f"""INSERT INTO benchmarks_verdict (evaluation_id, {said})
                SELECT %s, {said} FROM benchmarks_verdict WHERE evaluation_id = %s""",
            [own.pk, like.pk],
        )
    run.official = run.evaluation_named(SECOND)
    run.save()
    placed = 'trajectory_id, position, suite, "case", trial, category, tool_errors'
    bulk.execute(
        f"""INSERT INTO benchmarks_entry (run_id, {placed}, outcome, problem)
            SELECT %s, {placed}, v.outcome, v.problem FROM benchmarks_entry JOIN benchmarks_verdict v
            USING (trajectory_id) WHERE run_id = %s AND evaluation_id = %s ORDER BY position""",
        [run.pk, source.pk, source.evaluation_named(SECOND).pk],
    )


@transaction.atomic
def _label(audit, count):
    chance = random.Random(0)
    items = chance.sample(list(audit.items.order_by("pk").values_list("pk", "trajectory")), -(-count // 3))
    official = dict(audit.runs.get().entries.values_list("trajectory", "outcome"))
    truth = {item: _opinion(official[trajectory], chance, 0.15) for item, trajectory in items}
    places = bulk.query(
        "SELECT id, item_id FROM adjudication_assignment WHERE item_id = ANY(%s::bigint[]) ORDER BY 2, 1 LIMIT %s",
        [list(truth), count],
    )
    labels = [(pk, _opinion(truth[item], chance, 0.05), chance.uniform(20, 900)) for pk, item in places]
    bulk.insert(Label, ("assignment_id", "value", "seconds"), labels)
    bulk.execute(
        """UPDATE adjudication_assignment a SET value = l.value, independent_value = l.value, seconds = l.seconds
           FROM adjudication_label l WHERE l.assignment_id = a.id AND a.value = '';
           UPDATE adjudication_queue q
           SET done = (SELECT count(*) FROM adjudication_assignment WHERE queue_id = q.id AND value <> '')"""
    )
    settle(list(Item.objects.select_for_update(no_key=True).in_bulk(truth).values()), labels_changed=True)
