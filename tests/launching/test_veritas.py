import json
import subprocess
import sys

import msgspec
import pytest

from benchmarks.diagnostics.examiners import examine
from benchmarks.formats.reading import SourceFile
from benchmarks.formats.registry import recognise
from benchmarks.veritas.attempt import Attempt
from benchmarks.veritas.loading import load_suite, load_task
from benchmarks.veritas.mcp_provider import connect
from harnesslab.errors import Refusal
from tests import mcp_server
from tests.launching.test_launching import command, made
from tests.llm_server import Reply
from tests.veritas_agents import REPAIRING, SHOP, following, playing, write_suite

NOTES = {
    "domain.yaml": "servers: [notes]",
    "add.yaml": """
user: Add a note titled tea that says Green.
sets: {notes.list_notes.tea: Green}
expect: len(list_notes()) == 2
reference: add_note('tea', 'Green')
alternative: ["add_note('milk', 'x')", "add_note('tea', 'Green')"]
wrong: ["add_note('tea', 'Green')", "add_note('jam', 'Red')"]
""",
}


def configure(scratch, text):
    with (scratch / "config.toml").open("a") as config:
        config.write("\n" + text)


def launch(suite, *more):
    return made("launch", "veritas", f"--suite={suite}", "--model=scripted/scripted", *more)[0]


def scores(run):
    """Passed, failed and errors: with repair, then on the first attempt."""
    found = {each["name"]: each for each in command("report", run.name)["evaluators"]}
    names = ("veritas", "veritas first attempt")
    return [tuple(found[name][key] for key in ("passed", "failed", "errors")) for name in names]


@pytest.fixture
def shop(model, scratch):
    configure(scratch, write_suite(scratch / "suite", "shop", SHOP))
    return model


@pytest.fixture
def notes_url():
    with subprocess.Popen([sys.executable, mcp_server.__file__, "http"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip(), server
        finally:
            server.kill()


def test_reference_solutions_pass_wrong_ones_fail_and_a_retry_mends_them(model):
    tasks = load_suite(only=["banking"])
    cases = ["--cases", *(task.id for task in tasks)]
    model.script = playing(tasks, "wrong")
    bad = launch("core", *cases)
    assert scores(bad)[0] == (0, len(tasks), 0)
    assert bad.job.calls == len(model.requests)
    model.script = playing(tasks, "reference")
    good = launch("core", *cases)
    assert scores(good) == [(len(tasks), 0, 0)] * 2
    assert command("compare", good.name, bad.name)["only_a"] == len(tasks)
    assert scores(made("retry", bad.name, "--cases", tasks[0].id)[-1])[0] == (1, len(tasks) - 1, 0)


def test_success_after_repair_is_counted_apart_in_every_trial(shop):
    shop.script = following(lambda _: REPAIRING)
    assert scores(launch("own", "--trials=2")) == [(2, 0, 0), (0, 2, 0)]
    assert not any("stock.ink" in request.text for request in shop.requests)


@pytest.mark.parametrize(
    ("answer", "score"),
    [({"reason": "Rude.", "met": False}, (0, 1, 0)), ("Fine by me", (0, 0, 1)), (Reply(status=400), (0, 0, 1))],
)
def test_a_judge_can_object_but_its_silence_decides_nothing(shop, answer, score):
    shop.script = following(lambda _: REPAIRING, lambda request: answer)
    assert scores(launch("own"))[0] == score


def test_the_judge_is_not_asked_after_a_failed_gate_and_an_outage_is_an_error(shop):
    shop.script = following(lambda _: [[], *REPAIRING[1:]])
    assert scores(launch("own"))[0] == (0, 1, 0)
    assert not any("response_format" in request.body for request in shop.requests)
    shop.script = lambda request: Reply(status=400)
    assert scores(launch("own")) == [(0, 0, 1)] * 2


def test_a_played_record_is_read_and_shows_annotators_no_gate(shop, scratch):
    moves = ["sell('pens', 1)", "say Sold.", "sell('ink', 1)", "say Sorry.", "sell('ink', 1)", "say Sold."]
    for move in moves:
        command_words = ["play", scratch / "try.json", move, "--task=shop/two-sales", f"--suite={scratch / 'suite'}"]
        command("veritas", *command_words)
    path = scratch / "try.jsonl"
    (attempt,) = recognise([SourceFile(path, path.name)]).readings[0].attempts
    record = attempt.trajectory
    conduct, examination = examine(record, attempt.verdicts)
    assert [verdict.outcome for verdict in attempt.verdicts] == ["fail", "fail"]
    assert [step.id for step in record.steps if step.writes] == ["t1c0", "t2c0", "t2c1"]
    assert [(each.step, each.path, each.after) for each in conduct.changes] == [
        ("t1c0", "stock.pens", "4"),
        ("t2c1", "stock.ink", "1"),
    ]
    assert [(panel.after, panel.failed) for panel in examination.panels] == [
        ("t1a", True),
        ("t2r0", False),
        ("t2a", False),
    ]
    assert (examination.parts.invocation.outcome, examination.parts.verification.outcome) == ("pass", "fail")
    seen = msgspec.json.encode([msgspec.structs.replace(record, extra={}), conduct]).decode()
    assert not [check.subject for check in attempt.verdicts[0].evidence.checks if check.subject[8:] in seen]
    path.write_text(path.read_text().splitlines()[1])
    with pytest.raises(Refusal, match="without the turn before it"):
        list(recognise([SourceFile(path, path.name)]).readings[0].attempts)


def test_a_stdio_server_is_fresh_for_each_attempt(model, scratch):
    server = f"[mcp.notes]\ncommand = {json.dumps([sys.executable, mcp_server.__file__])}\n"
    configure(scratch, write_suite(scratch / "suite", "notes", NOTES) + server)
    model.script = following(lambda _: [[("add_note", {"title": "tea", "text": "Green"})]])
    assert scores(launch("own", "--trials=2")) == [(2, 0, 0)] * 2
    assert not any("already a note" in request.text for request in model.requests)


def test_an_http_server_is_reset_probed_and_never_blamed_on_the_agent(model, scratch, notes_url):
    url, server = notes_url
    configure(scratch, write_suite(scratch / "suite", "notes", NOTES) + f'[mcp.notes]\nurl="{url}"\nreset="restore"\n')
    report = command("veritas", "check", f"--suite={scratch / 'suite'}")
    assert report["probes"] > 5 and (report["false_passes"], report["false_fails"]) == (0, 0)
    task = load_task("notes/add", scratch / "suite")
    model.script = playing([task], "reference")
    assert scores(launch("own", "--trials=3"))[0] == (3, 0, 0)
    assert "restore" not in str(model.requests[0].body["tools"])
    with pytest.raises(Refusal, match="notes did not answer"), Attempt(task, providers=connect(task)) as attempt:
        server.kill()
        server.wait()
        attempt.say("Done.")
