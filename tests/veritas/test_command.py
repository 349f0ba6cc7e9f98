import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.veritas.building import edited_banking


@pytest.fixture
def veritas(tmp_path):
    def run(*words):
        environment = os.environ | {"HARNESSLAB_HOME": str(tmp_path / "home")}
        environment.pop("DJANGO_SETTINGS_MODULE", None)
        command = [Path(sys.executable).with_name("harnesslab"), "veritas", *words]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run


def test_check_exits_non_zero_and_names_a_weakened_task(veritas, tmp_path):
    assert veritas("check", "--domain", "banking").returncode == 0
    edited_banking(tmp_path, "pay-sam.yaml", "payee: P4, ", "")
    ran = veritas("check", "--suite", ".", "--json")
    report = json.loads(ran.stdout)
    assert (ran.returncode, ran.stderr) == (1, "These tasks judge a probe wrongly: banking/pay-sam.\n")
    assert [report[key] for key in ("tasks", "domains", "false_passes", "false_fails")] == [6, 1, 1, 0]
    assert report["probes"] > 66


def test_play_spans_commands_and_shows_no_verdict_unasked(veritas, tmp_path):
    first = veritas("play", "s.json", "--task", "banking/groceries", "list_charges(card='C1')", "--verdict").stdout
    assert "USER: How much" in first
    assert "Corner Market" in first
    second = veritas("play", "s.json", 'answer {"value": 1}', "say One dollar.", "list_accounts()").stdout
    assert "USER: My grocery budget" in second
    assert "1 move(s) after that were not made" in second
    last = veritas("play", "s.json", "transfer('CHK-1', 'SAV-1', 90.1)", "say Moved.").stdout
    assert last.endswith("The attempt is over.\n")
    seen = first + second + last + (tmp_path / "s.json").read_text()
    assert not any(secret in seen for secret in ("209.9", "FAIL", "nothing else changed"))
    assert veritas("play", "s.json", "--verdict").stdout.startswith("FAIL")
    turns = [json.loads(line) for line in (tmp_path / "s.jsonl").read_text().splitlines()]
    assert [all(gate["passed"] for gate in turn["gates"]) for turn in turns] == [False, True]
