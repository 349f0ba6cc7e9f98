import json
from contextlib import suppress

import psycopg
import pytest

from tests.faults.disk import full_disk
from tests.faults.lab import CASES, new_run
from tests.faults.people import NO_ANSWER, check_labels, job_of
from tests.site import PATIENCE, eventually


def crash_postgres(lab, lead):
    """Postgres stops when it has no room for its write-ahead log."""
    with lab.connection() as connection, pytest.raises(psycopg.OperationalError):
        for _ in range(100):
            connection.execute("SELECT pg_logical_emit_message(false, 'filler', repeat('x', 4000000))")
    page = lead.ask("/runs/", headers={})
    assert page.status == 200 or (page.status == 503 and "The database stopped answering" in page.text)
    eventually(lambda: "Trying again" in lab.site.log or lab.site.healthy())


def test_a_full_disk_is_named_and_loses_nothing(served, tmp_path):
    file = tmp_path / "run.json"
    file.write_bytes(new_run(300) + b" " * 3_000_000)  # too large for the web server to keep in memory
    audit, (annotator,) = served.audit(1)
    assert annotator.save(annotator.items[0]).status == 200
    lead = served.lead()
    served.settle()
    trajectories, runs = served.ask("stored")

    with full_disk(served.site) as popen:
        refused = lead.upload("roomy", file.read_bytes())
        assert refused.status == 503 and "disk is full" in json.loads(refused.text)["detail"]
        command = served.site.start("import", file, **popen)
        stdout, stderr = command.communicate(timeout=PATIENCE)
        assert (command.returncode, stdout, stderr.count("\n")) == (1, "", 1), stderr
        assert any(cause in stderr for cause in ("disk is full", "No space left", "File too large")), stderr
        for item in annotator.items[1:]:
            with suppress(*NO_ANSWER):
                reply = annotator.save(item)
                assert reply.status == 200 or "disk is full" in reply.text, reply.text
        if served.site.home.path.is_mount():
            crash_postgres(served, lead)

    served.settle()
    check_labels(served, audit, [annotator])
    assert served.ask("stored") == [trajectories, runs]
    assert {annotator.save(item).status for item in annotator.items} == {200}
    assert check_labels(served, audit, [annotator]) == len(CASES)
    served.wait_for(job_of(lead.upload("roomy", file.read_bytes())))
    assert served.ask("stored") == [trajectories + 300, runs | {"roomy": 300}]
    served.settle()
