import json
import re
from io import StringIO

import numpy as np
import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.analysis.divergence import diverge
from benchmarks.models import Sighting
from benchmarks.trajectory import Step
from harnesslab.errors import Refusal
from tests.analysis.support import made
from tests.benchmarks.support import imported_run
from tests.blindness.walking import visitor
from tests.corpus import corpus
from tests.stats.test_variance import split_variance, sums_of

pytestmark = pytest.mark.django_db


def command(*arguments):
    call_command(*map(str, arguments), stdout=StringIO(), stderr=StringIO())
    call_command(*map(str, arguments), "--json", stdout=(out := StringIO()), stderr=StringIO())
    return json.loads(out.getvalue())


def query(*runs):
    return "&".join(f"run={run.pk}" for run in runs)


def test_the_published_repeats(lead):
    runs = [imported_run(path) for path in sorted(corpus("tau2/retail-gpt-4o-40-three-repeats").glob("*.json"))]
    found = command("variance", *runs)
    figures = [found["mean"], found["sd"], found["spread"], found["flipped"], found["pass_k"]["3"]]
    assert figures == pytest.approx([0.7167, 0.0629, 0.125, 11, 0.575], abs=5e-5)
    assert (list(found["split"]), found["warnings"]) == (["agent_and_judge", "case"], [])
    client = visitor(lead)
    assert client.get(f"/api/v1/variance?{query(*runs)}").json() == found
    assert client.get(f"/api/v1/compare?{query(*runs[:2])}").json() == command("compare", *runs[:2])
    link = re.search(r'href="([^"]*beside[^"]*)"', client.get(f"/runs/compare/?{query(*runs[:2])}").text)[1]
    assert "diverge in turn" in client.get(link).text
    assert Sighting.objects.filter(user=lead).count() == 2


def test_trials_are_repeats():
    found = command("variance", imported_run(corpus("tau2/taubench-v1-airline-gpt-4o-50x4")))
    assert (found["n"], list(found["pass_k"].values())) == (4, pytest.approx([0.42, 0.273, 0.22, 0.2], abs=5e-4))


def test_the_split_from_stored_verdicts_leaves_out_corrections():
    verdicts = np.random.default_rng(0).random((30, 2, 3)) < 0.6
    letters = np.where(verdicts, "p", "f")
    runs = [made(f"r{r}", *letters[:, r].T, "f" * 30, "p" * 30) for r in range(2)]
    for run in runs:
        run.evaluations.filter(repeat=4).update(superseded=True)
        run.evaluations.filter(repeat=5).update(corrects="judge")
    found = command("variance", *runs)
    assert found["mean"] == pytest.approx(verdicts[..., 0].mean())
    for name, part in split_variance(sums_of(verdicts)).items():
        assert found["split"][name]["value"] == pytest.approx(part.value)


def test_one_run_judged_twice(lead):
    run = made("one", "pfpf", "fppe")
    found = command("variance", run)
    assert (found["over"], found["flipped"], found["errors"]) == ("judgements", 2, 1)
    assert found["split"]["judge"]["value"] == pytest.approx(1 / 3)
    assert found["split"]["case_and_agent"]["negative"]
    assert "negative: too small" in visitor(lead).get(f"/runs/variance/?{query(run)}").text


def test_several_models_are_ranked(lead):
    runs = [made("a1", "pppf"), made("a2", "ppff"), made("b1", "pfff", model="b"), made("b2", "ppff", model="b")]
    (flip,) = command("variance", *runs)["ranking_flips"]
    assert flip == {"ahead": "m", "behind": "b", "chance": pytest.approx(0.2071, abs=1e-4)}
    assert "20.7%" in visitor(lead).get(f"/runs/variance/?{query(*runs)}").text


def test_comparison_counts_errors_and_missing_cases_apart(lead):
    a, b = made("a", "pfppfep"), made("b", "pfffpp")
    found = command("compare", a, b)
    counts = {"both_pass": 1, "both_fail": 1, "only_a": 2, "only_b": 1, "unscored": 1, "missing": 1}
    assert {key: found[key] for key in counts} == counts
    assert found["difference"]["value"] == pytest.approx(0.2)
    client = visitor(lead)
    for key, cases in {"only_a": ["2", "3"], "unscored": ["5"], "missing": ["6"], "tied": []}.items():
        rows = client.get(f"/runs/compare/?{query(a, b)}&show={key}&page=9").context["rows"]
        assert [row["entry"].case for row in rows] == cases


def test_comparison_of_trials():
    found = command("compare", made("a", "pppfpf", trials=2), made("b", "pfffpf", trials=2))
    assert (found["test"], found["only_a"], found["tied"]) == ("paired bootstrap over cases", 2, 1)


def test_a_lacking_task_is_not_a_different_one():
    a = made("a", "pf")
    assert command("compare", a, made("b", "pf", prompt=""))["redefined"] == []
    assert command("compare", a, made("c", "pf", prompt="Other."))["redefined"] == ["0", "1"]


def test_shared_trajectories_are_warned_of():
    a, b = made("a", "pf"), made("b", "pf")
    b.entries.filter(case="0").update(trajectory=a.entries.get(case="0").trajectory)
    assert "more than one of these runs: 1." in command("variance", a, b)["warnings"][0]


def test_refusals(lead):
    a, b = made("a", "pf"), made("b", "pf", benchmark="bfcl")
    for arguments, words in [((a, b), "different benchmarks"), ((a, a), "twice"), ((a,), "judged once")]:
        with pytest.raises(Refusal, match=words):
            command("variance", *arguments)
    client = visitor(lead)
    for bad in ("run=x", "run=0", query(a, b), f"{query(a)}&points=nan", "group=%00", f"{query(a)}&evaluator=no"):
        assert {client.get(f"/runs/{page}/?{bad}").status_code for page in ("variance", "compare")} == {400}


def test_a_group_is_found_again(lead):
    a, b = made("a", "pf"), made("b", "pp")
    client = visitor(lead)
    assert (
        "Variance: a &amp; b" in client.post("/runs/groups/", {"name": "a & b", "run": [a.pk, b.pk]}, follow=True).text
    )
    assert "?group=a%20%26%20b" in client.get("/runs/groups/").text
    assert command("variance", "--group", "a & b")["mean"] == 0.75
    assert "No groups yet" in client.post("/runs/groups/", {"forget": "a & b"}, follow=True).text


@pytest.mark.parametrize("page", ["variance", "compare"])
def test_unstable_cases_come_first_in_as_many_queries(lead, page):
    client, counts = visitor(lead), []
    for size in (3, 120):
        runs = made(f"a{size}", "p" * size), made(f"b{size}", "p" * (size - 1) + "f")
        with CaptureQueriesContext(connection) as asked:
            context = client.get(f"/runs/{page}/?{query(*runs)}").context
        counts.append(len(asked))
        rows = context["grid" if page == "variance" else "rows"]
        assert (rows[0]["entry"].case, len(rows)) == (str(size - 1), min(size, 50))
    assert counts[0] == counts[1]


def test_divergence_ignores_spelling_and_system_prompts():
    call, respelt = (Step("c", "call", name="f", arguments=text) for text in ('{"a":1,"b":2}', '{"b": 2, "a": 1}'))
    system, done = Step("s", "system", text="Be good."), Step("d", "assistant", text="Done.")
    assert diverge([system, call], [respelt]) is None
    assert diverge([system, call, done], [respelt]) == (2, 1)
    assert diverge([done, call], [respelt], ("call",)) is None


def test_a_diagnostic_retry_is_named():
    a, b = made("a", "pf"), made("b", "pp")
    b.diagnostic = True
    b.save()
    assert command("compare", a, b)["warnings"][0].startswith("b: Diagnostic retry")
