"""Small runs and audits. A letter stands for a verdict or a label: p(ass), f(ail), u(nsure), e(rror)."""

import json
from io import StringIO
from uuid import uuid4

from django.core.management import call_command

from adjudication.actions import ruling
from adjudication.actions.audits import create_audit
from adjudication.actions.labelling import Submission, save_label
from adjudication.models import Assignment
from tests.benchmarks.support import imported_run
from tests.formats.samples import save, tau_results, tau_simulation, tau_task

VALUES = {"p": "pass", "f": "fail", "u": "unsure"}


def make_run(folder, verdicts, name="run", ids=None, trials=1):
    """Runs share a trajectory where `ids` gives its simulation the same id."""
    simulations = []
    for number, letter in enumerate(verdicts):
        case, trial = divmod(number, trials)
        simulation = tau_simulation(str(case), case, id=ids[number] if ids else f"{name}-{number}", trial=trial)
        simulation["reward_info"]["reward"] = {"p": 1.0, "f": 0.0, "e": None}[letter]
        simulations.append(simulation)
    tasks = [tau_task(str(case), case) for case in range(len(verdicts) // trials)]
    return imported_run(save(folder / f"{name}.json", tau_results(tasks=tasks, simulations=simulations)))


def audit_of(lead, runs, annotators, **options):
    return create_audit(lead, **{"name": "", "runs": runs, "annotators": annotators} | options)


def item_of(audit, number):
    return audit.items.order_by("pk")[number]


def place(audit, number, user):
    places = Assignment.objects.select_related("queue__audit", "item__trajectory")
    return places.get(item=item_of(audit, number), queue__annotator=user)


def label(audit, number, user, letter, **said):
    save_label(place(audit, number, user), Submission(**{"value": VALUES[letter], "submission": uuid4()} | said))
    return item_of(audit, number)


def vote(audit, number, users, letters, **said):
    """The item afterwards."""
    return [label(audit, number, user, letter, **said) for user, letter in zip(users, letters, strict=False)][-1]


def rule(lead, audit, number, outcome, reason="Because."):
    item = item_of(audit, number)
    ruling.rule(lead, item, outcome, reason, item.version)
    return item_of(audit, number)


def history(item):
    return list(item.rulings.order_by("pk").values_list("kind", "outcome"))


def output(*arguments):
    out = StringIO()
    call_command(*arguments, stdout=out)
    return out.getvalue()


def report_json(run, *options):
    return json.loads(output("report", run.name, "--json", *options))
