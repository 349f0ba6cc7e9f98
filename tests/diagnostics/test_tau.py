import json
from collections import defaultdict

import pytest

from benchmarks.diagnostics.examination import Change, Subject
from benchmarks.diagnostics.kinds import KINDS
from benchmarks.diagnostics.tau import examine
from benchmarks.trajectory import Check, Evidence, ExpectedCall, Reference, Step, Task, Trajectory, Verdict
from tests.corpus import corpus
from tests.formats.samples import read

MOVE = {"user_id": "ann_1", "address1": "12 Elm St.", "zip": "10001"}


def examined(folder):
    attempts = [attempt for reading in read(corpus(f"tau2/{folder}")) for attempt in reading.attempts]
    return [(a, examine(Subject(a.trajectory, a.verdicts, []))) for a in attempts]


def cases_by_kind(results):
    cases = defaultdict(set)
    for attempt, examination in results:
        for finding in examination.findings:
            assert finding.kind in KINDS
            cases[finding.kind].add(int(attempt.trajectory.case))
    return cases


def case(given=MOVE, *, wanted=MOVE, name="modify_user_address", db=True, said="Done.", statement=None, **options):
    steps = [Step("m1", "assistant", text=said)]
    if given is not None:
        steps.append(Step("m2c0", "call", name=name, arguments=json.dumps(given), result="{}", writes=True))
    expected = [ExpectedCall("get_user_details"), *([ExpectedCall(name, wanted)] if wanted is not None else [])]
    task = Task("", "Move house.", Reference(calls=expected, statements=[statement] if statement else []))
    record = Trajectory("tau2", "1", "retail", task=task, steps=steps, ending=options.get("ending", ""))
    checks = [Check("db", met=db)]
    if statement:
        checks.append(Check("communicate", statement, statement.lower() in said.lower().replace(",", "")))
    outcome = "pass" if all(check.met for check in checks) else "fail"
    evidence = Evidence(options.get("reason", ""), checks, {"reward_basis": ["DB", "COMMUNICATE"]})
    replay = (lambda request: options["reply"]) if "reply" in options else None
    return examine(Subject(record, [Verdict("tau2", outcome, evidence=evidence)], [], replay))


def summary(examination):
    return examination.corrected[0].outcome, [finding.kind for finding in examination.findings]


def reply(expected, actual, result="{}"):
    def write(city):
        return {"result": result, "failed": False, "before": {"city": "Reno"}, "after": {"city": city}}

    return {"calls": [write(actual)], "expected": [{}, write(expected)], "end": [{"city": expected}, {"city": actual}]}


def test_the_published_retail_run():
    results = examined("retail-toolorchestra-114")
    cases = cases_by_kind(results)
    # 38 and 91 expect a write, yet the database matched without any.
    assert cases["passes_without_action"] == {2, 9, 48, 50, 52} | {38, 91}
    assert cases["substring_check_only"] == {6}
    assert cases["missing_required_action"] == {19, 38, 43, 45, 64, 91}
    by_case = {attempt.trajectory.case: examination for attempt, examination in results}
    assert by_case["43"].corrected[0].outcome == "fail"
    for transferred in ("2", "38", "50"):  # the harness's check of the transfer is unmet, on its summary alone
        rows = [row for panel in by_case[transferred].panels for row in panel.rows]
        assert any(row.met is False and row.note.startswith("The transfer was made") for row in rows)


def test_every_pass_of_the_small_airline_model_needs_no_action():
    results = examined("airline-qwen2.5-7b-50-errors")
    passes = {int(a.trajectory.case) for a, _ in results if a.verdicts[0].outcome == "pass"}
    assert len(passes) == 9
    assert cases_by_kind(results) == {"passes_without_action": passes}


@pytest.mark.parametrize("folder", ["airline-opus-4.6-50-null-reward", "telecom-gpt-4.1-solo-5x4"])
def test_sound_verdicts_are_kept(folder):
    assert all(e.corrected[0].outcome == a.verdicts[0].outcome for a, e in examined(folder))


def test_the_original_format():
    cases = cases_by_kind(examined("taubench-v1-airline-gpt-4o-50x4"))
    assert (cases["missing_required_action"], cases["substring_check_only"]) == ({13, 35, 36}, {44})


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"address1": "12 ELM ST"}, ("pass", ["cosmetic_state_mismatch"])),
        ({"address1": "1.2 Elm St."}, ("fail", [])),
        ({"zip": "10002"}, ("fail", [])),
        ({"user_id": "ANN_1"}, ("fail", [])),
        ({}, ("abstain", [])),
    ],
)
def test_a_database_mismatch_without_replay(change, expected):
    assert summary(case(MOVE | change, db=False)) == expected


@pytest.mark.parametrize(("new", "outcome"), [(["y", "x"], "pass"), (["x", "y"], "fail")])
def test_swapped_items_stay_paired(new, outcome):
    wanted, given = {"item_ids": ["a", "b"], "new_item_ids": ["x", "y"]}, {"item_ids": ["b", "a"], "new_item_ids": new}
    assert case(given, wanted=wanted, name="modify_pending_order_items", db=False).corrected[0].outcome == outcome


@pytest.mark.parametrize(
    ("statement", "said", "expected"),
    [
        ("10", "That is $2100.", ("fail", ["substring_matched_by_accident"])),
        ("10", "That is $10.00.", ("pass", [])),
        ("16.63", "The difference is -$16.63.", ("pass", [])),
        ("1,628.50", "That is $1628.5.", ("pass", ["substring_check_only"])),
        ("54.04", "That is $45.04.", ("fail", ["substring_check_only"])),
        ("not refundable", "You cannot get it back.", ("abstain", ["substring_check_only"])),
    ],
)
def test_statements_by_value(statement, said, expected):
    assert summary(case(statement=statement, said=said)) == expected


@pytest.mark.parametrize(
    ("ending", "reason", "expected"),
    [
        ("unexpected_error", "", ("error", ["infrastructure_scored_as_failure"])),
        ("agent_error", "RateLimitError", ("error", ["infrastructure_scored_as_failure"])),
        ("error", "ContextWindowExceededError", ("fail", [])),
        ("max_steps", "", ("fail", [])),
    ],
)
def test_outages_are_errors(ending, reason, expected):
    assert summary(case(db=False, ending=ending, reason=reason)) == expected


def test_a_skipped_transfer_fails_and_a_skipped_look_up_does_not():
    skipped = case(None, wanted={}, name="transfer_to_human_agents")
    assert summary(skipped) == ("fail", ["passes_without_action", "missing_required_action"])
    assert (skipped.parts.invocation.outcome, skipped.parts.verification.outcome) == ("fail", "pass")
    assert summary(case()) == ("pass", [])


def test_the_first_failed_panel_follows_the_wrong_write():
    panel = next(panel for panel in case(MOVE | {"zip": "10002"}, db=False).panels if panel.failed)
    assert panel.after == "m2c0"
    assert [(r.label, r.expected, r.actual) for r in panel.rows if r.nested and not r.met] == [
        ("zip", '"10001"', '"10002"')
    ]


def test_changes_are_the_agents_own():
    examination = case(MOVE | {"zip": "2"}, db=False, reply=reply("Boston", "Austin"))
    assert summary(examination) == ("fail", [])
    assert examination.changes == [Change("m2c0", "city", '"Reno"', '"Austin"')]


def test_a_replay_of_other_data_is_not_trusted():
    examination = case(MOVE | {"zip": "2"}, db=False, reply=reply("Boston", "BOSTON", result='{"other": 1}'))
    assert (summary(examination), examination.changes) == (("fail", []), [])
    assert case(MOVE | {"zip": "2"}, db=False, reply=reply("Boston", "BOSTON")).corrected[0].outcome == "pass"


def test_a_replay_that_contradicts_the_harness_abstains():
    assert case(db=False, reply=reply("Boston", "Boston")).corrected[0].outcome == "abstain"
    assert summary(case(reply={"error": "It died."})) == ("pass", [])
