import json
import random
from functools import cache

import pytest

from benchmarks.diagnostics.bfcl import examine
from benchmarks.diagnostics.bfcl_state import FOLDER, plain
from benchmarks.diagnostics.examination import Subject
from benchmarks.diagnostics.kinds import KINDS
from benchmarks.formats.bfcl.references import reference_of
from benchmarks.trajectory import Evidence, Snapshot, Step, Task, Tool, Trajectory, Verdict
from tests.corpus import corpus
from tests.formats.samples import read

PASS, FAIL = Verdict("bfcl", "pass"), Verdict("bfcl", "fail")


@cache
def examined(run):
    (reading,) = read(corpus(f"bfcl/{run}"), corpus("bfcl/dataset-bfcl-eval-2026.3.23"))
    return {a.trajectory.case: (a, examine(Subject(a.trajectory, a.verdicts, []))) for a in reading.attempts}


def kinds(examination):
    return [finding.kind for finding in examination.findings]


def found(run, kind):
    return {case for case, (_, examination) in examined(run).items() if kind in kinds(examination)}


def one(suite, steps, verdict, accepted=None, **fields):
    task = Task(reference=reference_of(accepted, suite, [])) if accepted else Task()
    record = Trajectory("bfcl", f"{suite}_0", suite, task=task, steps=steps, tools=[Tool("math.area")], **fields)
    return examine(Subject(record, [verdict], []))


def call(name, turn=1, writes=False, **arguments):
    return Step(f"{turn}{name}", "call", turn, name=name, arguments=json.dumps(arguments), writes=writes)


def test_real_cosmetic_mismatches_are_found_and_left_undecided():
    cases = found("v4-glyphh-ada-no-logs", "cosmetic_state_mismatch")
    assert cases == {"multi_turn_long_context_184", *(f"multi_turn_miss_param_{n}" for n in (53, 147, 184))}
    assert {examined("v4-glyphh-ada-no-logs")[case][1].corrected[0].outcome for case in cases} == {"abstain"}


def test_a_file_in_another_folder_is_not_cosmetic_though_the_reprs_differ_only_in_brackets():
    _, examination = examined("v4-glyphh-ada-no-logs")["multi_turn_long_context_36"]
    assert [(row.label, row.expected, row.actual) for row in examination.panels[1].rows] == [
        ('GorillaFileSystem.root["alex/documents/project_summary.txt"]', '""', "(absent)"),
        ('GorillaFileSystem.root["alex/project_summary.txt"]', "(absent)", '""'),
    ]
    assert examination.corrected[0].outcome == "fail"


def test_no_xlam_state_mismatch_is_cosmetic_and_each_has_a_diff():
    mismatches = [e for a, e in examined("v3-xlam-2-8b-fc").values() if "state_mismatch" in a.verdicts[0].problem]
    assert len(mismatches) == 26
    for examination in mismatches:
        assert "cosmetic_state_mismatch" not in kinds(examination)
        assert any(panel.title.endswith("what differs") and panel.rows for panel in examination.panels)
    assert found("v3-xlam-2-8b-fc", "right_state_a_turn_later") == {"multi_turn_base_79"}


def test_only_writes_make_an_unchecked_turn():
    cases = found("v4-glyphh-ada-no-logs", "unchecked_turn")
    assert len(cases) == 24
    assert all("miss_param" in case for case in cases)


@pytest.mark.parametrize("run", ["v3-xlam-2-8b-fc", "v4-glyphh-ada-no-logs", "v4-qwen3-4b-prompting"])
def test_real_failures_open_at_a_panel_and_never_pass_without_replay(run):
    for attempt, examination in examined(run).values():
        steps = {"", *(step.id for step in attempt.trajectory.steps)}
        assert {panel.after for panel in examination.panels} <= steps
        assert set(kinds(examination)) <= KINDS.keys()
        if attempt.verdicts[0].outcome == "fail":
            assert any(panel.failed for panel in examination.panels)
            assert examination.corrected[0].outcome != "pass"


@pytest.mark.parametrize(("after", "outcome"), [({"fuel": 1}, "pass"), ({"fuel": 9}, "fail")])
def test_snapshots_decide_an_asking_turn(after, outcome):
    states = [Snapshot(0, {"Car": {"fuel": 1}}), Snapshot(1, {"Car": after})]
    steps = [call("fill", writes=True), call("look", 2)]
    examination = one("multi_turn_miss_param", steps, PASS, [[], ["look()"]], states=states)
    assert examination.corrected[0].outcome == outcome
    assert kinds(examination) == ["unchecked_turn"] * (outcome == "fail")


@pytest.mark.parametrize(("actual", "outcome"), [("owe 5", "abstain"), ("Owe -5.", "fail"), ("Owe 6.", "fail")])
def test_a_number_or_sign_is_never_cosmetic(actual, outcome):
    details = {"differences": {"note": {"model": actual, "ground_truth": "Owe 5."}}}
    verdict = Verdict("bfcl", "fail", evidence=Evidence(extra={"details": details, "execution_result": [{}]}))
    assert one("multi_turn_base", [call("say")], verdict, [["say()"]]).corrected[0].outcome == outcome


@pytest.mark.parametrize(
    ("verdict", "kind"), [(FAIL, "infrastructure_scored_as_failure"), (PASS, "outage_scored_as_pass")]
)
def test_an_outage_is_an_error(verdict, kind):
    examination = one("irrelevance", [], verdict, ending="error", extra={"error": "timed out"})
    assert (kinds(examination), examination.corrected[0].outcome) == ([kind], "error")


@pytest.mark.parametrize(
    ("reply", "expected", "outcome"),
    [
        ("[math.area(side=", ["malformed_call_passed"], "fail"),
        ('<tool_call>{"name": "x", ', ["malformed_call_passed"], "fail"),
        ("I cannot use math.area(side) for this.", [], "pass"),
        ("f(x) is 4.", [], "pass"),
        ("[]", [], "pass"),
        (" ", ["passes_without_action"], "pass"),
    ],
)
def test_irrelevance_passes(reply, expected, outcome):
    examination = one("irrelevance", [Step("a", "assistant", 1, reply)], PASS)
    assert (kinds(examination), examination.corrected[0].outcome) == (expected, outcome)


def test_arguments_are_set_against_the_accepted_values():
    accepted = [{"area": {"side": [2, 3], "unit": ["cm", ""], "exact": [True]}}]
    examination = one("simple_python", [call("area", side=4, exact=True, colour="red")], FAIL, accepted)
    assert [(row.label, row.expected, row.met) for row in examination.panels[0].rows[1:]] == [
        ("side", "2 or 3", False),
        ("unit", '"cm" or left out', True),
        ("exact", "true", True),
        ("colour", "left out", False),
    ]
    assert (examination.parts.invocation.outcome, examination.parts.verification.outcome) == ("fail", "n/a")


def test_any_file_system_is_read_back():
    chance = random.Random(0)

    def folder(name, parent, path, files):
        files[path] = FOLDER
        entries = []
        for child in chance.sample(["a", "it's", "b c.txt", "d,e"], chance.randint(0, 3)):
            if chance.random() < 0.3:
                entries.append(f"{child!r}: {folder(child, name, f'{path}{child}/', files)}")
            else:
                files[path + child] = "".join(chance.choices(["x", ">>", "}", "\n", ", ", "'"], k=chance.randint(0, 5)))
                entries.append(f"{child!r}: <<File: {child}, Content: {files[path + child]}>>")
        return f"<Directory: {name}, Parent: {parent}, Contents: {{{', '.join(entries)}}}>"

    for _ in range(300):
        files = {}
        text = folder("home", None, "home/", files)
        assert plain({"Files": {"root": text}}) == {"Files": {"root": files}}
        assert plain({"root": text[:-1]}) == {"root": text[:-1]}
