"""Signed-in people, who send a served site what its pages would."""

import http.client
import json
import secrets
from contextlib import closing
from urllib.parse import urlencode, urlsplit
from uuid import uuid4

from tests.site import PATIENCE

NO_ANSWER = (OSError, http.client.HTTPException)
_FETCH = {"X-Requested-With": "fetch"}


class Person:
    def __init__(self, site, session):
        self.site = site
        token = secrets.token_hex(16)
        self._headers = {"Cookie": f"sessionid={session}; csrftoken={token}", "X-CSRFToken": token}

    def ask(self, path, body=None, headers=_FETCH):
        """GETs, or POSTs `body`. The reply's body is its `text`."""
        port = urlsplit(self.site.url).port
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
            connection.request("GET" if body is None else "POST", path, body, self._headers | headers)
            reply = connection.getresponse()
            reply.text = reply.read().decode()
            return reply

    def submit(self, path, **fields):
        return self.ask(path, urlencode(fields), {"Content-Type": "application/x-www-form-urlencoded"})

    def upload(self, name, content):
        boundary = uuid4().hex
        listing = json.dumps([["run.json", len(content)]]).encode()
        parts = {'"name"': name.encode(), '"listing"; filename="l"': listing, '"bytes"; filename="b"': content}
        body = b"".join(
            f"--{boundary}\r\nContent-Disposition: form-data; name={field}\r\n\r\n".encode() + value + b"\r\n"
            for field, value in parts.items()
        )
        headers = _FETCH | {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        return self.ask("/runs/upload/", body + f"--{boundary}--\r\n".encode(), headers)


class Annotator(Person):
    def __init__(self, site, session, queue, size):
        super().__init__(site, session)
        self.items = [f"/review/{queue}/{position}/" for position in range(1, size + 1)]
        self.acknowledged = set()
        self._submissions = {}

    def save(self, item, value="pass"):
        """Saving an item again repeats the request, as the page does after a failure."""
        submission = self._submissions.setdefault(item, uuid4().hex)
        body = json.dumps({"value": value, "submission": submission, "note": "Checked.", "seconds": 2})
        reply = self.ask(f"{item}label/", body, _FETCH | {"Content-Type": "application/json"})
        if reply.status == 200:
            self.acknowledged.add((item, submission, value))
        return reply


def job_of(reply):
    assert reply.status == 202, reply.text
    return int(json.loads(reply.text)["url"].strip("/").rpartition("/")[2])


def check_labels(lab, audit, annotators):
    """The site holds each acknowledged label once and no other, and its counts agree. Returns how many."""
    acknowledged = sorted(list(label) for one in annotators for label in one.acknowledged)
    stored, in_queues, in_items = lab.ask("labels", audit)
    assert sorted(stored) == acknowledged, f"{len(stored)} labels are stored, {len(acknowledged)} were acknowledged"
    assert in_queues == in_items == len(stored), f"{len(stored)} labels are counted as {in_queues} and {in_items}"
    return len(stored)
