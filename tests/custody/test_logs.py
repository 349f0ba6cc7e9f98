import json
import logging
import re
import sys

import pytest

from harnesslab.logs import JsonFormatter, PlainFormatter
from tests.site import eventually


@pytest.mark.parametrize("formatter", [PlainFormatter(), JsonFormatter()])
def test_secrets_are_hidden_in_messages_and_tracebacks(formatter):
    try:
        raise ValueError("redis://:hunter2@broker/0 refused Bearer hunter2")
    except ValueError:
        record = logging.makeLogRecord({"msg": "Error: %s", "args": ("/reset/hunter2/",), "exc_info": sys.exc_info()})
    line = formatter.format(record)
    assert "hunter2" not in line and "redis://[hidden]@broker/0" in line and "/reset/[hidden]/" in line


def test_a_served_site_logs_json_without_tokens(site):
    site.env["HARNESSLAB_LOG"] = "json"
    site.serve(command="web")
    token = re.search(r"/join/(\S+)/", site.log)[1]
    for path in ("/health/", f"/join/{token}/", f"/login/?next=/join/{token}/", f"/jion/{token}"):
        site.get(path)
    site.get("/login/", **{"Bad Name": "x"})  # gunicorn's own complaint
    eventually(lambda: "gunicorn.error" in site.log)
    lines = site.log.splitlines()[2:]  # after the greeting, which hands over the link
    assert token not in "".join(lines)
    requests = [(line["path"], line["status"]) for line in map(json.loads, lines) if "path" in line]
    assert requests == [("/join/[hidden]/", 200), ("/login/", 200), ("/jion/[hidden]", 404)]
