import os

import pytest

from harnesslab.errors import Refusal
from harnesslab.local import system_packages
from harnesslab.local.home import Home
from harnesslab.local.programs import broker_program, postgres_folder, require_servers


def program(path, script=""):
    path.parent.mkdir(exist_ok=True)
    path.parent.chmod(0o755)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


@pytest.fixture
def home(scratch, monkeypatch):
    """On a machine whose only programs are those that the test puts in `scratch`."""
    scratch.chmod(0o755)
    monkeypatch.setenv("PATH", str(scratch))
    monkeypatch.setenv("HARNESSLAB_SERVER_PATH", os.pathsep.join(str(scratch / name) for name in ("13", "15", "16")))
    home = Home(scratch / "home")
    home.prepare()
    return home


def test_new_data_gets_the_newest_postgres_and_old_data_its_own(home, scratch):
    for major in (13, 15, 16):
        program(scratch / f"{major}/initdb")
        program(scratch / f"{major}/postgres", f"echo 'postgres (PostgreSQL) {major}.2'")
    program(scratch / "brew")
    assert postgres_folder(home) == scratch / "16"
    home.postgres_data.mkdir()
    (home.postgres_data / "PG_VERSION").write_text("15\n")
    assert postgres_folder(home) == scratch / "15"
    (home.postgres_data / "PG_VERSION").write_text("14\n")
    with pytest.raises(
        Refusal, match=r"PostgreSQL 14 \(the version that wrote this data\); run `brew install postgresql@14`"
    ):
        postgres_folder(home)


def test_missing_servers_are_named_with_the_one_command_that_installs_them(home, scratch):
    program(scratch / "apt-get")
    with pytest.raises(Refusal, match="apt-get install -y postgresql redis-server`"):
        require_servers(home, database=True, broker=True)
    with pytest.raises(Refusal, match="apt-get install -y redis-server`"):
        require_servers(home, database=False, broker=True)


def test_a_failed_conda_install_says_why(home, scratch):
    program(scratch / "micromamba", "echo 'error: no network' >&2; exit 1")
    program(scratch / "brew")
    with pytest.raises(Refusal, match=r"conda-forge could not supply \(error: no network\); run `brew install valkey`"):
        broker_program(home)


def test_make_runs_the_named_command_for_servers_that_are_not_external(home, scratch, monkeypatch):
    program(scratch / "bottle/valkey-server")
    program(scratch / "brew", f'echo "$@" >> {scratch}/asked; /bin/mv {scratch}/bottle {scratch}/16')
    monkeypatch.setenv("HARNESSLAB_HOME", str(home.path))
    monkeypatch.setenv("DATABASE_URL", "postgres:///lab")
    for _ in range(2):
        system_packages.main(even_if_external=False)
    assert (scratch / "asked").read_text() == "install valkey\n"
