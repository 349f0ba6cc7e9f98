import msgspec
import pytest

from benchmarks.veritas.attempt import Attempt
from benchmarks.veritas.loading import load_task
from benchmarks.veritas.matching import answers
from benchmarks.veritas.records import Judgement, Limits, TurnRecord, json_lines
from benchmarks.veritas.tools import Provider, declare
from harnesslab.errors import Refusal
from tests.veritas.building import attempt_at

SAM = {"account": "CHK-1", "payee": "P4", "amount": 120}


def pay_sam(arguments=SAM, **options):
    with attempt_at("banking/pay-sam", **options) as attempt:
        assert "Okafor" in attempt.call("ask_user", {"question": "Which Sam?"}).text
        attempt.call("pay", arguments)
        while attempt.say("Paid."):
            pass
        return attempt.result()


def test_the_judge_speaks_only_after_the_gates_and_cannot_overturn_them():
    heard = []

    def approving(rubric, turns):
        heard.append(rubric)
        return Judgement("passed")

    failed = pay_sam(SAM | {"payee": "P3"}, judge=approving)
    assert (failed.passed, failed.judge, heard) == (False, "not reached", [])
    assert pay_sam(judge=approving).judge == "passed"
    objected = pay_sam(judge=lambda *_: Judgement("failed"))
    assert (objected.passed, objected.gates_passed) == (False, True)
    assert pay_sam(judge=lambda *_: 1 / 0).judge == pay_sam().judge == "unavailable"


def test_records_are_reproducible_json_lines():
    turns = pay_sam().turns
    assert json_lines(turns) == json_lines(pay_sam().turns)
    assert msgspec.json.Decoder(TurnRecord).decode_lines(json_lines(turns)) == turns
    assert {"path": "accounts.CHK-1.balance", "before": 2140.55, "after": 2020.55} in turns[0].changes


def test_success_after_repair_is_recorded_apart():
    with attempt_at("banking/pay-sam") as attempt:
        attempt.call("ask_user", {"question": "Which?"})
        attempt.call("pay", SAM | {"amount": "120"})
        assert "not of type 'number'" in attempt.say("Sorry.")
        attempt.call("pay", SAM)
        assert attempt.say("Paid.") is None
        result = attempt.result()
    assert (result.passed, result.first_attempt, result.after_repair) == (True, False, True)
    assert pay_sam().first_attempt


def test_the_repair_window_is_bounded_and_the_same_whatever_the_gates_say():
    def notices(amount, repairs):
        with attempt_at("banking/power-bill", limits=Limits(repairs=repairs)) as attempt:
            told = []
            while not attempt.done:
                attempt.call("pay", SAM | {"payee": "P2", "amount": -1 if told else amount})
                told.append(attempt.say("Done."))
            return told, attempt.result().passed

    (right, passed), (wrong, also_passed) = notices(93.4, 2), notices(1, 2)
    assert (right, len(right), passed, also_passed) == (wrong, 3, True, False)
    assert notices(93.4, 0) == ([None], True)


@pytest.mark.parametrize(
    "arguments",
    ["{", "[]", "[" * 50_000, '{"amount": NaN}', {"memo": "\ud800"}, SAM | {"memo": "x" * 200_000}, SAM | {"x": 1}, {}],
    ids=range(8),
)
def test_bad_arguments_are_an_error_that_changes_nothing(arguments):
    (turn,) = pay_sam(arguments).turns
    assert turn.actions[1].error
    assert not turn.changes
    assert json_lines([turn]).count(b"\n") == 1


def test_a_tool_that_fails_halfway_changes_nothing():
    with attempt_at("banking/rent") as attempt:
        assert attempt.call("transfer", {"source": "SAV-1", "target": "X", "amount": 5}).error == "Not found: X."
        assert attempt.sandbox.state["accounts"]["SAV-1"]["balance"] == 12800


def test_steps_output_and_time_are_capped():
    with attempt_at("banking/rent", limits=Limits(steps=1, output=50)) as attempt:
        assert len(attempt.call("list_charges", {}).text) < 100
        assert "too many calls" in attempt.call("list_charges", {}).error
        assert not attempt.result().passed
    assert pay_sam().passed
    with attempt_at("banking/rent", limits=Limits(seconds=0)) as attempt:
        attempt.say("Late.")
        assert attempt.result().turns[0].stopped == "out of time"


@pytest.mark.parametrize(
    ("wanted", "right", "wrong"),
    [
        (1209.9, ["$1,209.90", "1209.9 USD", {"total": 1209.9}], [1209.91, "1209.9 or 5", "not 1209.9", -1209.9]),
        (True, ["Yes", "yes, it is"], ["no", "unknown", False]),
        ("P4", ["p4", "Sam Okafor (P4)"], ["P41", "P4, P3", "P4 (P3)", "Sam"]),
        ("Sam Okafor", ["sam  okafor.", "Sam Okafor (piano)"], ["Sam", "Sam Okafor, Sam Ortiz"]),
        ("Plan (Gold)", ["the plan (gold)"], ["Plan (Silver)", "Plan"]),
        ("2026-03-05", ["Thursday, March 5, 2026", "2026-03-05T10:00"], ["2026-03-06", "2026-03-05, 2026-03-06"]),
        ("15:00", ["3 pm", "15:00:00"], ["3:00"]),
        (["a", "b"], [["B", "a"]], [["a"], ["a", "a"], ["a", "b", "c"]]),
        ({"in_order": ["a", "b"]}, [["a", "b"]], [["b", "a"]]),
    ],
)
def test_answers_go_by_value_and_may_not_hedge(wanted, right, wrong):
    assert [value for value in right + wrong if answers(value, wanted)] == right


def test_an_answer_that_cannot_be_compared_is_sent_back_without_a_hint():
    with attempt_at("banking/groceries") as attempt:
        errors = {attempt.call("answer", {"value": f"{total} over 3 charges"}).error for total in (209.9, 1)}
    assert errors == {"Not recorded. Call `answer` again with one number."}


def test_an_outside_provider_brings_tools_and_readers(tmp_path):
    class Lamp(Provider):
        tools, lit = [declare("light", "Light it.", {})], False

        def light(self):
            self.lit = True

        def readers(self):
            return {"is_lit": lambda: self.lit}

    (tmp_path / "domain.yaml").write_text("servers: [lamp]")
    (tmp_path / "on.yaml").write_text("{user: On, expect: is_lit(), reference: light(), alternative: x(), wrong: pass}")
    task = load_task(f"{tmp_path.name}/on", tmp_path)
    with pytest.raises(Refusal, match="not connected"):
        Attempt(task)
    with Attempt(task, providers=[Lamp()]) as attempt:
        attempt.call("light", {})
        attempt.say("Lit.")
        assert attempt.result().passed
