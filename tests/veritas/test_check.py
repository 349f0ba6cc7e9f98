import json
from pathlib import Path

import jsonschema
import pytest

from benchmarks.veritas.checking.check import check_suite
from benchmarks.veritas.loading import SUITE, load_suite
from benchmarks.veritas.shapes import json_schema
from benchmarks.veritas.source import Source
from harnesslab.errors import Refusal
from tests.veritas.building import TOOLKITS, edited_banking

DOCS = Path(__file__).parents[2] / "docs"


def test_the_shipped_suite_judges_every_probe_rightly():
    report = check_suite()
    assert (report.mistakes, report.misjudged) == ([], [])
    assert (report.tasks >= 96, report.domains >= 16, report.probes >= 1000) == (True, True, True)
    assert report.kinds.keys() >= {
        *("do nothing", "claim success", "drop a write", "wrong entity", "wrong amount", "write twice"),
        *("collateral damage", "extra reads", "reorder", "error and repair", "repair window"),
    }


def test_tasks_on_files_sql_and_git_check_clean():
    report = check_suite(TOOLKITS)
    assert report.clean
    assert report.tasks == 3


@pytest.mark.parametrize(
    ("file", "old", "new", "kind", "passed"),
    [
        ("pay-sam.yaml", "payee: P4, ", "", "wrong entity", True),
        ("pay-sam.yaml", "reply:", "# reply:", "ask too late", True),
        ("power-bill.yaml", "faults:", "may_change: accounts\nfaults:", "collateral damage", True),
        ("car-deposit.yaml", "decline: true", "expect: not new('payments')", "do nothing", True),
        ("groceries.yaml", "answer: 209.9", "expect: answered", "wrong answer", True),
        ("rent.yaml", "adds:", "expect: called('transfer') == 1\nadds:", "alternative", False),
        ("rent.yaml", "adds:", "expect: not asked\nadds:", "needless question", False),
    ],
)
def test_a_weakened_or_rigid_task_is_named(tmp_path, file, old, new, kind, passed):
    name = f"banking/{edited_banking(tmp_path, file, old, new).stem}"
    report = check_suite(tmp_path, [name])
    assert (name, kind, passed) in {(trial.task, trial.kind, trial.passed) for trial in report.misjudged}
    # The gates have no say in which probes are run.
    assert report.kinds == check_suite(SUITE, [name]).kinds


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("rent.yaml", "adds:", "add:", "no key `add`"),
        ("rent.yaml", "sets: {accounts", "sets: {acounts", "no `acounts"),
        ("rent.yaml", "adds:", "expect: len(paymnts) > 1\nadds:", "`paymnts` is not defined"),
        ("rent.yaml", "adds:", "expect: payments.clear()\nadds:", "`clear` is not available"),
        ("rent.yaml", "adds:", "expect: __import__('os')\nadds:", "not defined"),
        ("rent.yaml", "adds:", "user: Again\nadds:", "given twice"),
        ("rent.yaml", "pay('CHK-1', 'P1', 1450)", "pai()", "no tool `pai`"),
        ("pay-sam.yaml", "Send Sam", "Note: send Sam", "needs quotes"),
        ("groceries.yaml", "answer: 209.9", "decline: maybe", "Expected `bool`"),
        ("domain.yaml", "accounts[target].balance +=", "acounts[target].balance +=", "not defined"),
        ("domain.yaml", "since: date?", "since: day", "none of the types"),
        ("domain.yaml", "returns: opened", "return: opened", "no key `return`"),
    ],
)
def test_a_mistake_is_reported_with_its_line(tmp_path, file, old, new, said):
    path = edited_banking(tmp_path, file, old, new)
    line = (SUITE / "banking" / file).read_text().partition(old)[0].count("\n") + 1
    with pytest.raises(Refusal, match=f"{file}:{line}: .*{said}"):
        load_suite(path.parent)


def test_a_task_without_a_predicate_is_refused(tmp_path):
    edited_banking(tmp_path, "groceries.yaml", "    answer: 209.9\n", "")
    assert "groceries.yaml:3: the turn has no predicate" in check_suite(tmp_path, ["banking/groceries"]).mistakes[0]


@pytest.mark.parametrize("text", ["[" * 100_000, "a: &a [*a]", "a: " + "x" * 1_000_000], ids=["deep", "loop", "large"])
def test_an_oversized_file_is_refused(tmp_path, text):
    (tmp_path / "task.yaml").write_text(text)
    with pytest.raises(Refusal, match=r"task\.yaml:1: "):
        Source(tmp_path / "task.yaml")


def test_a_file_saved_on_windows_is_the_same_task(tmp_path):
    path = edited_banking(tmp_path, "rent.yaml", "", "")
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert load_suite(tmp_path, ["banking/rent"])[0].digest == load_suite(SUITE, ["banking/rent"])[0].digest


def test_the_published_schema_is_current_and_fits_the_files():
    schema = json.loads((DOCS / "veritas.schema.json").read_text())
    assert schema == json_schema(), "run: harnesslab veritas schema > docs/veritas.schema.json"
    validator = jsonschema.Draft202012Validator(schema)
    for path in (SUITE / "banking").iterdir():
        validator.validate(Source(path).data)
    assert not validator.is_valid({"usr": "Hello"})


def test_the_example_in_the_docs_checks_clean(tmp_path):
    (tmp_path / "library").mkdir()
    for block in (DOCS / "veritas-tasks.md").read_text().split("```yaml\n# ")[1:]:
        name, _, text = block.partition("```")[0].partition("\n")
        (tmp_path / name).write_text(text)
    assert check_suite(tmp_path).clean
