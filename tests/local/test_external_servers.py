"""The shape that docker-compose.yml deploys: `web` and `worker` on servers that ask for passwords over TCP."""

import signal
import subprocess
import sys
from contextlib import ExitStack

import psycopg
import pytest

from harnesslab.local.home import Home
from harnesslab.local.programs import as_postgres_account, broker_program, postgres_folder
from tests.local.support import add_probe_tasks, assert_a_task_runs, free_port
from tests.site import ROOT, Site, eventually


@pytest.fixture
def external(scratch):
    """Yields the environment variables that name the two servers, and the Postgres process."""
    scratch.chmod(0o777)
    installed = Home.from_environment()
    installed.prepare()
    programs, data = postgres_folder(installed), scratch / "data"
    as_owner = {"cwd": "/", "stdout": subprocess.DEVNULL, "umask": 0o077, **as_postgres_account()}
    (scratch / "password").write_text("p@ss")
    (scratch / "password").chmod(0o644)
    setup = ["-U", "lab", "-A", "scram-sha-256", "--pwfile", scratch / "password", "-E", "UTF8", "--locale=C", "-N"]
    subprocess.run([programs / "initdb", "-D", data, *setup], check=True, **as_owner)
    database_port, broker_port = free_port(), free_port()
    database_url = f"postgres://lab:p%40ss@127.0.0.1:{database_port}/postgres"
    broker_options = ["--bind", "127.0.0.1", "--port", str(broker_port), "--requirepass", "secret", "--save", ""]
    with ExitStack() as servers:

        def start(*command, **options):
            process = servers.enter_context(subprocess.Popen(command, **options))
            servers.callback(process.send_signal, signal.SIGINT)
            return process

        postgres = start(
            programs / "postgres", "-D", data, "-F", "-h", "127.0.0.1", "-p", str(database_port), "-k", data, **as_owner
        )
        start(broker_program(installed), *broker_options, cwd=scratch, stdout=subprocess.DEVNULL)
        eventually(lambda: psycopg.pq.PGconn.ping(database_url.encode()) == psycopg.pq.Ping.OK)
        yield {"DATABASE_URL": database_url, "REDIS_URL": f"redis://:secret@127.0.0.1:{broker_port}/0"}, postgres


def test_web_and_worker_on_external_servers(external, scratch):
    variables, postgres = external
    with Site(scratch / "home") as site:
        site.env |= variables
        add_probe_tasks(site)
        worker = site.start("worker")  # both find the database empty, and only one may migrate it
        site.serve(command="web")
        assert site.healthy()
        assert "one-time link" in site.log
        assert_a_task_runs(site, "done")
        assert not (site.home.path / "postgres").exists()
        ping = [sys.executable, "-m", "celery", "--app", "harnesslab.celery", "inspect", "ping", "--timeout", "3"]
        assert "pong" in subprocess.check_output(ping, env=site.env, cwd=ROOT, text=True)  # the worker's health check
        worker.terminate()
        assert (worker.wait(), worker.stderr.read()) == (0, "")

        with psycopg.connect(variables["DATABASE_URL"], autocommit=True) as connection:
            connection.execute("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0")
        site.env["DATABASE_URL"] = variables["DATABASE_URL"].removesuffix("postgres") + "latin"
        assert "encoding is LATIN1" in site.refusal("migrate")

        postgres.send_signal(signal.SIGINT)
        postgres.wait()
        assert site.get("/health/").status == 503
        assert site.stop() == 0
