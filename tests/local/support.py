import re
import socket
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

from harnesslab.local.home import stored_text
from tests.site import eventually

_SEND = "from tests.local.probe.tasks import *\n"
_HOLD_DATABASE = """
from django.db import connection
connection.cursor().execute("CREATE TEMP TABLE held AS SELECT 'still here'")
print("connected", flush=True)
input()
cursor = connection.cursor()
cursor.execute("TABLE held")
print(cursor.fetchone()[0])
"""


def add_probe_tasks(site):
    site.env["DJANGO_SETTINGS_MODULE"] = "tests.local.probe.settings"


def send_tasks(site, code):
    site.python(_SEND + code)


def assert_a_task_runs(site, name):
    send_tasks(site, f"count_users.delay({name!r})")
    eventually(lambda: stored_text(site.home.path / name) == "0")


@contextmanager
def command_in_progress(site):
    """A command that must keep one and the same database session throughout the block."""
    command = site.start("shell", "--no-imports", "-c", _HOLD_DATABASE, stdin=subprocess.PIPE)
    assert command.stdout.readline() == "connected\n"
    yield
    command.stdin.write("\n")
    command.stdin.flush()
    assert (command.stdout.read(), command.wait()) == ("still here\n", 0)


def assert_first_visit_works(site):
    link = re.search(r"one-time link: (\S+)", site.log)[1]
    assert link.startswith(site.url)
    page = site.get(urlsplit(link).path)
    assert page.status == 200
    stylesheet = site.get(re.search(r'href="(/static/[^"]+\.css)"', page.text)[1])
    assert stylesheet.status == 200
    assert "immutable" in stylesheet.headers["Cache-Control"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
