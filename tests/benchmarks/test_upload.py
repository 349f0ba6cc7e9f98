import io
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import reverse

from benchmarks.actions import importing
from benchmarks.actions.uploads import start_upload
from benchmarks.models import Run
from harnesslab.errors import Refusal
from harnesslab.jobs.actions import cancel
from harnesslab.jobs.models import Job
from harnesslab.jobs.shift import run_here
from harnesslab.uploading import scratch_folder
from tests.adjudication.support import output
from tests.benchmarks.support import stored
from tests.formats.samples import live_judged, live_messages, save

JUDGED = {f"results/{judge}/model_embed.json": [live_judged(reward=n)] for n, judge in enumerate(["strict", "kind"])}
with_commits = pytest.mark.django_db(transaction=True)


def uploaded(files=JUDGED):
    return [(name, SimpleUploadedFile("x", json.dumps(content).encode())) for name, content in files.items()]


def waiting():
    return [*Path(default_storage.location).glob("uploads/*"), *scratch_folder().iterdir()]


def scores():
    (run,) = Run.objects.all()
    return run.name, run.model, [(one.name, one.score.passed) for one in run.evaluations.all()]


@with_commits
@pytest.mark.parametrize("way", ["folder", "zip", "uploaded folder", "uploaded zip"])
def test_every_way_in_gives_the_same_run(lead, scratch, way):
    for name, content in JUDGED.items():
        save(scratch / name, content)
    archive = Path(shutil.make_archive(scratch / "other-name", "zip", scratch, "results"))
    if way.startswith("uploaded"):
        files = uploaded() if "folder" in way else [SimpleUploadedFile(archive.name, archive.read_bytes())]
        job = run_here(start_upload(lead, files))
        assert (job.state, job.result["url"]) == ("done", Run.objects.get(created_by=lead).get_absolute_url())
    else:
        output("import", archive if way == "zip" else scratch / "results")
    assert scores() == ("livemcpbench-model", "model", [("kind", 1), ("strict", 0)])
    assert waiting() == []


@with_commits
def test_a_refused_upload_names_the_file_and_leaves_nothing(lead):
    before = stored()
    job = run_here(start_upload(lead, [*uploaded(), SimpleUploadedFile("notes.txt", b"hello")]))
    assert (job.state, job.message.split(":")[0]) == ("failed", "notes.txt")
    assert (stored(), waiting()) == (before, [])


@with_commits
@pytest.mark.parametrize("when", ["queued", "about to commit"])
def test_cancel_leaves_nothing(lead, monkeypatch, when):
    before, job = stored(), start_upload(lead, uploaded(), "named")
    assert waiting()
    if when == "queued":
        cancel(lead, job)
    else:

        def cancel_elsewhere(*_):
            with ThreadPoolExecutor() as pool:
                pool.submit(lambda: (cancel(lead, job), connection.close())).result()

        monkeypatch.setattr(importing, "_apply_name", cancel_elsewhere)
    job = run_here(job)
    assert (job.state, job.message) == ("cancelled", "Nothing was imported.")
    assert (stored(), waiting()) == (before, [])


def test_old_bytes_without_a_job_are_removed(lead):
    start_upload(lead, uploaded())
    in_use = waiting()
    abandoned = save(Path(default_storage.path("uploads/0a.bytes")), b"x")
    for path in waiting():
        os.utime(path, (0, 0))
    start_upload(lead, uploaded())
    assert all(path.exists() for path in in_use) and not abandoned.exists()


def test_two_files_of_one_name_are_refused(lead):
    with pytest.raises(Refusal, match="Two files are named"):
        start_upload(lead, uploaded() * 2)


@pytest.mark.parametrize(
    ("who", "size", "status"), [(None, 10**6, 401), ("outsider", 10**6, 403), ("lead", 3 * 10**9, 409)]
)
def test_refusals_come_before_the_body_is_read(request, db, who, size, status):
    client, body = Client(enforce_csrf_checks=True), io.BytesIO(b"-" * 100)
    client.cookies["csrftoken"] = "a" * 32
    if who:
        client.force_login(request.getfixturevalue(who))
    reply = client.generic(
        "POST",
        reverse("upload"),
        headers={"X-Requested-With": "fetch"},
        **{"wsgi.input": body, "CONTENT_LENGTH": str(size), "CONTENT_TYPE": "multipart/form-data; boundary=x"},
    )
    assert (reply.status_code, body.tell()) == (status, 0)


@pytest.mark.parametrize(
    ("listing", "csrf", "status"),
    [(b'[["a", 2]]', False, 202), (b'[["a", 2]]', True, 403), (b'[["a", 3]]', False, 409), (b"{", False, 409)],
)
def test_a_request_needs_its_token_and_a_true_listing(lead, listing, csrf, status):
    client = Client(enforce_csrf_checks=csrf)
    client.force_login(lead)
    reply = client.post(reverse("upload"), {"listing": io.BytesIO(listing), "bytes": io.BytesIO(b"[]")})
    assert (reply.status_code, Job.objects.count()) == (status, int(status == 202))


def test_a_stranger_cannot_fill_the_disk_through_the_login_page(db):
    client = Client(enforce_csrf_checks=True)
    client.cookies["csrftoken"] = "a" * 32
    assert client.post(reverse("login"), {"file": io.BytesIO(bytes(3 * 2**20))}).status_code == 400


@with_commits
def test_the_page_passes_on_the_name_and_the_field_names(client, lead):
    client.force_login(lead)
    log = json.dumps({"key": "k1", "talk": live_messages()}).encode()
    files = {"listing": io.BytesIO(json.dumps([["log.jsonl", len(log)]]).encode()), "bytes": io.BytesIO(log)}
    client.post(reverse("upload"), files | {"name": "mine", "mapping": "messages=talk\r\n\r\nid=key"})
    assert run_here(Job.objects.get(kind="upload")).message == "mine: imported 1 trajectory."
    assert Run.objects.get(name="mine").entries.get().case == "k1"
