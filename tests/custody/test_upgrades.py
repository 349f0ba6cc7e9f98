import json
import zipfile

import pytest
from django.core.management import call_command
from django.db.migrations.recorder import MigrationRecorder

from benchmarks.models import Run
from harnesslab import bulk
from harnesslab.accounts.models import User
from harnesslab.custody.restore import restore
from harnesslab.errors import Refusal
from harnesslab.local import schema
from harnesslab.local.database import database
from harnesslab.local.home import Home
from tests.custody.keep import STORED
from tests.custody.support import answer, facts


@pytest.mark.parametrize("command, name", [("restore", "backup.zip"), ("import", "export.jsonl")])
@pytest.mark.parametrize("release", sorted(STORED.iterdir()), ids=lambda folder: folder.name)
def test_what_an_earlier_release_stored_opens_whole(release, command, name, empty, client):
    answer(command, release / name)
    assert schema.applied() == schema.shipped()
    assert facts() == json.loads((release / "facts.json").read_text())
    assert answer("verify")["originals"] == (1 if command == "restore" else 0)  # an export holds none
    client.force_login(User.objects.create_user("reader", role="lead"))
    run = Run.objects.get()
    for page in (run, run.entries.first(), run.audits.get()):
        assert client.get(page.get_absolute_url()).status_code == 200


def start(settings):
    settings.PRIVATE_DATABASE = False  # the tests' server stands in for an external one
    with database():
        return sorted(Home(settings.HOME).backups.glob("*"))


def test_an_upgrade_saves_the_database_first_and_keeps_three(empty, settings):
    def make_older():
        bulk.execute("DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'")

    make_older()
    assert start(settings) == []
    User.objects.create_user("before")
    (folder := Home(settings.HOME).backups).mkdir()
    this_schema = len(schema.applied()) - 1
    earlier = [folder / f"before-upgrade-200{year}-schema-{n}.zip" for year, n in enumerate([1, 2, 3, this_schema])]
    for file in earlier:
        file.touch()
    make_older()
    *kept, saved = start(settings)
    assert kept == earlier[1:3] and schema.applied() == schema.shipped()
    assert start(settings) == [*kept, saved]
    with zipfile.ZipFile(saved) as archive:
        assert ["sessions", "0001_initial"] not in json.loads(archive.read("manifest.json"))["migrations"]
    call_command("flush", interactive=False)
    restore(saved)
    assert User.objects.get().username == "before" and schema.applied() == schema.shipped()


def test_what_a_newer_release_wrote_is_refused(empty, settings, tmp_path):
    later = MigrationRecorder.Migration.objects.create(app="benchmarks", name="9999_later")
    try:
        with pytest.raises(Refusal, match="The database was written by a newer release"):
            start(settings)
    finally:
        later.delete()
    Home(tmp_path).prepare()
    Home(tmp_path).prepare()
    (tmp_path / "layout").write_text("2")
    with pytest.raises(Refusal, match="was written by a newer release"):
        Home(tmp_path).prepare()
