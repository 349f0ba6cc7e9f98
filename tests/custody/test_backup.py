import hashlib
import json
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
import zstandard
from django.apps import apps
from django.core.management import call_command
from django.db import IntegrityError, connection

from adjudication.actions.purging import purge_run
from adjudication.models import Label
from benchmarks.actions.verifying import verify
from benchmarks.models import Run, Trajectory, Verdict
from harnesslab import bulk
from harnesslab.accounts.actions import first_admin_path, log_event
from harnesslab.accounts.models import Event, User
from harnesslab.custody import tables
from harnesslab.custody.backup import back_up
from harnesslab.custody.restore import restore
from harnesslab.errors import Refusal
from tests.custody.support import RUN, answer
from tests.site import eventually


def wipe(folder):
    call_command("flush", interactive=False)
    shutil.rmtree(folder)


def every_row():
    return {name: sorted(bulk.query(f"SELECT t::text FROM {name} t")) for name in tables.lasting()}


def test_a_backup_is_one_moment_and_restores_row_for_row(original, empty, tmp_path, monkeypatch):
    User.objects.create_user("deleted").delete()
    log_event(None, "tested")
    report, rows, content = answer("report", RUN), every_row(), original.read_bytes()
    assert {model._meta.db_table for model in apps.get_models(include_auto_created=True)} == set(tables.names())
    rows_out, labels, purges = tables.rows_out, Label.objects.count(), []

    def purge():
        purge_run(None, Run.objects.get(), labels)
        connection.close()

    def while_the_run_is_deleted(*arguments):
        if not purges:
            purges.append(pool.submit(purge))
            waiting = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
            eventually(lambda: bulk.query(waiting) or purges[0].done())
        return rows_out(*arguments)

    monkeypatch.setattr(tables, "rows_out", while_the_run_is_deleted)
    file = tmp_path / "site.zip"
    with ThreadPoolExecutor(1) as pool:
        assert answer("backup", file)["originals"] == 1
    purges[0].result()
    assert not original.exists()
    assert file.stat().st_mode & 0o777 == 0o600
    with pytest.raises(Refusal, match="already holds data"):
        restore(file)

    wipe(empty)
    first_admin_path()  # a site that has only been started is still empty
    answer("restore", file)
    assert every_row() == rows
    assert (answer("report", RUN), original.read_bytes()) == (report, content)
    assert User.objects.create_user("next").pk == User.objects.get(username="demo-admin").pk + 2
    with pytest.raises(IntegrityError, match="append-only"):
        Event.objects.update(action="changed")


def rewritten(whole, change):
    with zipfile.ZipFile(whole) as source, zipfile.ZipFile(whole.with_name("changed.zip"), "w") as target:
        members = {name: source.read(name) for name in source.namelist()}
        change(manifest := json.loads(members["manifest.json"]), members)
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            target.writestr(name, content)
    return whole.with_name("changed.zip").read_bytes()


def without_users(manifest, members):
    members["tables/accounts_user.zst"] = zstandard.compress(b"")
    manifest["tables"]["accounts_user"]["content"] = {"sha256": hashlib.sha256().hexdigest(), "size": 0}


def test_a_bad_archive_restores_nothing(original, empty, tmp_path, monkeypatch):
    back_up(file := tmp_path / "site.zip")
    whole = file.read_bytes()
    wipe(empty)
    at = whole.index(b"originals/") + 200
    member = f"originals/{original.name}.zst"
    for content, cause in [
        (b"", "not a backup"),
        (whole[: len(whole) // 2], "cut short"),
        (whole[:-1], "cut short"),
        (whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :], original.name),
        (rewritten(file, lambda _, members: members.update({member: zstandard.compress(b"x")})), "checksum"),
        (rewritten(file, lambda _, members: members.pop(member)), "cannot be read"),
        (rewritten(file, lambda manifest, _: manifest["originals"][0].update(sha256="../x")), "list of contents"),
        (rewritten(file, lambda manifest, _: manifest.update(originals=[])), "its originals are not"),
        (rewritten(file, lambda manifest, _: manifest["tables"].popitem()), "its tables are not"),
        (rewritten(file, without_users), "rejects its rows"),
        (rewritten(file, lambda manifest, _: manifest.update(format=2)), "newer release"),
        (rewritten(file, lambda manifest, _: manifest["migrations"].append(["jobs", "9999"])), "newer release"),
    ]:
        (tmp_path / "bad.zip").write_bytes(content)
        with pytest.raises(Refusal, match=cause):
            restore(tmp_path / "bad.zip")
        assert not tables.hold_data() and not empty.exists()

    with monkeypatch.context() as patch, pytest.raises(Refusal, match="No space left"):
        patch.setattr("harnesslab.storage.os.fsync", disk_full)
        restore(file)
    assert not tables.hold_data() and not original.exists()

    file.write_bytes(rewritten(file, lambda _, members: members.update({"../stray": b"x"})))
    restore(file)
    assert list(empty.glob("*/*")) == [original] and not list(tmp_path.rglob("stray"))


def disk_full(_):
    raise OSError(28, "No space left on device")


def test_verify_names_damage_and_backup_spares_the_last_good_one(original, tmp_path):
    assert answer("verify") == {"originals": 1, "trajectories": 8, "verdicts": Verdict.objects.count(), "damage": []}
    back_up(file := tmp_path / "site.zip")
    good = file.read_bytes()
    original.write_bytes(original.read_bytes().swapcase())
    bulk.execute(
        "UPDATE benchmarks_trajectory SET packed = set_byte(packed, 99, get_byte(packed, 99) # 1) WHERE id = %s",
        [Trajectory.objects.get(entries__case="2").pk],
    )
    Verdict.objects.filter(trajectory__entries__case="3", evaluation=Run.objects.get().official).update(score=0.5)
    assert [(one.kind, one.where, one.fault) for one in verify().damage] == [
        ("original", f"demo-retail.json in {RUN}", "its content has changed"),
        ("trajectory", f"case 2, trial 0 in {RUN}", "its stored record cannot be read"),
        (
            "verdict",
            f"{Run.objects.get().official.name} on case 3, trial 0 in {RUN}",
            "its outcome, score or reason has changed",
        ),
    ]
    for harm in (original.touch, original.unlink):
        harm()
        with pytest.raises(Refusal, match=f"{original.name} is damaged or missing"):
            back_up(file)
    assert file.read_bytes() == good and not list(tmp_path.glob(".backup-*"))
    assert verify().damage[0].fault == "it is missing"
    with pytest.raises(Refusal, match="Stored data is damaged"):
        answer("verify")
    assert back_up(file, database_only=True).originals is None
