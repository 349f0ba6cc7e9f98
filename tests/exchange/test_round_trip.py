import json
import random
from collections import Counter

import pytest
from django.apps import apps

from adjudication.actions.imported import import_labels
from adjudication.exchange.catalogue import BY_MODEL, NOT_EXPORTED
from adjudication.exchange.record_type import target_of
from adjudication.models import Audit, Label, Queue, Ruling
from benchmarks import trajectory
from benchmarks.models import Run
from harnesslab.accounts.models import User
from harnesslab.errors import Refusal
from tests.adjudication.support import audit_of, history, item_of, label, make_run, rule, vote
from tests.benchmarks.support import imported, imported_run
from tests.exchange.support import empty_the_site, everything, exported, lines_of, report_of, work_through


@pytest.fixture
def file(lead, run, audit, annotators, scratch):
    work_through(lead, audit, annotators)
    return exported(scratch / "export.jsonl", run)


def renumbered(path):
    """Its records, with each number replaced by its rank, and without what tells of originals."""
    records = [one for one in lines_of(path)[1:-1] if one["type"] != "file"]
    kinds, ranks, counts = {kind.name: kind for kind in BY_MODEL.values()}, {}, Counter()
    for one in records:
        counts[one["type"]] += 1
        ranks[kinds[one["type"]].model, one["id"]] = one["id"] = counts[one["type"]]
        if one["type"] == "run":
            one["provenance"] = [pair for pair in one["provenance"] if not pair[0].startswith("Original ")]
    for one in records:
        for field in filter(target_of, kinds[one["type"]].fields):
            one[field.name] = one[field.name] and ranks[target_of(field), one[field.name]]
    return records


def test_every_model_is_exported_or_has_a_reason_not_to_be():
    ours = ("benchmarks", "adjudication")
    models = [one for one in apps.get_models(include_auto_created=True) if one._meta.app_config.name.startswith(ours)]
    listed = [*(model._meta.label for model in BY_MODEL), *NOT_EXPORTED]
    assert sorted(model._meta.label for model in models) == sorted(listed), "See adjudication/exchange/catalogue.py"


def test_an_empty_site_gets_the_same_report_and_exports_the_same(file, run, scratch, as_lead):
    before, people = report_of(run.name), User.objects.count()
    assert before["evaluators"][0]["vs_human"]["root_causes"] == {"custom:Own": 1, "wrong_ground_truth": 1}
    empty_the_site()
    (one,) = imported(file)
    assert (one.created, one.trajectories, one.verdicts, one.labels) == (True, 4, 8, 11)
    assert report_of(run.name) == before
    assert renumbered(exported(scratch / "again.jsonl")) == renumbered(file)
    assert User.objects.count() == people
    assert not Queue.objects.exclude(annotator=None) and not Ruling.objects.exclude(created_by=None)
    assert sorted(Queue.objects.values_list("imported_name", "size", "done")) == [
        ("annotator-a", 4, 4),
        ("annotator-b", 4, 3),
        ("annotator-c", 4, 3),
    ]
    page = as_lead.get(item_of(Audit.objects.get(), 1).get_absolute_url()).text
    assert "by lead" in page and "unanimous" not in page
    assert any(f"{run.name}.json" in value or "run.json" in value for _, value in one.run.provenance)


def test_it_holds_no_password_hash(file, lead):
    assert lead.password not in file.read_text() and '"created_by":"lead"' in file.read_text()


def test_importing_what_the_site_has_changes_nothing(file):
    for _ in "here", "elsewhere":
        before = everything()
        assert "nothing new" in str(imported(file)[0])
        assert everything() == before
        empty_the_site()
        imported(file)


def test_a_later_export_continues_an_earlier_one(file, run, audit, lead, annotators, scratch):
    rule(lead, audit, 2, "pass")
    vote(audit, 3, annotators[1:], "ff")
    later, report = exported(scratch / "later.jsonl"), report_of(run.name)
    empty_the_site()
    imported(file)
    assert imported(later)[0].labels == 2
    assert (report_of(run.name), Audit.objects.count()) == (report, 1)
    imported(file)
    assert (report_of(run.name), Audit.objects.count()) == (report, 1)


def test_an_item_that_went_on_differently_keeps_both_versions(file, audit, lead, scratch):
    rule(lead, audit, 2, "pass")
    later = exported(scratch / "later.jsonl")
    empty_the_site()
    imported(file)
    rule(lead, Audit.objects.get(), 2, "fail")
    for _ in range(2):
        (one,) = imported(later)
        audits = Audit.objects.order_by("pk")
        assert [history(item_of(each, 2)) for each in audits] == [[("lead", "fail")], [("lead", "pass")]]
    assert f"became audit {audits[1].pk}" in one.run.notices[-1]


def test_no_label_enters_the_queue_of_someone_with_an_account(file, audit, annotators, scratch):
    last = label(audit, 3, annotators[1], "p").assignments.get(queue__annotator=annotators[1])
    later = exported(scratch / "later.jsonl")
    last.labels.all().delete()
    imported(later)
    assert Label.objects.filter(assignment__queue__annotator__isnull=False).count() == 11
    assert Label.objects.filter(assignment__queue__annotator=None).count() == 12


def test_it_joins_the_same_trajectories_and_avoids_others(file, run, scratch):
    name, before = run.name, report_of(run.name)
    empty_the_site()
    make_run(scratch, "ff", "other")
    Run.objects.update(name=name)
    assert imported(file)[0].run.name == f"{name}-2"
    empty_the_site()
    mine = make_run(scratch, "pp")
    (one,) = imported(file)
    assert (one.run, one.created, one.trajectories, one.verdicts) == (mine, False, 2, 6)
    assert report_of(mine.name) == before
    assert sorted(mine.entries.values_list("position", flat=True)) == [1, 2, 3, 4]


def test_verdicts_that_contradict_become_a_repeat(file, scratch):
    empty_the_site()
    mine = make_run(scratch, "ffff")
    for _ in range(2):
        imported(file)
        assert [(one.repeat, one.score.passed) for one in mine.evaluations.filter(corrects="")] == [(1, 0), (2, 2)]


def test_labels_that_both_sites_imported_count_once(run, scratch):
    def with_labels(one):
        labels = [(entry.trajectory_id, trajectory.Label("x", "pass")) for entry in one.entries.all()]
        return import_labels(None, one, labels, "Sheet")

    with_labels(run)
    file = exported(scratch / "export.jsonl")
    empty_the_site()
    assert with_labels(imported_run(scratch / "run.json")) == 4
    assert (imported(file)[0].labels, Audit.objects.count()) == (0, 1)


def test_runs_of_one_audit_can_travel_one_by_one(lead, annotators, run, scratch):
    other = make_run(scratch, "pfp", "other", ids=["run-0", "b", "c"])
    audit = audit_of(lead, [run, other], annotators)
    for number in range(audit.size):
        vote(audit, number, annotators, "fff")
    files = {one.name: exported(scratch / f"{one.pk}.jsonl", one) for one in (other, run)}
    reports = {name: report_of(name) for name in files}
    empty_the_site()
    for count, (name, file) in enumerate(files.items(), 1):
        imported(file)
        assert (Run.objects.count(), report_of(name)) == (count, reports[name])
    assert (Audit.objects.get().size, report_of(other.name)) == (6, reports[other.name])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_shell_or_editor_may_have_saved_it(file, run, encoding):
    before = report_of(run.name)
    file.write_bytes(file.read_text().replace("\n", "\r\n\r\n").encode(encoding))
    empty_the_site()
    imported(file)
    assert report_of(run.name) == before


def test_a_cut_export_is_refused_whole(file):
    whole = file.read_bytes()
    empty_the_site()
    ends = [place + 1 for place, byte in enumerate(whole[:-1]) if byte == 10]
    for length in [*ends[::12], ends[-1], len(whole) - 2, *random.Random(0).sample(range(60, len(whole) - 2), 5)]:
        file.write_bytes(whole[:length])
        with pytest.raises(Refusal, match="cut off"):
            imported(file)
    assert not any(everything().values())


@pytest.mark.parametrize(
    ("kind", "change", "cause"),
    [
        ("header", {"harnesslab_export": 2}, "version 2"),
        ("run", {"colour": "red"}, "unknown field `colour`"),
        ("run", {"name": "x" * 201}, "cannot be stored"),
        ("label", {"value": "maybe"}, "maybe"),
        ("label", {"note": "\0"}, "cannot be stored"),
        ("label", {"assignment": 0}, "does not hold"),
        ("trajectory", {"record": {"steps": 1}}, "damaged"),
        ("diagnosis", {"causes": ["nothing"]}, "does not define"),
        ("end", {"records": {}}, "counts other records"),
    ],
)
def test_a_damaged_export_is_refused_with_its_cause(file, kind, change, cause):
    lines = lines_of(file)
    next(one for one in lines if one["type"] == kind).update(change)
    file.write_text("".join(f"{json.dumps(one)}\n" for one in lines))
    empty_the_site()
    with pytest.raises(Refusal, match=cause):
        imported(file)
    assert not any(everything().values())
