"""What `wide.py` times. Requests go through Django's whole stack in this process; commands leave start-up out."""

import logging
from collections.abc import Callable
from functools import partial
from io import StringIO
from typing import NamedTuple

from django.core.management import call_command
from django.urls import reverse

from adjudication.models import State
from benchmarks.models import Run
from harnesslab.accounts.models import User
from harnesslab.api import URLCONF
from harnesslab.jobs.models import Job
from tests.blindness.access import OWN_WORK
from tests.blindness.walking import routes, visitor
from tests.perf.wide_site import SECOND

PAGE, REPORT = 0.2, 1.0
_REPORTS = {
    *("run_report", "report_download", "run_ranking", "judge_rulings", "annotators", "across", "leaderboard"),
    *("variance", "compare", "api:report", "api:variance", "api:compare"),
}
_WHOLE_FILES = {"original", "export_download"}  # batch work, which grows with what it writes
_LAST = "page=99999"
_CASES = ["verdict=fail", "category=topic-3&verdict=pass", "error=tool+errors", "finding=tool_error", "case={case}"]
_CASES += ["evaluation={second}&verdict=fail", "part=invocation:pass"]
_ITEMS = ["state=disputed", "against=wrong", "cause=none", "evaluation={second}&against=false_positive"]
_ITEMS += ["mark=split", "mark=unblinded_label", "against=unscored"]
_PARTS = ["step={step}", *(f"step={{step}}&show={way}" for way in ("raw", "onward", "raw&more"))]
_TWO_RUNS = "run={run_id}&run={other}"
_QUERIES = {
    "run": ["", _LAST, *_CASES, *(f"{query}&{_LAST}" for query in _CASES), "q=order", "q=refund&verdict=fail"],
    "items": ["", _LAST, *_ITEMS, *(f"{query}&{_LAST}" for query in _ITEMS)],
    "queue": ["", _LAST],
    "api:entries": ["", "after={last_position}", *_CASES[:4]],
    "api:items": ["", *_ITEMS],
    "api:queue_items": ["", "unlabelled=true"],
    "search": ["q=order", "q=refund+flight"],
    "api:search": ["q=order"],
    "search_excerpt": ["q=order&step={step}"],
    "trajectory_part": _PARTS,
    "review_part": _PARTS[:1],
    "audit_new": ["", "run={run_id}"],
    "audit_forecast": ["runs={run_id}&design=all", "runs={run_id}&design=sample&size=200"],
    "variance": [f"run={{run_id}}&evaluator={SECOND}", _TWO_RUNS, f"{_TWO_RUNS}&evaluator={SECOND}"],
    "api:variance": [_TWO_RUNS],
    "compare": [_TWO_RUNS],
    "api:compare": [_TWO_RUNS],
}
_COMMANDS = [
    *("runs", "errata list", "across", "leaderboard", "report {name}", "report {name} --json", "examine {name}"),
    *("suspects {name}", "suspects {name} --json", "search order --run {name}"),
    *("compare {name} {name}-again", "variance {name} {name}-again", f"variance {{name}} --evaluator {SECOND}"),
]
_ONE_TRAJECTORY = {"trajectory", "trajectory_part", "review", "item", "side_by_side", "search_excerpt"}


class NothingToRead(Exception):
    """The URL takes only POST, or shows something that this site does not have."""


class Row(NamedTuple):
    title: str
    small: Callable
    large: Callable
    is_report: bool
    site_wide: bool = False
    """It reads the whole site, so it has no small case to be held against."""

    @property
    def limit(self):
        return REPORT if self.is_report else PAGE


def rows():
    logging.getLogger("django.request").setLevel(logging.ERROR)
    admin, annotator = (visitor(User.objects.get(username=name)) for name in ("admin", "annotator-0"))
    small = _values("small")
    larger = {
        "": _values("large"),
        " (2,000 steps)": _values("extremes", "long"),
        " (20 MB)": _values("extremes", "huge"),
    }
    for name, parameters in routes():
        if name in _WHOLE_FILES or not set(parameters) <= set(small):
            continue
        client = annotator if name in OWN_WORK or name.endswith("queues") else admin
        for query in _QUERIES.get(name, [""]):
            for remark, large in larger.items():
                if not remark or name in _ONE_TRAJECTORY:
                    urls = [_url(name, parameters, query, one) for one in (small, large)]
                    asks = [partial(_get, client, url) for url in urls]
                    yield Row(f"{name} {query}".strip() + remark, *asks, name in _REPORTS, urls[0] == urls[1])
    for line in _COMMANDS:
        calls = [partial(_call, line.format(name=name)) for name in ("small", "large")]
        yield Row(f"harnesslab {line.format(name='RUN')}", *calls, is_report=True)


def _values(name, case=None):
    run = Run.objects.named(name)
    audit = run.audits.get()
    items = audit.items.filter(**{"trajectory__entries__case": case} if case else {"state": State.RULED})
    item = items.order_by("pk").last()
    place = item.assignments.get(queue__annotator__username="annotator-0")
    return {
        **dict.fromkeys(["run_id", "run_b"], run.pk),
        **dict.fromkeys(["trajectory_id", "trajectory_b"], item.trajectory_id),
        "other": (Run.objects.filter(name=f"{name}-again").first() or run).pk,
        "audit_id": audit.pk,
        "item_id": item.pk,
        "queue_id": place.queue_id,
        "position": place.position,
        "evaluation_id": run.official_id,
        "second": run.evaluation_named(SECOND).pk,
        "job_id": Job.objects.earliest("pk").pk,
        "case": run.entries.get(trajectory=item.trajectory_id).case,
        "step": item.trajectory.record.steps[-2].id,
        "last_position": run.size - 50,
    }


def _url(name, parameters, query, values):
    return f"{reverse(name, URLCONF, kwargs={key: values[key] for key in parameters})}?{query.format_map(values)}"


def _get(client, url):
    response = client.get(url, headers={"Host": "localhost"})
    response.getvalue()
    if response.status_code in (404, 405):
        raise NothingToRead
    assert response.status_code < 500 and response.status_code not in (400, 401, 403), (url, response.status_code)


def _call(line):
    call_command(*line.split(), stdout=StringIO(), stderr=StringIO())
