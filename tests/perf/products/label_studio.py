"""Label Studio under uWSGI with two workers, on a Postgres set up as Harness Lab's is, with its telemetry off."""

import json
import mmap
import re
import shutil
import subprocess
from contextlib import ExitStack
from itertools import islice
from urllib.parse import urlencode

from harnesslab.local.home import Home
from harnesslab.local.postgres import NAME, PORT, Postgres
from tests.perf.cache import cached, peer_venv
from tests.perf.client import Client
from tests.perf.memory import peak_of
from tests.perf.products.product import ANNOTATORS, PAGE_ROWS, PASSWORD, Cost, Product
from tests.perf.products.servers import PeerServer, bare_environment, query, table_bytes

_VERSION = "1.23.2"
_EMAIL, _TOKEN = "annotator@example.org", "b" * 40
_AUTHORIZED = {"Authorization": f"Token {_TOKEN}"}
_BATCH = 1900  # keeps a request under its size limit
_SETTINGS = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
    "DEBUG": "false",
    "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true",
    "DJANGO_DB": "default",
    "POSTGRE_NAME": NAME,
    "POSTGRE_USER": NAME,
    "POSTGRE_PORT": str(PORT),
}
_UWSGI = (
    "--http-socket {socket} --module offline:application --master --processes 2 --need-app --die-on-term "
    "--buffer-size 65535 --socket-timeout 300 --disable-logging --add-header Connection:close"
)
# The view at /heidi-tips fetches from the internet.
_APP = """
from label_studio.server import _setup_env
_setup_env()
from core.wsgi import application as label_studio

def application(environ, respond):
    if environ["PATH_INFO"].startswith("/heidi-tips"):
        respond("404 Not Found", [("Content-Length", "0")])
        return []
    return label_studio(environ, respond)
"""
_LAYOUT = """<View>
  <View className="bench-question"><Text name="question" value="$question"/></View>
  <View className="bench-dialogue">
    <Paragraphs name="conversation" value="$conversation" layout="dialogue" nameKey="speaker" textKey="text"/>
  </View>
  <Choices name="verdict" toName="conversation">
    <Choice value="pass"/><Choice value="fail"/><Choice value="unsure"/>
  </Choices>
</View>"""
_UNLABELLED = {"filter": "filter:tasks:total_annotations", "operator": "equal", "type": "Number", "value": 0}


class LabelStudio(Product):
    name = f"Label Studio {_VERSION}"
    measurements = ("import", "storage", "submit", "list", "memory", "export")
    shown = """() => document.querySelector(".bench-dialogue [class*=phrase]")?.offsetHeight
        && document.querySelector(".bench-question")?.textContent"""

    def __init__(self, run, folder):
        super().__init__(run, folder)
        self._home, self._running = Home(folder), ExitStack()

    def install(self):
        self._bin = peer_venv("label-studio", f"label-studio[uwsgi]=={_VERSION}")
        self._empty = cached("label-studio-database", f"{_VERSION} {_EMAIL} {PASSWORD} {_TOKEN}", self._migrate)

    def _migrate(self, kept):
        self._home.prepare()
        account = ["--username", _EMAIL, "--password", PASSWORD, "--user-token", _TOKEN, "--enable-legacy-api-token"]
        with Postgres(self._home).in_use():
            command = [self._bin / "label-studio", "init", *account, "-q", "Empty"]
            done = subprocess.run(command, env=self._environment(), cwd=self.folder, capture_output=True, text=True)
            assert not done.returncode, done.stderr[-3000:]
        shutil.copytree(self._home.postgres_data, kept / "postgres")
        shutil.rmtree(self.folder)

    def _environment(self):
        places = {"LABEL_STUDIO_BASE_DATA_DIR": self.folder / "data", "POSTGRE_HOST": self._home.postgres_sockets}
        return bare_environment(self.folder) | _SETTINGS | {name: str(path) for name, path in places.items()}

    def load(self):
        """The import requests alone: converting the file and cutting it into batches are not counted."""
        self._home.prepare()
        shutil.copytree(self._empty / "postgres", self._home.postgres_data)
        (self.folder / "offline.py").write_text(_APP)
        self.start()
        settings = {"title": "Benchmark", "label_config": _LAYOUT, "maximum_annotations": len(ANNOTATORS)}
        self._project = json.loads(Client(self.url).ask("/api/projects/", settings, _AUTHORIZED))["id"]
        self._bytes_before = table_bytes(self._home)
        client = Client(self.url)
        with self.run.dialogues.open("rb") as lines, peak_of(self.pid) as peak:
            while batch := list(islice(lines, _BATCH)):
                tasks = b"[%s]" % b",".join(b'{"data":%s}' % line for line in batch)
                client.ask(f"/api/projects/{self._project}/import", tasks, _AUTHORIZED)
        assert query(self._home, "SELECT count(*) FROM task") == [(len(self.run.cases),)]
        return Cost(client.seconds, peak.bytes)

    def start(self):
        self._running.enter_context(Postgres(self._home).in_use())
        server = PeerServer(self._bin / "pyuwsgi", _UWSGI, self.folder, self._environment())
        self._running.callback(server.stop)
        self.url, self.pid = server.url, server.process.pid
        server.wait_for("/user/login/")

    def close(self):
        self._running.close()

    def sign_in(self, page, annotator):
        """It labels in one measurement only, so one account is enough."""
        page.goto("/user/login/")
        page.fill("[name=email]", _EMAIL)
        page.fill("[name=password]", PASSWORD)
        page.press("[name=password]", "Enter")
        page.wait_for_url(lambda url: "/user/login" not in url)

    def review_path(self, annotator, index):
        return f"/projects/{self._project}/data?labeling=1"

    def choose(self, page, value):
        page.check(f"input[name={value}]")
        page.get_by_role("button", name=re.compile("^submit", re.IGNORECASE)).first.hover()
        return lambda: (page.mouse.down(), page.mouse.up())

    def stored_labels(self, annotator):
        value = "result #>> '{0,value,choices,0}'"
        return query(self._home, f"SELECT data ->> 'id', {value} FROM task_completion JOIN task ON task.id = task_id")

    def list_page(self, client, number):
        filters = json.dumps({"filters": {"conjunction": "and", "items": [_UNLABELLED]}})
        asked = urlencode({"project": self._project, "page": number, "page_size": PAGE_ROWS, "query": filters})
        tasks = json.loads(client.ask(f"/api/tasks/?{asked}", headers=_AUTHORIZED))["tasks"]
        assert not any(task["total_annotations"] for task in tasks)
        return [task["data"]["id"] for task in tasks]

    def export(self, file):
        """Its download of every task as JSON."""
        client = Client(self.url)
        path = f"/api/projects/{self._project}/export?exportType=JSON&download_all_tasks=true"
        with peak_of(self.pid) as peak:
            client.download(path, file, _AUTHORIZED)
        return Cost(client.seconds, peak.bytes)

    def count_exported(self, file):
        with file.open("rb") as source, mmap.mmap(source.fileno(), 0, prot=mmap.PROT_READ) as content:
            return len(re.findall(rb'"conversation": ?\[', content))

    def stored_bytes(self):
        """It keeps no original of what is sent to its API, and has no search index."""
        return {"database": table_bytes(self._home) - self._bytes_before}
