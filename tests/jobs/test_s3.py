"""Artifacts in a bucket. Those that need one run where HARNESSLAB_TEST_MOTO names moto's `moto_server` program."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from adjudication.actions.purging import purge_run
from benchmarks.actions.uploads import start_upload
from benchmarks.models import Run
from harnesslab.errors import Refusal
from harnesslab.jobs.shift import run_here
from harnesslab.local.environment import storage_settings
from harnesslab.local.home import Home
from tests.adjudication.support import output
from tests.formats.samples import live_record, save
from tests.site import eventually

HOME = Home(Path("unused"))
pytestmark = [pytest.mark.may_skip, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def bucket(settings, scratch, monkeypatch):
    if not (program := os.environ.get("HARNESSLAB_TEST_MOTO")):
        pytest.skip("set HARNESSLAB_TEST_MOTO to the path of moto_server")
    import boto3

    log = scratch / "moto.log"
    with log.open("w") as told, subprocess.Popen([program, "-H", "127.0.0.1", "-p", "0"], stderr=told) as server:
        try:
            eventually(lambda: "Running on" in log.read_text())
            monkeypatch.setenv("AWS_ENDPOINT_URL", re.search(r"http://127\.0\.0\.1:\d+", log.read_text())[0])
            monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
            monkeypatch.setenv("AWS_ACCESS_KEY_ID", "test")
            monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "test")
            settings.STORAGES = settings.STORAGES | {"default": storage_settings("s3://lab/kept/here/", HOME)}
            yield boto3.Session().resource("s3", "us-east-1").create_bucket(Bucket="lab")
        finally:
            server.terminate()


def test_originals_are_imported_uploaded_downloaded_and_purged(bucket, scratch, admin, client):
    small = save(scratch / "small.json", [live_record()]).read_bytes()
    # Past the size at which the client sends in parts.
    large = json.dumps([live_record(task_id="b")]).encode() + b" " * (20 << 20)
    output("import", scratch / "small.json", "--name", "small")
    job = run_here(start_upload(admin, [SimpleUploadedFile("large.json", large)], "large"))
    assert job.state == "done", job.message
    stored = list(bucket.objects.all())
    assert sorted(one.size for one in stored) == [len(small), len(large)]
    assert all(one.key.startswith("kept/here/") for one in stored)

    client.force_login(admin)
    for name, content in ("small", small), ("large", large):
        run = Run.objects.get(name=name)
        assert client.get(reverse("original", args=[run.pk, run.files.get().pk])).getvalue() == content
        purge_run(admin, run)
    assert list(bucket.objects.all()) == []
    with pytest.raises(FileNotFoundError):
        default_storage.open(stored[0].key.removeprefix("kept/here/"))


def test_a_missing_bucket_is_refused_by_name_and_imports_nothing(bucket, scratch, admin):
    bucket.delete()
    file = save(scratch / "small.json", [live_record()])
    with pytest.raises(Refusal, match="NoSuchBucket"):
        start_upload(admin, [SimpleUploadedFile("small.json", file.read_bytes())])
    with pytest.raises(Refusal, match="NoSuchBucket"):
        output("import", file)
    assert not Run.objects.exists()


@pytest.mark.parametrize("url", ["lab", "s3://", "https://lab/x", "s3://key:secret@lab", "s3://lab/../x"])
def test_an_address_that_names_no_bucket_is_refused(url):
    with pytest.raises(Refusal, match="must look like s3://bucket"):
        storage_settings(url, HOME)
