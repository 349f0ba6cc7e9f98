import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from benchmarks.models import Sighting
from tests.benchmarks.support import imported_run
from tests.formats.samples import exchange, live_judged, live_messages, save, tau_results, tau_simulation

MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture
def client(client, lead):
    client.force_login(lead)
    return client


@pytest.fixture
def run(db, tmp_path):
    """Case a passes, b fails after a tool error, c could not be scored. The other judges differ."""
    for judge, rewards in {"first": (1, 0, None), "second": (0, 1, 1), "third": (None, 1, 1)}.items():
        records = [
            live_judged(task_id="a", category="work"),
            live_judged(task_id="b", category="travel", messages=live_messages(result="Error: disk full")),
            live_judged(task_id="c", category="travel"),
        ]
        judged = [record | {"reward": reward} for record, reward in zip(records, rewards, strict=True)]
        save(tmp_path / "live" / judge / "run.json", judged)
    return imported_run(tmp_path / "live")


def text_of(client, url, **query):
    response = client.get(url, query)
    assert response.status_code == 200
    return response.text


def cases_listed(client, run, **query):
    return re.findall(r'/trajectories/\d+/" title="(.*?)"', text_of(client, run.get_absolute_url(), **query))


def pages_of(run):
    entry = run.entries.order_by("position").first()
    part = reverse("trajectory_part", args=[entry.trajectory_id]) + "?show=policy"
    return [
        reverse("runs"),
        run.get_absolute_url(),
        reverse("provenance", args=[run.pk]),
        entry.get_absolute_url(),
        part,
    ]


def test_the_empty_list_says_what_to_do(client):
    assert "harnesslab import PATH" in text_of(client, reverse("runs"))


def test_the_list_and_the_run_page_give_the_official_score(client, run):
    for url in reverse("runs"), run.get_absolute_url():
        page = text_of(client, url)
        assert run.name in page
        assert "50.0%" in page
    assert "66.7%" in text_of(client, run.get_absolute_url(), evaluation=run.evaluations.all()[1].pk)


def test_pass_k_is_shown_for_several_trials(client, tmp_path):
    trials = [tau_simulation("1", 1, id=trial, trial=trial) for trial in range(2)]
    run = imported_run(save(tmp_path / "run.json", tau_results(simulations=trials)))
    assert "pass^2" in text_of(client, run.get_absolute_url())


@pytest.mark.parametrize(
    ("query", "cases"),
    [
        ({}, "abc"),
        ({"verdict": "pass"}, "a"),
        ({"verdict": "error"}, "c"),
        ({"category": "travel"}, "bc"),
        ({"category": "travel", "verdict": "fail"}, "b"),
        ({"error": "tool errors"}, "b"),
        ({"error": "not_scored"}, "c"),
        ({"case": " c "}, "c"),
        ({"category": "unheard of"}, ""),
        ({"case": "a\0"}, ""),
        ({"evaluation": "x"}, ""),
        ({"page": "x"}, "abc"),
    ],
    ids=repr,
)
def test_filters(client, run, query, cases):
    assert cases_listed(client, run, **query) == list(cases)


def test_filters_follow_the_chosen_evaluator(client, run):
    second = run.evaluations.get(evaluator="second").pk
    assert cases_listed(client, run, evaluation=second, verdict="pass") == ["b", "c"]
    assert cases_listed(client, run, evaluation=second, error="not_scored") == []
    assert cases_listed(client, run, evaluation=run.evaluations.last().pk, error="not_scored") == ["a"]


def test_the_trajectory_page(client, run, lead):
    a, b, c = run.entries.order_by("position")
    page = text_of(client, b.get_absolute_url())
    for expected in "Save it.", "disk full", "Wrong place.", "second", a.get_absolute_url(), c.get_absolute_url():
        assert expected in page
    assert list(Sighting.objects.values_list("user", "trajectory")) == [(lead.pk, b.trajectory_id)]
    assert client.get(reverse("trajectory", args=[run.pk + 1, b.trajectory_id])).status_code == 404


def test_parts(client, tmp_path):
    messages = [{"role": "user", "content": "Hello."}, *exchange("look", '{"n": 1.50}', "x " * 10_000 + "the-end")]
    results = tau_results(simulations=[tau_simulation("1", 1, messages=messages)])
    results["info"]["environment_info"]["tool_defs"] = {"look": {"doc": "Looks around."}}
    entry = imported_run(save(tmp_path / "run.json", results)).entries.get()
    url = reverse("trajectory_part", args=[entry.trajectory_id])
    assert "Be kind." in text_of(client, url, show="policy")
    assert "Looks around." in text_of(client, url, show="tools")
    assert "1.50" in text_of(client, url, step="m1c0", show="raw")
    assert "the-end" not in text_of(client, url, step="m1c0")
    assert "the-end" in text_of(client, url, step="m1c0", more=1)
    assert text_of(client, url, step="m1c0", show="download").endswith("the-end")
    assert re.findall(r'id="s-(\w+)"', text_of(client, url, step="m0", show="onward")) == ["m0", "m1c0"]
    assert client.get(url, {"step": "m9"}).status_code == 404


def test_imported_markup_stays_text(client, tmp_path):
    record = live_judged(task_id=MARKUP, question=MARKUP, category=MARKUP, judge_reason=MARKUP)
    record["messages"] = live_messages(MARKUP, MARKUP + "\0\ud83d")
    run = imported_run(save(tmp_path / MARKUP / "run.json", [record]), name=MARKUP)
    for url in pages_of(run)[:4]:
        page = text_of(client, url)
        assert "&lt;img src=x" in page
        assert "<img src=x" not in page


def test_only_admins_download_originals(client, run, admin, tmp_path):
    url = reverse("original", args=[run.pk, run.files.get(name__contains="/second/").pk])
    assert client.get(url).status_code == 403
    assert url not in text_of(client, reverse("provenance", args=[run.pk]))
    client.force_login(admin)
    assert url in text_of(client, reverse("provenance", args=[run.pk]))
    response = client.get(url)
    assert response.getvalue() == (tmp_path / "live/second/run.json").read_bytes()
    assert response["Content-Disposition"] == 'attachment; filename="run.json"'


def test_annotators_and_strangers_see_no_run(client, run, outsider):
    urls = [*pages_of(run), reverse("original", args=[run.pk, run.files.first().pk])]
    client.force_login(outsider)
    assert {client.get(url).status_code for url in urls} == {403}
    client.logout()
    assert all(client.get(url).url.startswith(reverse("login")) for url in urls)


def test_query_counts_do_not_grow_with_rows(client, run, tmp_path):
    def query_counts(run):
        other_judge = f"{run.get_absolute_url()}?evaluation={run.evaluations.last().pk}&verdict=pass"
        counts = []
        for url in *pages_of(run), other_judge:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url).status_code == 200
            counts.append(len(queries))
        return counts

    few = query_counts(run)
    for number in range(5):
        imported_run(save(tmp_path / "other/run.json", [live_judged(task_id=f"other-{number}")]))
        judged = [live_judged(task_id=case, category=str(case), reward=1) for case in range(120)]
        large = imported_run(save(tmp_path / f"judge-{number}/run.json", judged))
    assert query_counts(large) == few
    assert cases_listed(client, large, page=3) == [str(case) for case in range(100, 120)]
