"""Drives the real `harnesslab` command, and a real `serve`, in a data folder of their own.

Tests get one from the `site` fixture:

    site.serve()
    site.json("import", path)
    site.kill("long-worker")
"""

import http.client
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from harnesslab.local.home import Home
from harnesslab.local.processes import PidFile, wait_until

ROOT = Path(__file__).resolve().parents[1]
CHILDREN = ("web", "short-worker", "long-worker", "broker")
PATIENCE = 60
_NOT_INHERITED = ("HARNESSLAB_", "DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE", "CELERY_", "PYTHONPATH")


def eventually(condition, seconds=PATIENCE):
    assert wait_until(condition, seconds), f"still not so after {seconds} s"


class Site:
    def __init__(self, home, command=(sys.executable, "-m", "harnesslab"), **popen):
        self.home = Home(Path(home))
        self.command = command
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)}
        self.env["HARNESSLAB_HOME"] = str(home)
        self.server = self.url = None
        self._popen = {"cwd": ROOT, "stdin": subprocess.DEVNULL, "text": True} | popen
        self._started = []
        self._log = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._started:
            process.terminate()
        for process in self._started:
            process.communicate(timeout=PATIENCE)
        for name in self.running():  # left by a test that killed `serve`
            self._pid_file(name).send(signal.SIGQUIT if name == "postgres" else signal.SIGKILL, group=True)
        eventually(lambda: not self.running())
        if self._log:
            print(self.log)  # pytest shows it if the test failed
            self._log.close()

    def start(self, *arguments, **popen):
        """Starts a command without waiting for it."""
        popen = self._popen | {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | popen
        self._started.append(subprocess.Popen([*self.command, *map(str, arguments)], env=self.env, **popen))
        return self._started[-1]

    def run(self, *arguments, check=True):
        process = self.start(*arguments)
        stdout, stderr = process.communicate(timeout=5 * PATIENCE)
        self._started.remove(process)
        assert not (check and process.returncode), stderr
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json").stdout)

    def python(self, code):
        """Runs code with the site's settings and database, and returns what it printed."""
        return self.run("shell", "--no-imports", "-c", code).stdout.strip()

    def refusal(self, *arguments):
        """Runs a command that must refuse, and returns its one sentence."""
        done = self.run(*arguments, check=False)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done
        return done.stderr.strip()

    def serve(self, *arguments, command="serve"):
        """Starts the site on a free port and waits until it announces itself."""
        if self._log:
            self._log.close()
        self._log = tempfile.NamedTemporaryFile("a")  # noqa: SIM115
        self.server = self.start(command, "--port", 0, *arguments, stdout=self._log, stderr=self._log)
        eventually(lambda: "is running at" in self.log or self.server.poll() is not None)
        assert self.server.poll() is None, self.log
        self.url = re.search(r"is running at (\S+)/ ", self.log)[1]
        return self

    def stop(self, number=signal.SIGTERM):
        self.server.send_signal(number)
        return self.server.wait(PATIENCE)

    @property
    def log(self):
        return Path(self._log.name).read_text()

    def get(self, path, port=None, **headers):
        """Asks the server over loopback, following no redirect. The reply's body is its `text`."""
        connection = http.client.HTTPConnection("127.0.0.1", port or urlsplit(self.url).port, timeout=PATIENCE)
        try:
            connection.request("GET", path, headers={name.replace("_", "-"): headers[name] for name in headers})
            response = connection.getresponse()
            response.text = response.read().decode()
            return response
        finally:
            connection.close()

    def healthy(self):
        try:
            return self.get("/health/").status == 200
        except ConnectionError:
            return False

    def running(self):
        """The pid of each live server, by name: "postgres" or one of CHILDREN."""
        files = {name: self._pid_file(name) for name in ("postgres", *CHILDREN)}
        return {name: file.pid for name, file in files.items() if file.file.exists() and file.alive and file.pid}

    def kill(self, name):
        """Sends kill -9 to one server's main process, and returns its pid."""
        eventually(lambda: name in self.running())
        pid = self.running()[name]
        os.kill(pid, signal.SIGKILL)
        return pid

    def _pid_file(self, name):
        return PidFile(self.home.run / ("postgres.pid" if name == "postgres" else f"child-{name}.pid"))
