"""Potato under gunicorn. It keeps its state in memory, so it runs as one process with threads."""

import json
import os
import re
import shutil
import socket
import subprocess

from tests.perf.client import Client
from tests.perf.products.product import ANNOTATORS, PASSWORD, Product, peer_venv

_VERSION = "2.12.1"
_CONFIG = {
    "annotation_task_name": "Benchmark",
    "task_dir": ".",
    "output_annotation_dir": "output",
    "data_files": ["data.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "question"},
    "user_config": {"allow_all_users": True},
    "secret_key": PASSWORD,
    "assignment_strategy": "fixed_order",
    "num_annotators_per_item": len(ANNOTATORS),
    "instance_display": {
        "fields": [{"key": "question", "type": "text"}, {"key": "conversation", "type": "agent_trace"}]
    },
    "annotation_schemes": [
        {"annotation_type": "radio", "name": "verdict", "description": "Verdict", "labels": ["pass", "fail", "unsure"]}
    ],
}
# Potato has no import step: it reads the data as it starts. This times that part and changes nothing else.
_APP = """
import pathlib, time
from potato import flask_server

def timed(*arguments, load=flask_server.load_all_data):
    began = time.perf_counter()
    load(*arguments)
    pathlib.Path("load-seconds").write_text(str(time.perf_counter() - began))

flask_server.load_all_data = timed
app = flask_server.create_app("config.yaml")
"""


class Potato(Product):
    name = f"Potato {_VERSION}"
    shown = """() => document.querySelector(".agent-trace-step")?.offsetHeight
        && document.getElementById("instance_id")?.value"""
    _server = None

    def install(self):
        self._bin = peer_venv("potato", f"potato-annotation=={_VERSION}", "gunicorn==27.0.1")

    def load(self):
        """Reading the converted file into memory. Neither the conversion nor the rest of its start is counted."""
        self.close()
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        (self.folder / "data.jsonl").hardlink_to(self.run.dialogues)
        (self.folder / "config.yaml").write_text(json.dumps(_CONFIG))
        (self.folder / "timed_potato.py").write_text(_APP)
        self.start()
        return float((self.folder / "load-seconds").read_text())

    def start(self):
        log = self.folder / "server.log"
        with socket.create_server(("127.0.0.1", 0)) as listener, log.open("w") as output:
            options = f"--bind fd://{listener.fileno()} --workers 1 --threads 4 --timeout 0 --no-control-socket"
            self._server = subprocess.Popen(
                [self._bin / "gunicorn", *options.split(), "timed_potato:app"],
                cwd=self.folder,
                env={"PATH": os.environ["PATH"], "HOME": str(self.folder), "LANG": "C.UTF-8"},
                pass_fds=[listener.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
            self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            Client(self.url).ask("/")  # waits in the socket's backlog until the worker is ready
        except ConnectionError as error:
            raise RuntimeError(f"Potato did not start:\n{log.read_text()[-3000:]}") from error

    def close(self):
        if self._server:
            self._server.terminate()
            self._server.wait()
        self._server = self.url = None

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
