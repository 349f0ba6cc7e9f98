import json
from io import StringIO

import pytest
from django.core.management import call_command

from tests.formats.samples import live_judged, save, tau_results


def output_of(*arguments):
    stdout, stderr = StringIO(), StringIO()
    call_command(*map(str, arguments), stdout=stdout, stderr=stderr)
    return stdout.getvalue(), stderr.getvalue()


def test_the_installed_command(site, tmp_path):
    path = save(tmp_path / "run.json", tau_results())
    (run,) = site.json("import", path, "--name", "mine")["runs"]
    assert (run["name"], run["trajectories"]) == ("mine", 2)
    assert "cut.json: is cut off" in site.refusal("import", save(tmp_path / "cut.json", path.read_bytes()[:-9]))


@pytest.mark.django_db
def test_what_people_read(tmp_path):
    assert "No runs yet" in output_of("runs")[0]
    save(tmp_path / "judge/run.json", [live_judged(), live_judged(task_id="b", reward=1)])
    assert output_of("import", tmp_path)[0] == "livemcpbench-run: imported 2 trajectories, 2 verdicts.\n"
    assert output_of("import", tmp_path)[0] == "livemcpbench-run: already imported, nothing new.\n"
    assert "50.0%" in output_of("runs")[0]
    assert json.loads(output_of("runs", "--json")[0])["runs"][0]["trajectories"] == 2


@pytest.mark.django_db
def test_many_foreign_files_do_not_bury_a_damaged_one(tmp_path):
    save(tmp_path / "run.json", tau_results())
    save(tmp_path / "z-cut.json", b'[{"task_id": "a')
    for number in range(30):
        save(tmp_path / f"{number}.py", b"print()")
    notes = output_of("import", tmp_path)[1].splitlines()
    assert "z-cut.json: is JSON that is cut off" in notes[0]
    assert notes[-1] == "Skipped 26 more files; --json lists them."
    assert len(json.loads(output_of("import", tmp_path, "--json")[0])["skipped"]) == 31
