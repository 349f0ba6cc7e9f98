"""kill -9, while people label, a file is half imported and a judge job is half done."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.faults.lab import CASES, CONCURRENCY, new_run
from tests.faults.people import NO_ANSWER, check_labels, job_of
from tests.site import PATIENCE, eventually

SIZE, SAVED_FIRST = 30, 4


def label_all(annotator):
    """Tries each item until it is acknowledged, and never again after that."""

    def saved(item):
        with suppress(*NO_ANSWER):
            reply = annotator.save(item)
            assert reply.status in (200, 500, 503) and "Traceback" not in reply.text
            return reply.status == 200

    for item in annotator.items[SAVED_FIRST:]:
        eventually(lambda item=item: saved(item))


def kill(site, victim):
    """Returns once whatever was killed can do no more."""
    names = {"workers": ["short-worker", "long-worker"]}.get(victim, [victim])
    for name in names:
        pid = site.running()[name]
        os.killpg(pid, signal.SIGKILL)
        eventually(lambda name=name, pid=pid: site.running().get(name) not in (None, pid))


@pytest.mark.parametrize("victim", ["web", "workers", "broker", "postgres"])
def test_nothing_is_lost_and_the_site_recovers_by_itself(served, judge, victim):
    audit, annotators = served.audit(3)
    for annotator in annotators:
        assert {annotator.save(item).status for item in annotator.items[:SAVED_FIRST]} == {200}
    lead, (trajectories, runs) = served.lead(), served.ask("stored")
    job = served.half_done()
    # A save stops halfway, with its item locked.
    saves_held = served.holding("LOCK adjudication_label IN SHARE MODE")
    with ThreadPoolExecutor() as pool:
        with served.imports_held(), saves_held as waiting:
            upload = job_of(lead.upload(f"past-{victim}", new_run(SIZE)))
            labelling = [pool.submit(label_all, annotator) for annotator in annotators]
            eventually(lambda: waiting() >= len(annotators) + 1)
            assert served.ask("stored") == [trajectories, runs]
            kill(served.site, victim)
        for one in labelling:
            one.result()
    assert check_labels(served, audit, annotators) == 3 * len(CASES)
    served.finish(job)
    assert len(judge.asked_again) <= (CONCURRENCY if victim in ("workers", "postgres") else 0)
    served.wait_for(upload)
    assert served.ask("stored") == [trajectories + SIZE, runs | {f"past-{victim}": SIZE}]
    served.settle()


@pytest.mark.parametrize("victim", ["command", "postgres"])
def test_a_broken_off_import_leaves_nothing_and_can_be_repeated(served, tmp_path, victim):
    file, name = tmp_path / "run.json", f"after-{victim}"
    file.write_bytes(new_run(SIZE))
    trajectories, runs = served.ask("stored")
    with served.imports_held() as waiting:
        command = served.site.start("import", file, "--name", name)
        eventually(waiting)
        command.kill() if victim == "command" else kill(served.site, victim)
        stdout, stderr = command.communicate(timeout=PATIENCE)
    assert command.returncode and not stdout
    if victim == "postgres":
        assert stderr.startswith("The database stopped answering") and stderr.count("\n") == 1
    served.settle()
    assert served.ask("stored") == [trajectories, runs]
    served.site.run("import", file, "--name", name)
    assert served.ask("stored") == [trajectories + SIZE, runs | {name: SIZE}]
    served.settle()
