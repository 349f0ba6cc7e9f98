import os
import pwd
import shutil
import signal
import subprocess
import sys
import sysconfig
from urllib.parse import urlsplit

import pytest

from harnesslab.local.processes import send
from tests.local.support import add_probe_tasks, assert_a_task_runs, assert_first_visit_works, free_port, send_tasks
from tests.site import CHILDREN, ROOT, Site, eventually


def test_first_start_refusals_and_ctrl_c(scratch):
    with Site(scratch / "first") as site, Site(scratch / "second") as other:
        site.serve()
        assert_first_visit_works(site)
        assert site.url.startswith("http://127.0.0.1:")
        assert site.python("from django.conf import settings; print(settings.SITE_URL)") == site.url
        assert f"already running at {site.url}" in site.refusal("serve", "--port", 0)
        assert "is in use" in other.refusal("serve", "--port", urlsplit(site.url).port)
        assert len(site.log.splitlines()) == 2

        assert site.get("/login/", Host="elsewhere.example").status == 400
        assert "elsewhere.example" in site.log  # errors are logged with debug off

        assert set(site.running()) == {"postgres", *CHILDREN}
        assert site.stop(signal.SIGINT) == 0
        assert site.running() == {}


def test_every_server_comes_back_after_kill_9(site):
    add_probe_tasks(site)
    site.serve()
    for name in ("postgres", *CHILDREN):
        killed = site.kill(name)
        eventually(lambda name=name, killed=killed: site.running().get(name, killed) != killed)
    eventually(site.healthy)
    assert_a_task_runs(site, "after-the-kills")


def test_long_work_leaves_room_for_short_work_and_kill_9_of_serve_leaves_no_orphans(site):
    add_probe_tasks(site)
    site.serve()
    send_tasks(site, "for number in range(4): hold.delay(number)")
    eventually(lambda: len(list(site.home.path.glob("holding-*"))) == 2)
    assert_a_task_runs(site, "beside-long-work")

    before = site.running()
    collected = (site.home.run / "static" / "staticfiles.json").stat().st_mtime_ns
    site.stop(signal.SIGKILL)
    site.serve("--port", urlsplit(site.url).port)
    assert site.healthy()
    assert_a_task_runs(site, "after-the-restart")
    assert all(site.running()[name] != before[name] for name in CHILDREN)
    assert (site.home.run / "static" / "staticfiles.json").stat().st_mtime_ns == collected
    assert site.stop() == 0
    assert site.running() == {}


def test_kill_9_of_everything_at_once_loses_no_commit(site):
    site.serve()
    site.python("from harnesslab.accounts.models import User; User.objects.create(username='kept')")
    servers = site.running()
    site.stop(signal.SIGKILL)
    for pid in servers.values():
        send(-pid, signal.SIGKILL)
    site.serve()
    assert site.healthy()
    assert site.python("from harnesslab.accounts.models import User; print(User.objects.get().username)") == "kept"


def test_listening_on_every_address_answers_to_any_name(site):
    site.serve("--host", "0.0.0.0")
    assert site.get("/login/", Host="lab.example:8000").status == 200
    assert "0.0.0.0" not in site.url
    assert "plain HTTP" in site.log


def test_behind_tls(site):
    site.env["HARNESSLAB_URL"] = "https://lab.example"
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout
    site.serve("--port", port := free_port())
    assert "link: https://lab.example/" in site.log
    page = site.get("/login/", port, Host="lab.example", X_Forwarded_Proto="https")
    assert page.status == 200
    assert "Secure" in page.headers["Set-Cookie"]
    assert "max-age" in page.headers["Strict-Transport-Security"]
    assert site.get("/login/", port, Host="lab.example").headers["Location"] == "https://lab.example/login/"
    assert site.get("/login/", port, Host="other.example", X_Forwarded_Proto="https").status == 400
    assert site.get("/health/", port).status == 200


@pytest.mark.may_skip
@pytest.mark.skipif(os.geteuid() != 0, reason="every other test is already run by an ordinary user")
def test_as_an_ordinary_user(scratch):
    nobody = pwd.getpwnam("nobody")
    account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    # Root's own Python may lie under its home, so borrow the system's, of the same version.
    python = shutil.which(f"python3.{sys.version_info.minor}", path=os.defpath)
    folders = [str(ROOT), sysconfig.get_path("purelib")]
    if not python or any(subprocess.run(["test", "-r", folder], **account).returncode for folder in folders):
        pytest.skip("no other account can reach this Python and this checkout")
    os.chown(scratch, nobody.pw_uid, nobody.pw_gid)
    with Site(scratch / ".local/share/harnesslab", (python, "-m", "harnesslab"), **account) as site:
        site.env = {"HOME": str(scratch), "PATH": os.defpath, "PYTHONPATH": os.pathsep.join(folders)}
        add_probe_tasks(site)
        site.serve()
        assert_first_visit_works(site)
        assert_a_task_runs(site, "as-nobody")
        assert "belongs to another account" in Site(site.home.path).refusal("migrate")
        assert site.stop() == 0
        assert site.running() == {}
