import pytest

from adjudication.exchange.spreadsheet import cell
from benchmarks.actions.matching import match_rows
from benchmarks.formats.tables import Row
from tests.benchmarks.support import imported_run
from tests.formats.samples import save


@pytest.mark.django_db
def test_case_ids_match_as_a_csv_export_writes_them(tmp_path):
    cases = ["=a", "+b", "-1", "@c", "d;=e", "'f", "f", "007"]
    records = [{"id": case, "messages": [{"role": "user", "content": "Hi."}]} for case in cases]
    run = imported_run(save(tmp_path / "log.json", records))
    rows = [Row(n, {"case": cell(case), "trial": "", "suite": "", "meant": case}) for n, case in enumerate(cases)]
    matched = match_rows(run, rows, lambda cells: ("", cells["meant"]))
    assert dict(matched) == dict(run.entries.values_list("trajectory_id", "case"))
