"""Potato under gunicorn. It keeps its state in memory, so it runs as one process with threads."""

import json
import os
import re
import shutil

from tests.perf.cache import peer_venv
from tests.perf.client import Client
from tests.perf.memory import pss
from tests.perf.products.product import ANNOTATORS, HITS, PAGE_ROWS, PASSWORD, Cost, Product
from tests.perf.products.servers import PeerServer, bare_environment

_GUNICORN = (
    "--bind {socket} --workers 1 --threads 4 --timeout 0 --graceful-timeout 2 --no-control-socket timed_potato:app"
)
_ADMIN = {"X-API-Key": PASSWORD}
_VERSION = "2.12.1"
_CONFIG = {
    "annotation_task_name": "Benchmark",
    "task_dir": ".",
    "output_annotation_dir": "output",
    "data_files": ["data.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "question"},
    "user_config": {"allow_all_users": True},
    "secret_key": PASSWORD,
    "admin_api_key": PASSWORD,
    "assignment_strategy": "fixed_order",
    "num_annotators_per_item": len(ANNOTATORS),
    "instance_display": {
        "fields": [{"key": "question", "type": "text"}, {"key": "conversation", "type": "agent_trace"}]
    },
    "annotation_schemes": [
        {"annotation_type": "radio", "name": "verdict", "description": "Verdict", "labels": ["pass", "fail", "unsure"]}
    ],
}
# Potato has no import step: it reads the data as it starts. This times that part.
# It searches only the field named by `text_key`, and naming the transcript there would add to its pages and its start.
# So its own indexer is run over the transcripts on request.
_APP = """
import pathlib, time
from potato import flask_server

def timed(*arguments, load=flask_server.load_all_data):
    began = time.perf_counter()
    load(*arguments)
    pathlib.Path("load-seconds").write_text(str(time.perf_counter() - began))

flask_server.load_all_data = timed
potato = flask_server.create_app("config.yaml")

def app(environ, respond):
    if environ["PATH_INFO"] != "/index-transcripts":
        return potato(environ, respond)
    from potato.search import reindex_from_item_state
    count = reindex_from_item_state({**flask_server.config, "item_properties": {"text_key": "conversation"}})
    respond("200 OK", [])
    return [str(count).encode()]
"""


class Potato(Product):
    name = f"Potato {_VERSION}"
    measurements = ("import", "submit", "server", "first-load", "list", "search", "start")
    shown = """() => document.querySelector(".agent-trace-step")?.offsetHeight
        && document.getElementById("instance_id")?.value"""
    _server = None

    def install(self):
        self._bin = peer_venv("potato", f"potato-annotation=={_VERSION}", "gunicorn==27.0.1")

    def load(self):
        """Reading the converted file into memory, where it stays. The conversion and the rest of its start are free."""
        self.folder.mkdir()
        shutil.copyfile(self.run.dialogues, self.folder / "data.jsonl")
        (self.folder / "config.yaml").write_text(json.dumps(_CONFIG))
        (self.folder / "timed_potato.py").write_text(_APP)
        os.sync()
        self.start()
        return Cost(float((self.folder / "load-seconds").read_text()), pss(self.pid))

    def start(self):
        self._server = PeerServer(self._bin / "gunicorn", _GUNICORN, self.folder, bare_environment(self.folder))
        self.url, self.pid = self._server.url, self._server.process.pid
        self._server.wait_for("/")

    def close(self):
        if self._server:
            self._server.stop()
        for file in self.folder.glob("project.sqlite*"):  # or its next start would pay for emptying the search index
            file.unlink()
        self._server = None

    def sign_in(self, page, annotator):
        page.request.post("/register", form={"action": "signup", "email": annotator, "pass": PASSWORD})
        page.goto("/annotate")
        page.wait_for_selector("#next-btn")

    def review_path(self, annotator, index):
        return "/annotate"

    def choose(self, page, value):
        page.check(f"input[type=radio][value={value}]")
        page.hover("#next-btn")
        return lambda: (page.mouse.down(), page.mouse.up())

    def save_and_next(self, client, annotator, index, value):
        case, following = self.run.cases[index : index + 2]
        label = {"instance_id": case, "annotations": {f"verdict:{value}": value}, "span_annotations": []}
        client.ask("/updateinstance", label)
        client.ask("/annotate", {"action": "next_instance", "instance_id": case}, {"X-Potato-Navigation": "1"})
        shown = re.search(r'<input[^>]* id="instance_id"[^>]*>', client.ask("/annotate"))[0]
        assert f'"{following}"' in shown, shown

    def stored_labels(self, annotator):
        state = json.loads((self.folder / "output" / annotator / "user_state.json").read_text())
        return [(case, value) for case, labels in state["instance_id_to_label_to_value"].items() for _, value in labels]

    def list_page(self, client, number):
        path = f"/admin/api/instances?filter_completion=incomplete&page={number}&page_size={PAGE_ROWS}"
        return [row["id"] for row in json.loads(client.ask(path, headers=_ADMIN))["instances"]]

    def index_transcripts(self):
        client = Client(self.url)
        assert int(client.ask("/index-transcripts")) == len(self.run.cases)
        return client.seconds

    def search(self, client, word):
        reply = client.ask(f"/admin/api/search?q={word}&limit={HITS}", headers=_ADMIN)
        return [hit["id"] for hit in json.loads(reply)["results"]]
