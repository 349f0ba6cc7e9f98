"""Two at once. A lock holds both back until both have arrived."""

import json
from concurrent.futures import ThreadPoolExecutor

from tests.faults.lab import new_run
from tests.faults.people import check_labels, job_of
from tests.site import PATIENCE, eventually


def together(held, *calls):
    with ThreadPoolExecutor(len(calls)) as pool:
        with held as waiting:
            futures = [pool.submit(call) for call in calls]
            eventually(lambda: waiting() >= len(calls))
        return [future.result() for future in futures]


def test_of_two_leads_ruling_on_one_item_the_second_is_told(served):
    audit, annotators = served.audit(2)
    for annotator, value in zip(annotators, ("pass", "fail"), strict=True):
        for item in annotator.items[:13]:  # over half of each queue, so that they meet
            annotator.save(item, value)
    item, version = served.ask("disputed", audit)

    def ruling(outcome):
        lead = served.lead()
        return lambda: (lead.submit(f"/audits/items/{item}/", outcome=outcome, reason="So.", version=version), outcome)

    replies = together(served.holding("LOCK adjudication_item IN SHARE MODE"), ruling("pass"), ruling("fail"))
    (refused, _), (accepted, outcome) = sorted(replies, key=lambda pair: pair[0].status)
    assert (refused.status, accepted.status) == (200, 302)
    assert "This item changed while you were reading it" in refused.text
    assert served.ask("rulings", item) == [outcome, [outcome]]


def test_a_save_sent_twice_at_once_counts_once(served):
    audit, (annotator,) = served.audit(1)
    saves = [lambda: annotator.save(annotator.items[0]).status] * 2
    assert together(served.holding("LOCK adjudication_label IN SHARE MODE"), *saves) == [200, 200]
    assert check_labels(served, audit, [annotator]) == 1


def test_two_commands_and_an_upload_of_one_file_make_one_run(served, tmp_path):
    file = tmp_path / "run.json"
    file.write_bytes(new_run(30))
    trajectories, runs = served.ask("stored")
    with served.imports_held() as waiting:
        commands = [served.site.start("import", file, "--name", "twice", "--json") for _ in range(2)]
        eventually(lambda: waiting() >= 2)
        upload = job_of(served.lead().upload("twice", file.read_bytes()))
        eventually(lambda: waiting() >= 3)
    answers = [json.loads(command.communicate(timeout=PATIENCE)[0])["runs"] for command in commands]
    served.wait_for(upload)
    assert sorted((run["name"], run["created"]) for (run,) in answers) == [("twice", False), ("twice", True)]
    assert served.ask("stored") == [trajectories + 30, runs | {"twice": 30}]
    served.settle()
