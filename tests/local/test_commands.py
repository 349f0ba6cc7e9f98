import signal
import subprocess
from importlib.metadata import version

import pytest

from tests.local.support import command_in_progress
from tests.site import Site

COUNT_USERS = "from harnesslab.accounts.models import User; print(User.objects.count())"


def test_help_and_version_start_nothing_and_write_nothing(scratch):
    with Site(scratch / "home") as site:
        overview = site.run("--help").stdout
        serve = site.run("serve", "--help").stdout
        assert site.run("--version").stdout == f"harnesslab {version('harness-lab')}\n"
    assert "  serve " in overview
    assert "makemigrations" not in overview
    assert "--port" in serve
    assert "--pythonpath" not in serve
    assert not site.home.path.exists()


@pytest.mark.parametrize(
    ("arguments", "environment", "cause"),
    [
        (["reprot"], {}, "There is no command 'reprot'"),
        (["serve", "--port", "eighty"], {}, "--port"),
        (["serve", "--port", "70000"], {}, "from 0 to 65535"),
        (["worker"], {}, "needs REDIS_URL"),
        (["check"], {"HARNESSLAB_HOME": "/dev/null/home"}, "Cannot keep data in /dev/null/home"),
        (["check"], {"DATABASE_URL": "sqlite:///lab.db"}, "DATABASE_URL must look like"),
        (["migrate"], {"DATABASE_URL": "postgres://lab:hunter2@/lab?host={scratch}"}, "Cannot reach the database"),
    ],
)
def test_a_refusal_is_one_sentence(scratch, arguments, environment, cause):
    with Site(scratch) as site:
        site.env |= {name: value.format(scratch=scratch) for name, value in environment.items()}
        sentence = site.refusal(*arguments)
    assert cause in sentence
    assert "hunter2" not in sentence


def test_two_first_commands_at_once_share_one_new_database_in_an_awkward_folder(scratch):
    with Site(scratch / "José's runs, 100% #1" / ("long" * 30)) as site:
        commands = [site.start("shell", "--no-imports", "-c", COUNT_USERS) for _ in range(2)]
        assert [(command.stdout.read(), command.stderr.read()) for command in commands] == [("0\n", "")] * 2
        assert site.running() == {}
    assert not site.home.short_path.is_symlink()
    assert scratch.stat().st_mode & 0o777 == 0o700
    assert site.home.secret_key_file.stat().st_mode & 0o777 == 0o600


def test_a_command_applies_new_migrations_and_keeps_the_secret_key(site):
    key = site.home.secret_key_file.read_text()
    site.run("migrate", "sessions", "zero", "--skip-checks")
    code = "from django.contrib.sessions.models import Session; from django.conf import settings\n"
    assert site.python(code + "print(Session.objects.count(), settings.SECRET_KEY)") == f"0 {key}"


def test_the_private_database_is_durable_and_on_no_network(site):
    code = """
from django.db import connection
cursor = connection.cursor()
cursor.execute("SELECT current_setting(unnest(ARRAY['fsync', 'synchronous_commit', 'listen_addresses']))")
print(cursor.fetchall())
"""
    assert site.python(code) == "[('on',), ('on',), ('',)]"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_command_stops_what_it_started(site, number):
    command = site.start("shell", "--no-imports", "-c", "print(flush=True); input()", stdin=subprocess.PIPE)
    command.stdout.readline()
    assert "postgres" in site.running()
    command.send_signal(number)
    assert command.wait() in (128 + number, -number)  # a shell shows both alike
    assert (command.stderr.read(), site.running()) == ("", {})


def test_serve_and_commands_never_pull_postgres_from_under_each_other(site):
    with command_in_progress(site):
        site.serve()
    assert site.healthy()
    with command_in_progress(site):
        assert site.stop() == 0
    assert site.running() == {}
