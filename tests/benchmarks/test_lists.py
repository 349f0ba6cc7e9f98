import pytest
from django.test import RequestFactory

from benchmarks.case_filter import CaseFilter
from benchmarks.models import Entry
from harnesslab.paging import page_of
from tests.adjudication.support import make_run


@pytest.mark.parametrize("size", [0, 50, 51, 200, 217])
def test_pages_read_from_either_end_list_every_row_once_in_order(db, tmp_path, size):
    rows = make_run(tmp_path, "p" * 217).entries.filter(position__lte=size).order_by("position")
    numbers = range(1, max(-(-size // 50), 1) + 1)
    pages = [page_of(RequestFactory().get("/", {"page": number}), rows, Entry.objects.all()) for number in numbers]
    assert [entry.position for page in pages for entry in page] == list(range(1, size + 1))


def test_a_filter_offers_each_category_and_problem_of_its_own_run_once(db, tmp_path):
    run, other = make_run(tmp_path, "pppp"), make_run(tmp_path, "p", name="other")
    other.entries.update(category="elsewhere", problem="elsewhere")
    for position, (category, problem) in enumerate([("b", ""), ("", "timeout"), ("a", "crash"), ("b", "crash")], 1):
        run.entries.filter(position=position).update(category=category, problem=problem)
    fields = CaseFilter({}, run, list(run.evaluations.current())).fields
    assert [value for value, _ in fields["category"].choices] == ["", "a", "b"]
    assert [value for value, _ in fields["error"].choices] == ["", "tool errors", "crash", "timeout"]
